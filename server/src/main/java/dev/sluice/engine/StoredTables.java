package dev.sluice.engine;

import static java.util.stream.Collectors.joining;

import dev.sluice.catalog.LocalTable;
import dev.sluice.sql.expr.EngineSql;
import java.util.stream.IntStream;

/** How local tables are kept: named by id, with columns named by position, so no user text. */
final class StoredTables {
  static final String SCHEMA = "data";

  private StoredTables() {}

  static String name(LocalTable table) {
    return SCHEMA + ".t" + table.id();
  }

  static String create(LocalTable table) {
    return IntStream.range(0, table.columns().size())
        .mapToObj(index -> "f" + index + " " + EngineSql.type(table.columns().get(index).type()))
        .collect(joining(", ", "CREATE TABLE " + name(table) + " (", ")"));
  }
}
