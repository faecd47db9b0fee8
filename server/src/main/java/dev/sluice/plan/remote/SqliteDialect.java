package dev.sluice.plan.remote;

import dev.sluice.database.Product;
import dev.sluice.sql.expr.Operation;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import org.jspecify.annotations.Nullable;

/**
 * SQLite. It has exact integers and text, and nothing else: decimals are floats, dates are text.
 */
final class SqliteDialect extends Dialect {
  /** The one way to raise an error in a query. */
  private static final String OVERFLOW = "abs(-9223372036854775807 - 1)";

  SqliteDialect() {
    super(Product.SQLITE, "SQLite");
  }

  @Override
  String exactText(String sql) {
    return "(" + sql + " COLLATE BINARY)";
  }

  @Override
  String textLiteral(String text) {
    return isPlain(text) ? "'" + text + "'" : "CAST(X'" + hex(text) + "' AS TEXT)";
  }

  @Override
  String literal(@Nullable Object value, DataType type) {
    if (!type.kind().isInteger() && type.kind() != TypeKind.BIT && !type.kind().isText()) {
      throw refuse("a " + type.kind().sqlName() + " constant");
    }
    return super.literal(value, type);
  }

  @Override
  String integerArithmetic(Operation operation, Term left, Term right, DataType type) {
    String result = infix(left.sql(), operation, right.sql());
    if (operation != Operation.DIVIDE && operation != Operation.REMAINDER) {
      return checked(result, type);
    }
    if (!right.sql().matches("[1-9][0-9]*")) {
      throw refuse("dividing by what could be zero");
    }
    return result;
  }

  @Override
  String convert(String sql, DataType from, DataType to) {
    return from.kind().isInteger() && to.kind().isInteger()
        ? checked(sql, to)
        : super.convert(sql, from, to);
  }

  /** Its LIKE ignores case; GLOB does not. */
  @Override
  String like(String text, String pattern) {
    return text
        + " GLOB "
        + textLiteral(pattern.replaceAll("[*?\\[]", "[$0]").replace('%', '*').replace('_', '?'));
  }

  @Override
  String sum(String operand, DataType type) {
    return type.kind() == TypeKind.BIGINT ? "SUM(" + operand + ")" : super.sum(operand, type);
  }

  @Override
  public boolean hasHashJoin() {
    return false;
  }

  @Override
  boolean indexesJoinsItself() {
    return true;
  }

  /** A result beyond 64 bits silently becomes a float. */
  private String checked(String sql, DataType type) {
    String outside =
        switch (type.kind()) {
          case BIGINT -> "typeof(" + sql + ") = 'real'";
          case INT -> sql + " NOT BETWEEN " + Integer.MIN_VALUE + " AND " + Integer.MAX_VALUE;
          case SMALLINT -> sql + " NOT BETWEEN " + Short.MIN_VALUE + " AND " + Short.MAX_VALUE;
          default -> throw refuse("arithmetic in " + type);
        };
    return "CASE WHEN " + outside + " THEN " + OVERFLOW + " ELSE " + sql + " END";
  }
}
