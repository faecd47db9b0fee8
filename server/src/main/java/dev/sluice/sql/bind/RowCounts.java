package dev.sluice.sql.bind;

import com.google.common.collect.Range;
import com.google.common.math.LongMath;
import dev.sluice.error.ErrorCode;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.EngineSql;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Operation;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.type.DataType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;

/** Binds the numbers of TOP, OFFSET and FETCH: to a literal where that is possible. */
final class RowCounts {
  private static final String BAD_COUNT = "A row count must be a whole number from 0 up.";
  private static final String BAD_PERCENTAGE = "A percentage must lie between 0 and 100.";
  private static final DataType PERCENTAGE = DataType.decimal(15, 12);
  private static final ScalarOperator CHECKED_COUNT = checked("ROW_COUNT", "$0 >= 0", BAD_COUNT);
  private static final ScalarOperator CHECKED_PERCENTAGE =
      checked("PERCENTAGE", "$0 BETWEEN 0 AND 100", BAD_PERCENTAGE);

  private final Environment environment;

  RowCounts(Environment environment) {
    this.environment = environment;
  }

  /** A bigint that is not negative, or fails when it is evaluated. */
  RexNode count(SqlNode node) {
    RexNode value = bind(node);
    Optional<Long> whole = fold(value);
    RexNode count = convert(whole.isPresent() ? Literals.of(whole.get()) : value, DataType.BIGINT);
    if (!(count instanceof RexLiteral)) {
      return Rex.call(CHECKED_COUNT, DataType.BIGINT, count);
    }
    if (Literals.exactNumber(count).filter(number -> number.signum() >= 0).isEmpty()) {
      throw Nodes.error(node, ErrorCode.INVALID_ARGUMENT, BAD_COUNT);
    }
    return count;
  }

  /** A decimal from 0 to 100, or one that fails when it is evaluated. */
  RexNode percentage(SqlNode node) {
    RexNode percentage = convert(bind(node), PERCENTAGE);
    if (percentage instanceof RexLiteral
        && Literals.exactNumber(percentage)
            .filter(Range.closed(BigDecimal.ZERO, BigDecimal.valueOf(100)))
            .isEmpty()) {
      throw Nodes.error(node, ErrorCode.INVALID_ARGUMENT, BAD_PERCENTAGE);
    }
    return Rex.call(CHECKED_PERCENTAGE, PERCENTAGE, percentage);
  }

  private RexNode bind(SqlNode node) {
    return ExpressionBinder.plain(RowScope.empty(environment), environment, "a row count")
        .bind(node);
  }

  private static RexNode convert(RexNode value, DataType type) {
    RexNode converted = Conversions.implicit(value, type);
    // A parameter has no value while the statement is only described.
    return Rex.isUntyped(value) && value instanceof RexCall
        ? Conversions.implicit(Literals.of(0), type)
        : converted;
  }

  /**
   * Works out paging sums such as {@code (@page - 1) * @size}, so that a source can be sent the
   * limit.
   */
  private static Optional<Long> fold(RexNode value) {
    if (Rex.isUntyped(value) || !Rex.kind(value).isInteger()) {
      return Optional.empty();
    }
    if (!(value instanceof RexCall call)) {
      return Literals.exactNumber(value).map(BigDecimal::longValueExact);
    }
    if (Conversions.keepsValue(call)) {
      return fold(call.getOperands().get(0));
    }
    List<Long> operands =
        call.getOperands().stream().map(RowCounts::fold).flatMap(Optional::stream).toList();
    if (operands.size() != 2 || Rex.type(call).precision() < DataType.INT.precision()) {
      return Optional.empty();
    }
    long left = operands.get(0);
    long right = operands.get(1);
    return Operation.of(call)
        .map(
            operation ->
                switch (operation) {
                  case ADD -> LongMath.saturatedAdd(left, right);
                  case SUBTRACT -> LongMath.saturatedSubtract(left, right);
                  case MULTIPLY -> LongMath.saturatedMultiply(left, right);
                  case DIVIDE, REMAINDER -> Long.MAX_VALUE;
                })
        // What might overflow or fail is left to the engine.
        .filter(Range.closed((long) Integer.MIN_VALUE, (long) Integer.MAX_VALUE));
  }

  private static ScalarOperator checked(String name, String condition, String problem) {
    return ScalarOperator.of(
        name,
        call ->
            EngineSql.when(
                condition,
                "$0",
                EngineSql.fail(Rex.type(call), ErrorCode.INVALID_ARGUMENT, problem)));
  }
}
