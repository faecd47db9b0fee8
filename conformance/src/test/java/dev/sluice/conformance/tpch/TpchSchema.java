package dev.sluice.conformance.tpch;

import static java.util.stream.Collectors.joining;

import io.trino.tpch.TpchColumnType;
import io.trino.tpch.TpchTable;

/** The tables' columns, in types that the gateway, DuckDB, PostgreSQL and MariaDB spell alike. */
public final class TpchSchema {
  private TpchSchema() {}

  /** The bracketed column list of a CREATE TABLE. */
  public static String columns(TpchTable<?> table) {
    return table.getColumns().stream()
        .map(column -> column.getColumnName() + " " + sqlType(column.getType()))
        .collect(joining(", ", "(", ")"));
  }

  /** The columns of the primary key, separated by commas. */
  static String key(TpchTable<?> table) {
    return switch (table.getTableName()) {
      case "lineitem" -> "l_orderkey, l_linenumber";
      case "partsupp" -> "ps_partkey, ps_suppkey";
      default -> table.getColumns().get(0).getColumnName();
    };
  }

  private static String sqlType(TpchColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER -> "bigint";
      case INTEGER -> "int";
      case DATE -> "date";
      case DOUBLE -> "decimal(15,2)";
      case VARCHAR -> "varchar(" + type.getPrecision().orElseThrow() + ")";
    };
  }
}
