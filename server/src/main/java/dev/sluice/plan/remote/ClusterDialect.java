package dev.sluice.plan.remote;

import dev.sluice.database.TrinoSql;
import dev.sluice.sql.expr.Arithmetic;
import dev.sluice.sql.expr.Keys;
import dev.sluice.sql.expr.Operation;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.List;
import org.apache.calcite.sql.SqlOperator;
import org.jspecify.annotations.Nullable;

/**
 * Trino over files that the gateway can read too. It is also sent what means the same for all but
 * rare values, with a check that fails on those, since the query then runs in the gateway.
 */
final class ClusterDialect extends TrinoDialect {
  /** Capitals from Unicode 14 on, which not every Java lowers as the engine does. */
  private static final String NEW_CAPITALS =
      "[\\x{1C89}\\x{2C2F}\\x{A7C0}-\\x{A7DC}\\x{10570}-\\x{10595}\\x{10D50}-\\x{10D65}\\x{16EA0}-\\x{16EB8}]";

  /** More digits than this may not survive Trino's own cast to a double. */
  private static final int DOUBLE_DIGITS = 15;

  private static final String GIVE_UP = fail(TrinoSql.COMPUTES_OTHERWISE);

  @Override
  public boolean takesSubqueries() {
    return true;
  }

  @Override
  boolean mayOverflowEarly() {
    return true;
  }

  /** Trino orders NaN and negative zero otherwise. Adding zero takes the sign off the second. */
  @Override
  String exactFloat(String sql) {
    return "IF(NOT is_finite(%1$s), %2$s, %1$s + 0e0)".formatted(sql, GIVE_UP);
  }

  @Override
  String literal(@Nullable Object value, DataType type) {
    return value instanceof Number number && type.kind().isFloating()
        ? "DOUBLE '" + (number.doubleValue() + 0.0) + "'"
        : super.literal(value, type);
  }

  /** The call above it checks the result, and so any division by zero. */
  @Override
  String floatArithmetic(Operation operation, String left, String right) {
    return infix(left, operation, right);
  }

  @Override
  String convert(String sql, DataType from, DataType to) {
    TypeKind source = from.kind();
    if (to.kind() != TypeKind.FLOAT || !source.isNumeric()) {
      return super.convert(sql, from, to);
    }
    boolean isLong = source.isFixedPoint() && from.precision() > DOUBLE_DIGITS;
    return cast(isLong ? "CAST(" + sql + " AS varchar)" : sql, to);
  }

  @Override
  String function(SqlOperator operator, List<String> operands) {
    if (operator.equals(Arithmetic.FINITE)) {
      return exactFloat(operands.get(0));
    }
    if (operator.equals(Keys.FOLD_CASE)) {
      return "lower(IF(regexp_like(%1$s, '%2$s'), %3$s, %1$s))"
          .formatted(operands.get(0), NEW_CAPITALS, GIVE_UP);
    }
    return super.function(operator, operands);
  }

  /** Adding zero makes Trino add up reals as doubles. */
  @Override
  String sum(String operand, DataType type) {
    return type.kind().isFloating()
        ? exactFloat("SUM(" + operand + " + 0e0)")
        : super.sum(operand, type);
  }
}
