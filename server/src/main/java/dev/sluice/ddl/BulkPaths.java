package dev.sluice.ddl;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.DataSource;
import dev.sluice.database.DatabaseLocation;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.security.OpenKeys;
import dev.sluice.store.StoreCredential;
import dev.sluice.store.StoreLocation;
import dev.sluice.store.StoreUrl;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Where the paths after BULK lead, and the credential that opens them. No error quotes a path. */
record BulkPaths(StoreLocation root, List<String> locations, StoreCredentials.Choice access) {
  private static final int MOST_PATHS = 1024;
  private static final int LONGEST_PATH = 4000;
  private static final Pattern SIGNED = Pattern.compile("(?i)[?&]sig=");

  /** Full URLs, or paths on the gateway's machine, counted from its working folder. */
  static BulkPaths of(List<String> paths, StoreCredentials credentials, Catalog catalog) {
    return together(
        checked(paths).stream()
            .map(path -> isUrl(path) ? url(path, credentials, catalog) : local(path))
            .toList());
  }

  static BulkPaths under(
      DataSource source,
      List<String> paths,
      StoreCredentials credentials,
      Catalog catalog,
      OpenKeys keys) {
    if (DatabaseLocation.isDatabase(source.location())) {
      throw invalid(
          "Data source %s is a database, and OPENROWSET reads files. Use an external table."
              .formatted(source.name()));
    }
    if (checked(paths).stream().anyMatch(BulkPaths::isUrl)) {
      throw invalid("With DATA_SOURCE, BULK takes a path under that source, and not a URL.");
    }
    StoreLocation root = StoreLocation.parse(source.location());
    return together(
        paths.stream()
            .map(
                path ->
                    new BulkPaths(
                        root, List.of(path), credentials.forSource(source, path, catalog, keys)))
            .toList());
  }

  /** With a credential that the statement itself holds. */
  BulkPaths openedBy(StoreCredential own) {
    return new BulkPaths(root, locations, new StoreCredentials.Choice(own, null));
  }

  static boolean isSigned(String path) {
    return SIGNED.matcher(path).find();
  }

  private static boolean isUrl(String path) {
    return path.contains("://");
  }

  private static List<String> checked(List<String> paths) {
    if (paths.size() > MOST_PATHS
        || paths.stream().anyMatch(path -> path.length() > LONGEST_PATH)) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "BULK takes up to %s paths of up to %s characters. Use wildcards."
              .formatted(MOST_PATHS, LONGEST_PATH));
    }
    if (paths.stream().anyMatch(path -> isSigned(path) && !isUrl(path))) {
      throw invalid(
          "A SAS token can follow only a full URL. Put it in the data source's credential.");
    }
    return paths;
  }

  private static BulkPaths url(String path, StoreCredentials credentials, Catalog catalog) {
    StoreUrl url = StoreUrl.parse(path);
    return new BulkPaths(url.root(), List.of(url.path()), credentials.forUrl(url, catalog));
  }

  private static BulkPaths local(String path) {
    try {
      String key = Path.of(path).toAbsolutePath().normalize().toString().substring(1);
      return new BulkPaths(
          new StoreLocation.Local(""),
          List.of(path.endsWith("/") ? key + "/" : key),
          StoreCredentials.Choice.NONE);
    } catch (InvalidPathException e) {
      throw invalid("The path after BULK is not valid on this machine: " + e.getReason() + ".");
    }
  }

  private static BulkPaths together(List<BulkPaths> each) {
    BulkPaths first = each.get(0);
    if (!each.stream()
        .allMatch(other -> other.root.equals(first.root) && other.access.equals(first.access))) {
      throw invalid(
          "The paths of one OPENROWSET or COPY must share a container and a credential. Use one for each.");
    }
    return new BulkPaths(
        first.root, each.stream().flatMap(one -> one.locations.stream()).toList(), first.access);
  }

  private static SluiceException invalid(String problem) {
    return new SluiceException(ErrorCode.INVALID_OPTION, problem);
  }
}
