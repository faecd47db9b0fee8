package dev.sluice.sql.function;

import com.google.common.collect.ImmutableList;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Lengths;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.type.DataType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.ReturnTypes;

/**
 * Aggregates that take WITHIN GROUP (ORDER BY ...). The keys are plain operands and the directions
 * part of the operator, so that no pass over a plan has to know of the order.
 */
public final class OrderedAggregates {
  /** The engine wants a constant separator, so each value brings its own and the first is cut. */
  private static final ScalarOperator DROP_PREFIX =
      ScalarOperator.of("DROP_PREFIX", "substring($0, length($1) + 1)");

  private static final ScalarOperator PREFIX = ScalarOperator.of("PREFIX", "$1 || $0");

  private static final ImmutableList<Builtin> ALL =
      ImmutableList.of(
          define(
              "STRING_AGG(value, separator)",
              "The values that are not NULL, joined. May take `WITHIN GROUP (ORDER BY ...)`.",
              OrderedAggregates::join),
          define(
              "PERCENTILE_CONT(fraction)",
              "With `WITHIN GROUP (ORDER BY number)`: the interpolated percentile, as float.",
              OrderedAggregates::continuous),
          define(
              "PERCENTILE_DISC(fraction)",
              "With `WITHIN GROUP (ORDER BY value)`: the first value whose CUME_DIST reaches the fraction.",
              OrderedAggregates::discrete));

  private OrderedAggregates() {}

  static List<Builtin> all() {
    return ALL;
  }

  public static boolean includes(Builtin function) {
    return ALL.contains(function);
  }

  private static Builtin define(
      String signature, String description, Function<Arguments, RexNode> body) {
    return new Builtin(signature, Builtin.Category.AGGREGATE, description, body);
  }

  private static RexNode join(Arguments arguments) {
    if (RexUtil.containsInputRef(arguments.get(1))) {
      throw arguments.wrongType(1, "the same for all rows");
    }
    DataType given = Rex.type(arguments.get(0));
    DataType type =
        TextFunctions.longest(
            given.kind().isText() ? Rex.type(arguments.text(0)) : DataType.nvarchar(1));
    RexNode separator =
        Rex.coalesce(Conversions.implicit(List.of(arguments.text(1), Literals.of("")), type));
    List<RexNode> operands =
        new ArrayList<>(List.of(Rex.call(PREFIX, type, arguments.text(0), separator)));
    StringJoiner order = new StringJoiner(", ", " ORDER BY ", "").setEmptyValue("");
    for (SortedValue key : arguments.withinGroup()) {
      order.add(
          "$"
              + operands.size()
              + (key.descending() ? " DESC" : "")
              + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"));
      operands.add(arguments.context().keys().order(key.value()));
    }
    AggregateOperator operator =
        AggregateOperator.templated(
            "STRING_AGG" + order,
            "string_agg($0, ''" + order + ")",
            ReturnTypes.ARG0_FORCE_NULLABLE);
    RexNode joined = arguments.accumulator().add(operator, type, true, operands);
    return Lengths.fit(
        Rex.call(DROP_PREFIX, type, joined, separator), true, "the result of STRING_AGG");
  }

  private static RexNode continuous(Arguments arguments) {
    SortedValue key = onlyKey(arguments);
    if (!Rex.kind(key.value()).isNumeric()) {
      throw new SluiceException(
          ErrorCode.TYPE_MISMATCH,
          "PERCENTILE_CONT must be ordered by a number. Use PERCENTILE_DISC for "
              + Rex.type(key.value())
              + ".");
    }
    String fraction =
        (key.descending() ? BigDecimal.ONE.subtract(fraction(arguments)) : fraction(arguments))
            .toPlainString();
    AggregateOperator operator =
        AggregateOperator.templated(
            "PERCENTILE_CONT " + fraction,
            "quantile_cont($0, " + fraction + ")",
            ReturnTypes.ARG0_FORCE_NULLABLE);
    return arguments
        .accumulator()
        .add(
            operator,
            DataType.FLOAT,
            true,
            List.of(Conversions.implicit(key.value(), DataType.FLOAT)));
  }

  private static RexNode discrete(Arguments arguments) {
    SortedValue key = onlyKey(arguments);
    BigDecimal given = fraction(arguments);
    // The engine counts a negative fraction from the top, and has no negative zero.
    String fraction =
        (!key.descending() ? given : given.signum() == 0 ? BigDecimal.ONE : given.negate())
            .toPlainString();
    RexNode value = Conversions.implicit(key.value(), Rex.type(key.value()));
    if (!arguments.context().keys().order(value).equals(value)) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "PERCENTILE_DISC is not supported over uniqueidentifier, datetimeoffset, or text outside a binary collation. Add CAST or COLLATE.");
    }
    AggregateOperator operator =
        AggregateOperator.templated(
            "PERCENTILE_DISC " + fraction,
            "quantile_disc($0, " + fraction + ")",
            ReturnTypes.ARG0_FORCE_NULLABLE);
    return arguments.accumulator().add(operator, Rex.type(value), true, List.of(value));
  }

  private static SortedValue onlyKey(Arguments arguments) {
    if (arguments.withinGroup().size() != 1) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY,
          "A percentile needs WITHIN GROUP (ORDER BY ...) with one expression.");
    }
    return arguments.withinGroup().get(0);
  }

  private static BigDecimal fraction(Arguments arguments) {
    RexNode fraction = arguments.number(0);
    return Literals.exactNumber(fraction)
        .or(() -> Literals.constant(fraction, Double.class).map(BigDecimal::valueOf))
        .filter(number -> number.signum() >= 0 && number.compareTo(BigDecimal.ONE) <= 0)
        .orElseThrow(() -> arguments.wrongType(0, "a constant from 0 to 1"));
  }
}
