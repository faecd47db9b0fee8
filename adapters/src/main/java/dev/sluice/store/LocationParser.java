package dev.sluice.store;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the many spellings of a location. Errors quote no part that could hold a secret. */
final class LocationParser {
  private static final Pattern URL =
      Pattern.compile("([A-Za-z][A-Za-z0-9+]{0,19})://([^/]*)(.*)", Pattern.DOTALL);

  /** Only Azure's own domains, so that a location cannot aim the server at any other host. */
  private static final Pattern AZURE_AUTHORITY =
      Pattern.compile(
          "(?:([^@]*)@)?([a-z0-9]+)\\.(?:blob|dfs)\\."
              + "(core\\.(?:windows\\.net|usgovcloudapi\\.net|chinacloudapi\\.cn))(?::443)?");

  static final Pattern CONTAINER = Pattern.compile("\\$?[a-z0-9][a-z0-9-]*");
  private static final String CHOICES = "Use file, wasb[s], abfs[s], abs, adls or https.";

  private LocationParser() {}

  static StoreLocation parse(String location) {
    Matcher url = URL.matcher(location.strip());
    if (!url.matches()) {
      throw invalid("must look like 'prefix://path'. " + CHOICES);
    }
    String prefix = url.group(1).toLowerCase(Locale.ROOT);
    return switch (prefix) {
      case "file" -> local(url.group(2), path(url));
      case "wasb", "wasbs", "abfs", "abfss", "abs", "adls", "http", "https" ->
          azure(url.group(2).toLowerCase(Locale.ROOT), path(url));
      default ->
          throw new SluiceException(
              ErrorCode.NOT_SUPPORTED,
              "The location prefix %s:// is not supported. %s".formatted(prefix, CHOICES));
    };
  }

  private static String path(Matcher url) {
    if (url.group().contains("?")) {
      throw invalid(
          "must not carry a query string. Put a SAS token in a credential with"
              + " IDENTITY = 'SHARED ACCESS SIGNATURE'.");
    }
    return Keys.normalize(Keys.unescape(url.group(3)));
  }

  private static StoreLocation local(String authority, String path) {
    if (!authority.isEmpty() && !authority.equals("localhost")) {
      throw invalid("of a local folder is an absolute path after file://, as in file:///data.");
    }
    return new StoreLocation.Local(path);
  }

  private static StoreLocation azure(String authority, String path) {
    Matcher parts = AZURE_AUTHORITY.matcher(authority);
    if (!parts.matches()) {
      throw invalid(
          "must name an Azure storage host, as in wasbs://container@account.blob.core.windows.net."
              + " To reach an emulator or a private endpoint, keep that name and start the server"
              + " with --endpoint HOST=URL.");
    }
    String container = parts.group(1);
    if (container != null && !CONTAINER.matcher(container).matches()) {
      throw invalid("needs a container name of letters, digits and hyphens before the @.");
    }
    return new StoreLocation.Azure(
        parts.group(2) + ".blob." + parts.group(3),
        container == null ? path : Keys.join(container, path));
  }

  private static SluiceException invalid(String problem) {
    return new SluiceException(ErrorCode.INVALID_OPTION, "LOCATION " + problem);
  }
}
