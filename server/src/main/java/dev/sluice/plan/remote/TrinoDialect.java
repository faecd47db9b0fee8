package dev.sluice.plan.remote;

import dev.sluice.database.Product;
import dev.sluice.database.TrinoSql;
import dev.sluice.sql.expr.Operation;
import dev.sluice.sql.type.TypeRules;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Trino. Its text compares by bytes, and its overflows are errors. Its decimals have scales of
 * their own, so every operand and result is cast.
 */
class TrinoDialect extends Dialect {
  private static final int WIDE = DataType.MAX_DIGITS;

  TrinoDialect() {
    super(Product.TRINO, "Trino");
  }

  static String fail(String message) {
    return "fail(" + TrinoSql.text(message) + ")";
  }

  /** Whether a decimal may be sent that could overflow on the way to a result that fits. */
  boolean mayOverflowEarly() {
    return false;
  }

  @Override
  String exactText(String sql) {
    return sql;
  }

  @Override
  String textLiteral(String text) {
    return TrinoSql.text(text);
  }

  @Override
  String literal(@Nullable Object value, DataType type) {
    if (value == null) {
      return "CAST(NULL AS " + nameOf(type) + ")";
    }
    return value instanceof BigDecimal number && type.kind() == TypeKind.DECIMAL
        ? "DECIMAL '" + number.toPlainString() + "'"
        : super.literal(value, type);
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

  /** The sum of a bigint column would stay a bigint. */
  @Override
  Term widened(Term integer, DataType decimal) {
    return integer.form() == Term.Form.CONSTANT
        ? integer
        : Term.computed(cast(integer.sql(), decimal), decimal);
  }

  /** Only in bigint does Trino notice that the lowest value divided by -1 overflows. */
  @Override
  String integerArithmetic(Operation operation, Term left, Term right, DataType type) {
    DataType within = operation == Operation.DIVIDE ? DataType.BIGINT : type;
    String result = infix(cast(left.sql(), within), operation, cast(right.sql(), within));
    return within.equals(type) && type.kind() != TypeKind.TINYINT ? result : cast(result, type);
  }

  @Override
  String decimalArithmetic(
      Operation operation,
      String left,
      DataType leftType,
      String right,
      DataType rightType,
      DataType type) {
    int scale =
        operation == Operation.MULTIPLY
            ? leftType.scale() + rightType.scale()
            : Math.max(leftType.scale(), rightType.scale());
    if (scale > WIDE || (scale > type.scale() && !mayOverflowEarly())) {
      throw refuse("decimal arithmetic that gives up scale");
    }
    String exact = infix(cast(left, leftType), operation, cast(right, rightType));
    return type.precision() < WIDE ? exact : cast(exact, type);
  }

  /**
   * Trino rounds a quotient, at the larger of its operands' scales. So the dividend first loses
   * what the divisor's smallest kept multiple leaves over, and the quotient of the rest is exact.
   */
  @Override
  String decimalDivision(
      Operation operation,
      String left,
      DataType leftType,
      String right,
      DataType rightType,
      DataType type) {
    int kept = operation == Operation.DIVIDE ? type.scale() : 0;
    int scale = Math.max(leftType.scale(), rightType.scale() + kept);
    // Two digits stay spare for the types of the product and the difference.
    int room = WIDE - 2 - scale;
    int whole = Math.max(TypeRules.wholeDigits(leftType), TypeRules.wholeDigits(rightType));
    if (room < 1 || (whole > room && !mayOverflowEarly())) {
      throw refuse(operation.symbol() + " on decimals this wide");
    }
    String dividend = cast(left, DataType.decimal(room + scale, scale));
    int divisorDigits = Math.min(rightType.precision(), room + rightType.scale());
    String divisor = cast(right, DataType.decimal(divisorDigits, rightType.scale()));
    if (operation == Operation.REMAINDER) {
      return cast(infix(dividend, operation, divisor), type);
    }
    String unit = literal(BigDecimal.ONE.movePointLeft(kept), type);
    return cast("(%1$s - %1$s %% (%2$s * %3$s)) / %2$s".formatted(dividend, divisor, unit), type);
  }

  @Override
  String convert(String sql, DataType from, DataType to) {
    TypeKind source = from.kind();
    TypeKind target = to.kind();
    if (source == TypeKind.DECIMAL && target.isInteger()) {
      return cast("truncate(" + sql + ")", to);
    }
    boolean numbers =
        (source.isInteger() || source == TypeKind.BIT || source == TypeKind.DECIMAL)
            && (target.isInteger() || target == TypeKind.DECIMAL);
    boolean dates =
        (source == TypeKind.DATE && target == TypeKind.DATETIME2)
            || (source.isTimestamp() && target == TypeKind.DATE);
    return numbers || dates ? cast(sql, to) : super.convert(sql, from, to);
  }

  @Override
  String sum(String operand, DataType type) {
    return cast("SUM(" + operand + ")", type);
  }

  @Override
  String sortKey(String sql, boolean descending, boolean nullsFirst, boolean nullable) {
    return sql + (descending ? " DESC" : "") + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
  }

  @Override
  String limit(String order, long offset, long fetch) {
    if (fetch > Integer.MAX_VALUE - offset) {
      throw new Unsendable("Trino takes no limit this large");
    }
    return (order.isEmpty() ? "" : " ORDER BY " + order)
        + (offset == 0 ? "" : " OFFSET " + offset)
        + " LIMIT "
        + fetch;
  }

  final String cast(String sql, DataType type) {
    String cast = "CAST(" + sql + " AS " + nameOf(type) + ")";
    return type.kind() == TypeKind.TINYINT
        ? "IF(%1$s NOT BETWEEN 0 AND 255, %2$s, %1$s)".formatted(cast, fail(TrinoSql.OUT_OF_RANGE))
        : cast;
  }

  private String nameOf(DataType type) {
    return TrinoSql.type(type).orElseThrow(() -> refuse(type.kind().sqlName()));
  }
}
