package dev.sluice.catalog;

import dev.sluice.type.Collation;
import java.util.Map;

/**
 * A database.
 *
 * @param options those that cannot change a result, kept as written
 */
public record Database(Header header, Collation collation, Map<String, String> options)
    implements CatalogObject {}
