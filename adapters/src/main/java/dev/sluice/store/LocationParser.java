package dev.sluice.store;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.net.URI;
import java.net.URISyntaxException;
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

  /** AWS's own hosts, which may begin with the bucket. */
  private static final Pattern AWS_AUTHORITY =
      Pattern.compile(
          "(?:([a-z0-9][a-z0-9.-]*)\\.)?"
              + "(s3(?:-fips)?(?:\\.dualstack)?)(?:[.-]([a-z]{2}(?:-[a-z]+)+-\\d))?"
              + "(\\.amazonaws\\.com(?:\\.cn)?)(?::443)?");

  private static final Pattern CONTAINER = Pattern.compile("\\$?[a-z0-9][a-z0-9-]*");
  private static final String CHOICES = "Use file, wasb[s], abfs[s], abs, adls, https or s3.";

  private LocationParser() {}

  static StoreLocation parse(String location) {
    return parse(parts(location));
  }

  static StoreUrl split(String text) {
    int query = text.indexOf('?');
    Matcher url = parts(query < 0 ? text : text.substring(0, query));
    StoreLocation whole = parse(url);
    StoreCredential signature = null;
    if (query >= 0) {
      String token = text.substring(query + 1).strip();
      if (!(whole instanceof StoreLocation.Azure) || !("&" + token).contains("&sig=")) {
        throw invalid(
            "may have no query string but Azure's SAS token. Write a ? in a name as %3F.");
      }
      signature = new StoreCredential.Signature(token);
    }
    String root =
        whole instanceof StoreLocation.Local
            ? ""
            : BlobService.Address.of(whole.path()).container();
    String path = Keys.normalize(whole.path().substring(root.length()));
    return new StoreUrl(
        whole.at(root),
        url.group().endsWith("/") && !path.isEmpty() ? path + "/" : path,
        signature);
  }

  private static Matcher parts(String location) {
    Matcher url = URL.matcher(location.strip());
    if (!url.matches()) {
      throw invalid("must look like 'prefix://path'. " + CHOICES);
    }
    return url;
  }

  private static StoreLocation parse(Matcher url) {
    String prefix = url.group(1).toLowerCase(Locale.ROOT);
    String authority = url.group(2).toLowerCase(Locale.ROOT);
    return switch (prefix) {
      case "file" -> local(url.group(2), path(url));
      case "wasb", "wasbs", "abfs", "abfss", "abs", "adls", "http" -> azure(authority, path(url));
      case "https" ->
          AWS_AUTHORITY.matcher(authority).matches()
              ? s3(authority, path(url))
              : azure(authority, path(url));
      case "s3" -> s3(authority, path(url));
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

  private static StoreLocation s3(String authority, String path) {
    Matcher aws = AWS_AUTHORITY.matcher(authority);
    if (aws.matches()) {
      String region = aws.group(3) == null ? "" : "." + aws.group(3);
      return new StoreLocation.S3(
          aws.group(2) + region + aws.group(4),
          aws.group(1) == null ? path : Keys.join(aws.group(1), path));
    }
    // A bare word is a bucket, as other tools write it, far more often than a host.
    if (!isHostAndPort(authority) || !(authority.contains(".") || authority.contains(":"))) {
      throw invalid(
          "of S3 begins with a host, as in s3://s3.eu-west-1.amazonaws.com/bucket or"
              + " s3://host:port/bucket. Keys go in a credential with IDENTITY = 'S3 Access Key'.");
    }
    return new StoreLocation.S3(authority.replaceFirst(":443$", ""), path);
  }

  private static boolean isHostAndPort(String authority) {
    try {
      URI url = new URI("https://" + authority);
      return authority.equals(url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort()));
    } catch (URISyntaxException e) {
      return false;
    }
  }

  private static SluiceException invalid(String problem) {
    return new SluiceException(ErrorCode.INVALID_OPTION, "LOCATION " + problem);
  }
}
