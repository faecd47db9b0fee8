package dev.sluice.sql.ast;

import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;

/** Operators for the T-SQL syntax in FROM that Calcite has no fitting node for. */
public final class TableOperators {
  /** Operands: the source, the aggregate, the column after FOR, and the list after IN. */
  public static final SqlOperator PIVOT = operator("PIVOT");

  /** Operands: the source, the value column, the column after FOR, and the list after IN. */
  public static final SqlOperator UNPIVOT = operator("UNPIVOT");

  /** {@code OPENJSON(...) WITH (...)}. Operands: the call, then each {@link #JSON_COLUMN}. */
  public static final SqlOperator WITH_COLUMNS = operator("WITH_COLUMNS");

  /** Operands: the name, a {@link TypeNode}, the path or NULL, and whether it is AS JSON. */
  public static final SqlOperator JSON_COLUMN = operator("JSON_COLUMN");

  /** Has no operands: see {@link OpenRowset.Node}. */
  public static final SqlOperator OPENROWSET = operator("OPENROWSET");

  private TableOperators() {}

  private static SqlOperator operator(String name) {
    return new SqlSpecialOperator(name, SqlKind.OTHER);
  }
}
