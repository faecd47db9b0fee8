package dev.sluice.sql.function;

import dev.sluice.sql.expr.Comparisons;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Rex;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.List;
import java.util.function.Function;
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
        define("IIF(condition, then, else)", "A CASE with one condition.", LogicFunctions::iif));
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

  private static RexNode iif(Arguments arguments) {
    if (Rex.kind(arguments.get(0)) != TypeKind.BIT) {
      throw arguments.wrongType(0, "a condition");
    }
    return Rex.caseOf(List.of(arguments.get(0)), Conversions.unify(arguments.all().subList(1, 3)));
  }
}
