package dev.sluice.engine;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.sluice.catalog.LocalTable;
import dev.sluice.sql.expr.EngineSql;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.util.List;
import java.util.stream.IntStream;

/** How local tables are kept: named by id, with columns named by position, so no user text. */
final class StoredTables {
  static final String SCHEMA = "data";

  /** Each connection has its own. See {@link StagedRows}. */
  static final String STAGED = "temp.main.staged";

  private StoredTables() {}

  static String name(LocalTable table) {
    if (table.isStaged()) {
      return STAGED;
    }
    return SCHEMA + ".t" + table.id() + (table.revision() == 0 ? "" : "_" + table.revision());
  }

  /** What a plan reads. A column beyond the table's own is the row's id. */
  static String source(LocalTable table, int width) {
    return width > table.columns().size()
        ? "(SELECT *, rowid FROM " + name(table) + ")"
        : name(table);
  }

  static String column(int index) {
    return "f" + index;
  }

  static String create(LocalTable table) {
    return "CREATE TABLE " + name(table) + " (" + declarations(table) + ")";
  }

  static String declarations(LocalTable table) {
    return declarations(Lists.transform(table.columns(), Column::type));
  }

  static String declarations(List<DataType> types) {
    return IntStream.range(0, types.size())
        .mapToObj(index -> column(index) + " " + EngineSql.type(types.get(index)))
        .collect(joining(", "));
  }

  /** Adds a query's rows, sorted if the table asks for it, so that scans can skip blocks. */
  static String insert(LocalTable table, String query) {
    String order =
        table.rules().sortOrder().stream()
            .map(column -> (table.indexOf(column) + 1) + " NULLS FIRST")
            .collect(joining(", "));
    return "INSERT INTO "
        + name(table)
        + " "
        + (order.isEmpty() ? query : "SELECT * FROM (" + query + ") ORDER BY " + order);
  }
}
