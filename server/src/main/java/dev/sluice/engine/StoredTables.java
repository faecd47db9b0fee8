package dev.sluice.engine;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.sluice.catalog.LocalTable;
import dev.sluice.sql.expr.EngineSql;

/** How local tables are kept: named by id, with columns named by position, so no user text. */
final class StoredTables {
  static final String SCHEMA = "data";

  private StoredTables() {}

  static String name(LocalTable table) {
    return SCHEMA + ".t" + table.id();
  }

  static String create(LocalTable table) {
    return Streams.mapWithIndex(
            table.columns().stream(),
            (column, index) -> "f" + index + " " + EngineSql.type(column.type()))
        .collect(joining(", ", "CREATE TABLE " + name(table) + " (", ")"));
  }
}
