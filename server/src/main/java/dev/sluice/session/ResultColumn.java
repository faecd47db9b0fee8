package dev.sluice.session;

import dev.sluice.type.Column;
import org.jspecify.annotations.Nullable;

/**
 * A column of a result. An expression without an alias has an empty name.
 *
 * @param origin null unless the values come unchanged from a table's column
 */
public record ResultColumn(Column column, @Nullable Origin origin) {
  public record Origin(String database, String schema, String table, String column) {}
}
