package dev.sluice.sql.function;

import static java.util.stream.Collectors.joining;

import dev.sluice.sql.expr.Comparisons;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/** Functions that choose among their arguments. */
final class LogicFunctions {
  private LogicFunctions() {}

  static List<Builtin> all() {
    return List.of(
        define(
            "COALESCE(value, value, ...)",
            "The first that is not NULL, in the common type.",
            arguments -> Rex.coalesce(Conversions.unify(arguments.all()))),
        define(
            "ISNULL(value, replacement)",
            "The replacement for NULL, in the value's type.",
            LogicFunctions::isNull),
        define(
            "NULLIF(value, other)",
            "NULL if the two are equal, else the first.",
            LogicFunctions::nullIf),
        define("IIF(condition, then, else)", "A CASE with one condition.", LogicFunctions::iif),
        define(
            "CHOOSE(index, value, ...)",
            "The value at a position from 1, or NULL.",
            LogicFunctions::choose),
        define(
            "GREATEST(value, ...)",
            "The greatest that is not NULL.",
            arguments -> extreme("GREATEST", arguments)),
        define(
            "LEAST(value, ...)",
            "The least that is not NULL.",
            arguments -> extreme("LEAST", arguments)));
  }

  private static Builtin define(
      String signature, String description, Function<Arguments, RexNode> body) {
    return new Builtin(signature, Builtin.Category.LOGIC, description, body);
  }

  private static RexNode isNull(Arguments arguments) {
    if (Rex.isUntyped(arguments.get(0))) {
      return Rex.coalesce(Conversions.unify(arguments.all()));
    }
    DataType type = Rex.type(arguments.get(0));
    RexNode replacement =
        Conversions.implicit(Conversions.explicit(arguments.get(1), type, false), type);
    return Rex.coalesce(List.of(arguments.get(0), replacement));
  }

  private static RexNode nullIf(Arguments arguments) {
    return new Comparisons(arguments.context().keys()).nullIf(arguments.get(0), arguments.get(1));
  }

  private static RexNode choose(Arguments arguments) {
    List<RexNode> operands =
        new ArrayList<>(Conversions.unify(arguments.all().subList(1, arguments.count())));
    DataType type = Rex.type(operands.get(0));
    operands.add(0, arguments.as(0, DataType.INT));
    String template =
        IntStream.range(1, operands.size())
            .mapToObj(i -> " WHEN $0 = " + i + " THEN $" + i)
            .collect(joining("", "CASE", " END"));
    return Rex.call(ScalarOperator.of("CHOOSE", template), type, true, operands);
  }

  /** Where values compare by a key, each is paired with its key. */
  private static RexNode extreme(String function, Arguments arguments) {
    List<RexNode> values = Conversions.unify(arguments.all());
    List<RexNode> keys = values.stream().map(arguments.context().keys()::order).toList();
    DataType type = Rex.type(values.get(0));
    if (keys.equals(values)) {
      return Rex.call(
          ScalarOperator.of(
              function, call -> function + "(" + ScalarOperator.operandsFrom(0, call) + ")"),
          type,
          values);
    }
    String template =
        IntStream.range(0, values.size())
            .mapToObj(
                i ->
                    "CASE WHEN $%1$s IS NOT NULL THEN {'k': $%2$s, 'v': $%1$s} END"
                        .formatted(i, values.size() + i))
            .collect(joining(", ", "struct_extract(" + function + "(", "), 'v')"));
    return Rex.call(
        ScalarOperator.of(function + "_BY_KEY", template),
        type,
        Stream.concat(values.stream(), keys.stream()).toList());
  }

  private static RexNode iif(Arguments arguments) {
    if (Rex.kind(arguments.get(0)) != TypeKind.BIT) {
      throw arguments.wrongType(0, "a condition");
    }
    return Rex.caseOf(List.of(arguments.get(0)), Conversions.unify(arguments.all().subList(1, 3)));
  }
}
