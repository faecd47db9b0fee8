package dev.sluice.plan.remote;

import dev.sluice.database.Product;
import dev.sluice.sql.expr.Operation;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** PostgreSQL. Its integers and numerics behave as T-SQL's do, once their types are spelled out. */
final class PostgresDialect extends Dialect {

  PostgresDialect() {
    super(Product.POSTGRESQL, "PostgreSQL");
  }

  @Override
  String exactText(String sql) {
    return "(" + sql + " COLLATE \"C\")";
  }

  /** Its collations break ties by bytes, apart from nondeterministic ones, which come cast. */
  @Override
  boolean groupsBareTextExactly() {
    return true;
  }

  @Override
  String textLiteral(String text) {
    return isPlain(text)
        ? "'" + text + "'"
        : "convert_from(decode('" + hex(text) + "', 'hex'), 'UTF8')";
  }

  @Override
  String literal(@Nullable Object value, DataType type) {
    return value == null ? cast("NULL", type) : super.literal(value, type);
  }

  /** A boolean column is read as an integer, so every bit is one. */
  @Override
  String asCondition(String bit) {
    return "(" + bit + " = 1)";
  }

  @Override
  String asValue(String condition) {
    return cast(condition, DataType.BIT);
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
    String exact = infix("CAST(" + left + " AS numeric)", operation, right);
    return type.precision() < DataType.MAX_DIGITS ? exact : cast(exact, type);
  }

  @Override
  String convert(String sql, DataType from, DataType to) {
    TypeKind source = from.kind();
    boolean numbers =
        (source.isInteger() && to.kind().isInteger())
            || ((source.isInteger() || source == TypeKind.DECIMAL)
                && to.kind() == TypeKind.DECIMAL);
    boolean dates =
        (source == TypeKind.DATE && to.kind() == TypeKind.DATETIME2)
            || (source.isTimestamp() && to.kind() == TypeKind.DATE);
    return numbers || dates ? cast(sql, to) : super.convert(sql, from, to);
  }

  @Override
  String sum(String operand, DataType type) {
    return cast("SUM(" + operand + ")", type);
  }

  /** A column without NULLs is left alone, so that its index can give the order. */
  @Override
  String sortKey(String sql, boolean descending, boolean nullsFirst, boolean nullable) {
    return sql
        + (descending ? " DESC" : "")
        + (!nullable ? "" : nullsFirst ? " NULLS FIRST" : " NULLS LAST");
  }

  private String cast(String sql, DataType type) {
    String target =
        switch (type.kind()) {
          case BIT -> "integer";
          case SMALLINT, INT, BIGINT, DATE -> type.toString();
          case DECIMAL -> "numeric(" + type.precision() + ", " + type.scale() + ")";
          case CHAR, VARCHAR, NCHAR, NVARCHAR -> "text";
          case DATETIME2 -> "timestamp";
          default -> throw refuse(type.kind().sqlName());
        };
    return "CAST(" + sql + " AS " + target + ")";
  }
}
