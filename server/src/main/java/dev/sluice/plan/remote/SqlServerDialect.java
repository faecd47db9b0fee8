package dev.sluice.plan.remote;

import dev.sluice.database.Product;
import dev.sluice.sql.expr.Operation;
import dev.sluice.type.DataType;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * SQL Server 2012 and later. Written from its documentation and never run against it, so it is sent
 * little. Every collation there ignores trailing blanks: text equality is only a first filter.
 */
final class SqlServerDialect extends Dialect {

  SqlServerDialect() {
    super(Product.SQL_SERVER, "SQL Server");
  }

  @Override
  String textLiteral(String text) {
    return isPlain(text) ? "N'" + text + "'" : super.textLiteral(text);
  }

  /** datetime counts in 1/300 s and datetime2 in 100 ns, so only dates are compared there. */
  @Override
  String literal(@Nullable Object value, DataType type) {
    if (type.kind().isTimestamp() || type.kind().isText()) {
      throw refuse("a " + type.kind().sqlName() + " constant");
    }
    if (value == null || value instanceof LocalDate) {
      return cast(value == null ? "NULL" : "'" + value + "'", type);
    }
    return super.literal(value, type);
  }

  @Override
  String asCondition(String bit) {
    return "(" + bit + " = 1)";
  }

  @Override
  String asValue(String condition) {
    return "CASE WHEN " + condition + " THEN 1 WHEN NOT " + condition + " THEN 0 END";
  }

  @Override
  String integerArithmetic(Operation operation, Term left, Term right, DataType type) {
    return infix(cast(left.sql(), type), operation, cast(right.sql(), type));
  }

  @Override
  String decimalArithmetic(
      Operation operation,
      String left,
      DataType leftType,
      String right,
      DataType rightType,
      DataType type) {
    if (type.precision() == DataType.MAX_DIGITS) {
      throw refuse("arithmetic that reaches 38 digits");
    }
    return infix(cast(left, leftType), operation, cast(right, rightType));
  }

  @Override
  String convert(String sql, DataType from, DataType to) {
    return from.kind().isInteger() && to.kind().isInteger()
        ? cast(sql, to)
        : super.convert(sql, from, to);
  }

  @Override
  String count(String operand) {
    return "COUNT_BIG(" + operand + ")";
  }

  /** Its SUM of int is an int. */
  @Override
  String sum(String operand, DataType type) {
    boolean distinct = operand.startsWith("DISTINCT ");
    String value = distinct ? operand.substring("DISTINCT ".length()) : operand;
    return "SUM(" + (distinct ? "DISTINCT " : "") + cast(value, type) + ")";
  }

  @Override
  String limit(String order, long offset, long fetch) {
    if (fetch == 0) {
      throw refuse("fetching no rows");
    }
    return " ORDER BY %s OFFSET %s ROWS FETCH NEXT %s ROWS ONLY"
        .formatted(order.isEmpty() ? "(SELECT NULL)" : order, offset, fetch);
  }

  private static String cast(String sql, DataType type) {
    return "CAST(" + sql + " AS " + type + ")";
  }
}
