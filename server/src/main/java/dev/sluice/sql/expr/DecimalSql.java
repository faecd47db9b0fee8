package dev.sluice.sql.expr;

import static java.util.stream.Collectors.joining;

import dev.sluice.sql.type.TypeRules;
import dev.sluice.type.DataType;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rex.RexCall;

/**
 * Exact decimal arithmetic in engine SQL. The engine's own goes through DOUBLE to divide, and
 * overflows at 18 digits, or at 38 where T-SQL gives up scale. So operands are widened, and values
 * that would still overflow on the way go to {@link HostFunction#DECIMAL}.
 */
final class DecimalSql {
  /** The most digits that the engine computes in 64 bits. */
  private static final int NARROW = 18;

  private static final int WIDE = DataType.MAX_DIGITS;

  private final Operation operation;
  private final DataType left;
  private final DataType right;
  private final DataType result;

  private DecimalSql(Operation operation, RexCall call) {
    this.operation = operation;
    this.left = Rex.type(call.getOperands().get(0));
    this.right = Rex.type(call.getOperands().get(1));
    this.result = Rex.type(call);
  }

  static String template(Operation operation, RexCall call) {
    DecimalSql sql = new DecimalSql(operation, call);
    return switch (operation) {
      case ADD, SUBTRACT, REMAINDER -> sql.aligned();
      case MULTIPLY -> sql.product();
      case DIVIDE -> sql.quotient();
    };
  }

  private String aligned() {
    int scale = Math.max(left.scale(), right.scale());
    int whole = Math.max(TypeRules.wholeDigits(left), TypeRules.wholeDigits(right));
    if (whole + scale < NARROW) {
      return "$0 " + operation.symbol() + " $1";
    }
    String wide = widen("$0", scale) + " " + operation.symbol() + " " + widen("$1", scale);
    if (whole + scale <= WIDE) {
      return wide;
    }
    int room = WIDE - 1 - scale;
    return guarded(List.of(below("$0", left, room), below("$1", right, room)), wide);
  }

  private String product() {
    int digits = left.precision() + right.precision();
    int scale = left.scale() + right.scale();
    if (digits <= NARROW) {
      return "$0 * $1";
    }
    // One wide operand is enough to make the engine multiply in 128 bits.
    int leftDigits = Math.max(left.precision(), NARROW + 1);
    String wide = EngineSql.cast("$0", DataType.decimal(leftDigits, left.scale())) + " * $1";
    if (scale >= WIDE) {
      return inJava();
    }
    if (digits <= WIDE || scale == result.scale()) {
      return wide;
    }
    String fits = "abs(CAST($0 AS DOUBLE) * CAST($1 AS DOUBLE)) < 1e" + (WIDE - 1 - scale);
    return guarded(List.of(fits), wide);
  }

  /** Divides the unscaled integers, after shifting one so that the quotient has the right scale. */
  private String quotient() {
    int shift = result.scale() - left.scale() + right.scale();
    int leftRoom = WIDE - 1 - left.scale() - Math.max(left.scale(), shift);
    int rightRoom = WIDE - 1 - right.scale() - Math.max(right.scale(), -shift);
    if (leftRoom <= 0 || rightRoom <= 0 || result.scale() == WIDE) {
      return inJava();
    }
    String unscaled = unscaled("$0", left, shift) + " // " + unscaled("$1", right, -shift);
    String unit =
        EngineSql.literal(BigDecimal.ONE.movePointLeft(result.scale()), wide(result.scale()));
    return guarded(
        List.of(below("$0", left, leftRoom), below("$1", right, rightRoom)),
        widen(unscaled, 0) + " * " + unit);
  }

  private static String unscaled(String operand, DataType type, int shift) {
    String whole =
        type.scale() == 0
            ? operand
            : widen(operand, type.scale()) + " * " + widen(powerOfTen(type.scale()), 0);
    String integer = "CAST(" + whole + " AS HUGEINT)";
    return shift <= 0 ? integer : "(" + integer + " * CAST(" + powerOfTen(shift) + " AS HUGEINT))";
  }

  /** A test that the operand has at most so many whole digits; empty where its type says so. */
  private static String below(String operand, DataType type, int digits) {
    return TypeRules.wholeDigits(type) <= digits
        ? ""
        : "abs(CAST(" + operand + " AS DOUBLE)) < 1e" + digits;
  }

  private String guarded(List<String> tests, String inEngine) {
    String test = tests.stream().filter(each -> !each.isEmpty()).collect(joining(" AND "));
    return test.isEmpty()
        ? inEngine
        : EngineSql.when(test, EngineSql.cast(inEngine, result), inJava());
  }

  private String inJava() {
    String call =
        HostFunction.DECIMAL.call(
            EngineSql.string(operation.name()),
            "$0",
            "$1",
            Integer.toString(result.precision()),
            Integer.toString(result.scale()));
    return EngineSql.cast(call, result);
  }

  private static String powerOfTen(int exponent) {
    return "'1" + "0".repeat(exponent) + "'";
  }

  private static String widen(String sql, int scale) {
    return EngineSql.cast(sql, wide(scale));
  }

  private static DataType wide(int scale) {
    return DataType.decimal(WIDE, scale);
  }
}
