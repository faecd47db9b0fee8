package dev.sluice.sql.ast;

import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;

/** Operators for the T-SQL syntax that Calcite has no node for. */
public final class TSqlOperators {
  /** {@code N'text'}. Operand: the string literal. */
  public static final SqlOperator NATIONAL = operator("N");

  /** {@code $1.50}. Operand: the numeric literal. */
  public static final SqlOperator MONEY = operator("$");

  /** Operands: an expression, and the collation as an identifier. */
  public static final SqlOperator COLLATE = operator("COLLATE");

  /** Operands: the value, a {@link TypeNode}, and for CONVERT perhaps a style. */
  public static final SqlOperator CAST = operator("CAST");

  /** TRY_CAST and TRY_CONVERT. Operands as for {@link #CAST}. */
  public static final SqlOperator TRY_CAST = operator("TRY_CAST");

  /** Operands: the text, a {@link TypeNode}, and perhaps a culture. */
  public static final SqlOperator PARSE = operator("PARSE");

  public static final SqlOperator TRY_PARSE = operator("TRY_PARSE");

  /** Operands: the value and the zone's name. */
  public static final SqlOperator AT_TIME_ZONE = operator("AT TIME ZONE");

  public static final SqlOperator BIT_AND = operator("&");
  public static final SqlOperator BIT_OR = operator("|");
  public static final SqlOperator BIT_XOR = operator("^");
  public static final SqlOperator BIT_NOT = operator("~");

  private TSqlOperators() {}

  private static SqlOperator operator(String name) {
    return new SqlSpecialOperator(name, SqlKind.OTHER);
  }
}
