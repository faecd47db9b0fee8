package dev.sluice.sql.function;

import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.type.DataType;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;

/** Functions that need an OVER clause with ORDER BY. */
public final class WindowFunctions {
  public static final AggregateOperator ROW_NUMBER =
      new AggregateOperator("ROW_NUMBER", "row_number");
  public static final AggregateOperator RANK = new AggregateOperator("RANK", "rank");
  public static final AggregateOperator PERCENT_RANK =
      new AggregateOperator("PERCENT_RANK", "percent_rank");

  private WindowFunctions() {}

  static List<Builtin> all() {
    return List.of(
        ranking(ROW_NUMBER, "The row's number, from 1.", DataType.BIGINT),
        ranking(RANK, "The rank, with gaps after ties.", DataType.BIGINT),
        ranking(
            new AggregateOperator("DENSE_RANK", "dense_rank"),
            "The rank, without gaps.",
            DataType.BIGINT),
        ranking(PERCENT_RANK, "The rank, from 0 to 1.", DataType.FLOAT),
        ranking(
            new AggregateOperator("CUME_DIST", "cume_dist"),
            "The share of rows up to this one.",
            DataType.FLOAT),
        define(
            "NTILE(count)",
            "The row's bucket, of so many.",
            arguments ->
                arguments
                    .accumulator()
                    .add(
                        new AggregateOperator("NTILE", "ntile"),
                        DataType.BIGINT,
                        true,
                        List.of(arguments.as(0, DataType.BIGINT)))),
        neighbour(new AggregateOperator("LAG", "lag"), "The value of an earlier row."),
        neighbour(new AggregateOperator("LEAD", "lead"), "The value of a later row."),
        edge(new AggregateOperator("FIRST_VALUE", "first_value"), "The frame's first value."),
        edge(new AggregateOperator("LAST_VALUE", "last_value"), "The frame's last value."));
  }

  /** Whether IGNORE NULLS and RESPECT NULLS apply: to those that give another row's value. */
  public static boolean canIgnoreNulls(Builtin function) {
    return function.category() == Builtin.Category.WINDOW
        && function.signature().contains("(value");
  }

  private static Builtin define(
      String signature, String description, Function<Arguments, RexNode> body) {
    return new Builtin(signature, Builtin.Category.WINDOW, description, body);
  }

  private static Builtin ranking(AggregateOperator operator, String description, DataType type) {
    return define(
        operator.getName() + "()",
        description,
        arguments -> arguments.accumulator().add(operator, type, false, List.of()));
  }

  private static Builtin neighbour(AggregateOperator operator, String description) {
    return define(
        operator.getName() + "(value[, offset[, default]])",
        description,
        arguments -> {
          DataType type = Rex.type(arguments.get(0));
          RexNode absent = arguments.count() > 2 ? arguments.as(2, type) : Literals.nullOf(type);
          return arguments
              .accumulator()
              .add(
                  operator,
                  type,
                  true,
                  List.of(arguments.as(0, type), arguments.integer(1, 1), absent));
        });
  }

  private static Builtin edge(AggregateOperator operator, String description) {
    return define(
        operator.getName() + "(value)",
        description,
        arguments ->
            arguments
                .accumulator()
                .add(operator, Rex.type(arguments.get(0)), true, arguments.all()));
  }
}
