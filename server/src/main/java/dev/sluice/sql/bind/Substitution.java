package dev.sluice.sql.bind;

import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.OuterRow;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.Subquery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.util.Util;

/**
 * Puts a function's arguments in place of the values that stood for its parameters. A subquery that
 * uses one captures it, as it would an outer column.
 */
final class Substitution extends RexShuttle {
  private final OuterRow parameters;
  private final IntFunction<RexNode> arguments;
  private final Map<RelNode, RelNode> done = new HashMap<>();

  Substitution(OuterRow parameters, IntFunction<RexNode> arguments) {
    this.parameters = parameters;
    this.arguments = arguments;
  }

  /** The arguments must not name a column, which would mean another at each step. */
  RelNode in(RelNode plan) {
    RelNode result = done.get(plan);
    if (result == null) {
      List<RelNode> inputs = plan.getInputs().stream().map(this::in).toList();
      result =
          (inputs.equals(plan.getInputs()) ? plan : plan.copy(plan.getTraitSet(), inputs))
              .accept(this);
      done.put(plan, result);
    }
    return result;
  }

  @Override
  public RexNode visitCall(RexCall call) {
    if (call.getOperator() instanceof OuterRow.Value value && value.row().equals(parameters)) {
      return Conversions.retype(arguments.apply(value.index()), call.getType());
    }
    RexCall visited = (RexCall) super.visitCall(call);
    return call.getOperator() instanceof Subquery subquery ? capturing(subquery, visited) : visited;
  }

  private RexNode capturing(Subquery subquery, RexCall call) {
    List<RexNode> operands = new ArrayList<>(call.getOperands());
    int compared = subquery.form() == Subquery.Form.ANY ? 1 : 0;
    IntFunction<RexNode> captured =
        index -> {
          RexNode argument = arguments.apply(index);
          if (!Util.skipLast(operands, compared).contains(argument)) {
            operands.add(operands.size() - compared, argument);
          }
          return subquery.outerRow().value(operands.indexOf(argument), argument.getType());
        };
    RelNode query = new Substitution(parameters, captured).in(subquery.query());
    return query.equals(subquery.query())
        ? call
        : Rex.BUILDER.makeCall(call.getType(), subquery.withQuery(query), operands);
  }
}
