package dev.sluice.sql.function;

import dev.sluice.sql.expr.Arithmetic;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Operation;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.type.TypeRules;
import dev.sluice.type.DataType;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.ReturnTypes;

/** Functions over a group or a window frame. */
public final class AggregateFunctions {
  private static final AggregateOperator LEAST_BY = new AggregateOperator("LEAST_BY", "arg_min");
  private static final AggregateOperator GREATEST_BY =
      new AggregateOperator("GREATEST_BY", "arg_max");

  /** Exact, since the engine's estimate strays further than the 2% that SQL Server promises. */
  private static final AggregateOperator COUNT_DISTINCT =
      AggregateOperator.templated(
          "APPROX_COUNT_DISTINCT", "count(DISTINCT $0)", ReturnTypes.BIGINT);

  private AggregateFunctions() {}

  static List<Builtin> all() {
    return List.of(
        define(
            "COUNT([value])",
            "Rows, or values that are not NULL, as int.",
            arguments -> Conversions.implicit(count(arguments), DataType.INT)),
        define("COUNT_BIG([value])", "As COUNT, as bigint.", AggregateFunctions::count),
        define(
            "APPROX_COUNT_DISTINCT(value)",
            "Different values, as bigint. The count is exact.",
            arguments ->
                arguments
                    .accumulator()
                    .add(
                        COUNT_DISTINCT,
                        DataType.BIGINT,
                        false,
                        List.of(arguments.context().keys().equality(arguments.get(0))))),
        define(
            "GROUPING(key)",
            "1 in the rows of a grouping set that leaves the key out, else 0.",
            arguments -> arguments.accumulator().isRolledUp(arguments.get(0))),
        define(
            "GROUPING_ID(key, ...)",
            "The GROUPING of each key as the bits of an int, the first highest.",
            AggregateFunctions::groupingId),
        define("SUM(number)", "The sum; bigint for integers.", AggregateFunctions::sum),
        define(
            "AVG(number)",
            "The mean; cut to a whole number for integers.",
            arguments ->
                Arithmetic.average(
                    sum(arguments),
                    count(arguments),
                    TypeRules.average(Rex.type(arguments.get(0))))),
        define(
            "MIN(value)",
            "The least.",
            arguments -> extreme(arguments, SqlStdOperatorTable.MIN, LEAST_BY)),
        define(
            "MAX(value)",
            "The greatest.",
            arguments -> extreme(arguments, SqlStdOperatorTable.MAX, GREATEST_BY)),
        statistic("STDEV", "The sample's standard deviation.", "stddev_samp"),
        statistic("STDEVP", "The population's standard deviation.", "stddev_pop"),
        statistic("VAR", "The sample's variance.", "var_samp"),
        statistic("VARP", "The population's variance.", "var_pop"));
  }

  private static Builtin define(
      String signature, String description, Function<Arguments, RexNode> body) {
    return new Builtin(signature, Builtin.Category.AGGREGATE, description, body);
  }

  private static RexNode count(Arguments arguments) {
    Accumulator rows = arguments.accumulator();
    List<RexNode> counted =
        arguments.all().stream()
            .map(value -> rows.isDistinct() ? arguments.context().keys().equality(value) : value)
            .toList();
    return rows.add(SqlStdOperatorTable.COUNT, DataType.BIGINT, false, counted);
  }

  private static RexNode groupingId(Arguments arguments) {
    return arguments.all().stream()
        .map(key -> Conversions.implicit(arguments.accumulator().isRolledUp(key), DataType.INT))
        .reduce(
            (high, low) ->
                Arithmetic.apply(
                    Operation.ADD, Arithmetic.apply(Operation.MULTIPLY, high, Literals.of(2)), low))
        .orElseThrow();
  }

  private static RexNode sum(Arguments arguments) {
    RexNode number = number(arguments);
    return arguments
        .accumulator()
        .add(SqlStdOperatorTable.SUM, TypeRules.sum(Rex.type(number)), true, List.of(number));
  }

  private static RexNode extreme(Arguments arguments, SqlAggFunction plain, SqlAggFunction byKey) {
    RexNode value = arguments.as(0, Rex.type(arguments.get(0)));
    RexNode key = arguments.context().keys().order(value);
    return key.equals(value)
        ? arguments.accumulator().add(plain, Rex.type(value), true, List.of(value))
        : arguments.accumulator().add(byKey, Rex.type(value), true, List.of(value, key));
  }

  private static Builtin statistic(String name, String description, String engineName) {
    AggregateOperator operator = new AggregateOperator(name, engineName);
    return define(
        name + "(number)",
        description,
        arguments ->
            arguments
                .accumulator()
                .add(
                    operator,
                    DataType.FLOAT,
                    true,
                    List.of(Conversions.implicit(number(arguments), DataType.FLOAT))));
  }

  private static RexNode number(Arguments arguments) {
    if (!Rex.kind(arguments.get(0)).isNumeric()) {
      throw arguments.wrongType(0, "a number");
    }
    return arguments.number(0);
  }
}
