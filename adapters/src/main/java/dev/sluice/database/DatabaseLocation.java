package dev.sluice.database;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is and how to reach it: a data source's LOCATION and CONNECTION_OPTIONS,
 * checked.
 *
 * @param url for the driver; for SQLite, the file's path
 * @param database the one to use where a table's LOCATION names none
 * @param properties for the driver, without the login
 */
public record DatabaseLocation(
    Product product,
    String url,
    @Nullable String database,
    Map<String, String> properties,
    int maxPoolSize) {
  private static final Pattern PREFIX =
      Pattern.compile("(postgres(ql)?|mysql|mariadb|sqlserver|oracle|sqlite|trino|odbc|jdbc):");

  public DatabaseLocation {
    properties = Map.copyOf(properties);
  }

  /** Whether the prefix is a database's, whatever follows it. */
  public static boolean isDatabase(String location) {
    return PREFIX.matcher(location.strip().toLowerCase(Locale.ROOT)).lookingAt();
  }

  /** With one more property for the driver. */
  public DatabaseLocation with(String property, String value) {
    Map<String, String> all = new HashMap<>(properties);
    all.put(property, value);
    return new DatabaseLocation(product, url, database, all, maxPoolSize);
  }

  /** Checks both texts, and contacts nothing. */
  public static DatabaseLocation parse(String location, @Nullable String connectionOptions) {
    return new LocationReader(new ConnectionOptions(connectionOptions)).read(location.strip());
  }
}
