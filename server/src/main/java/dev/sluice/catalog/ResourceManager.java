package dev.sluice.catalog;

import dev.sluice.database.DatabaseLocation;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.ByteCount;
import java.util.Locale;
import java.util.Optional;

/**
 * The cluster that can read a data source's files.
 *
 * @param location as {@code trino://host:port/catalog}
 * @param threshold a query that needs this many bytes of the source's files is sent there
 */
public record ResourceManager(String location, long threshold) {
  public static final String LOCATION = "RESOURCE_MANAGER_LOCATION";
  public static final String THRESHOLD = "RESOURCE_MANAGER_THRESHOLD";

  private static final String DEFAULT_THRESHOLD = "10GB";

  /** Empty also for a Hadoop cluster's address, which is only recorded. */
  public static Optional<ResourceManager> of(DataSource source) {
    return Optional.ofNullable(source.options().get(LOCATION))
        .filter(ResourceManager::isTrino)
        .map(
            location ->
                new ResourceManager(
                    location.strip(),
                    threshold(source.options().getOrDefault(THRESHOLD, DEFAULT_THRESHOLD))));
  }

  public static boolean isTrino(String location) {
    return location.strip().toLowerCase(Locale.ROOT).startsWith("trino:");
  }

  public static long threshold(String text) {
    return ByteCount.parse(text.strip())
        .orElseThrow(
            () ->
                new SluiceException(
                    ErrorCode.INVALID_OPTION, THRESHOLD + " is not a size. " + ByteCount.ADVICE));
  }

  /** Checks the text, and contacts nothing. */
  public static DatabaseLocation parse(String location) {
    DatabaseLocation parsed;
    try {
      parsed = DatabaseLocation.parse(location, null);
    } catch (SluiceException e) {
      throw misspelled();
    }
    String catalog = parsed.database();
    if (catalog == null || !catalog.matches("[\\w-]+")) {
      throw misspelled();
    }
    return parsed;
  }

  private static SluiceException misspelled() {
    return new SluiceException(
        ErrorCode.INVALID_OPTION,
        LOCATION + " must have the form trino://host:port/catalog, and name a Hive catalog.");
  }
}
