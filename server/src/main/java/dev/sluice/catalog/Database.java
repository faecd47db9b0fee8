package dev.sluice.catalog;

import com.google.common.collect.ImmutableMap;
import dev.sluice.type.Collation;
import java.util.Map;

/**
 * A database.
 *
 * @param options those that cannot change a result, kept as written
 */
public record Database(Header header, Collation collation, Map<String, String> options)
    implements CatalogObject {
  /** Where a connection starts unless it names another. */
  public static final String DEFAULT = "sluice";

  public static final String MASTER = "master";

  public static final String CACHING = "RESULT_SET_CACHING";

  public Database {
    options = ImmutableMap.copyOf(options);
  }

  public boolean cachesResults() {
    return !"OFF".equalsIgnoreCase(options.get(CACHING));
  }
}
