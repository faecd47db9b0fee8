package dev.sluice.plan.pushdown;

import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.ValueRows;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.OuterRow;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.Subquery;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlOperator;

/**
 * Has the engine work out constant expressions, so that a source is sent their values.
 *
 * <pre>{@code day >= DATEADD(month, -1, '2024-03-01')   =>   day >= '2024-02-01'}</pre>
 */
public final class ConstantFolding {
  private ConstantFolding() {}

  /** Folds expressions over the columns of a step. */
  public static List<RexNode> apply(List<RexNode> expressions, RelNode step, Evaluator evaluator) {
    if (expressions.isEmpty()) {
      return expressions;
    }
    return ((Project) apply(Plans.project(step, expressions, List.of("")), evaluator))
        .getProjects();
  }

  static RelNode apply(RelNode plan, Evaluator evaluator) {
    Set<RexNode> constants = new LinkedHashSet<>();
    replace(
        plan,
        call -> {
          constants.add(call);
          return call;
        });
    if (constants.isEmpty()) {
      return plan;
    }
    List<RexNode> calls = List.copyOf(constants);
    Map<RexNode, RexNode> values = new HashMap<>();
    evaluator
        .withoutTables(new ValueRows(plan.getCluster(), List.of(calls)))
        .map(rows -> rows.get(0))
        .ifPresent(
            row -> {
              for (int i = 0; i < calls.size(); i++) {
                RexNode literal = Literals.of(row.get(i), Rex.type(calls.get(i)));
                values.put(calls.get(i), Conversions.retype(literal, calls.get(i).getType()));
              }
            });
    return replace(plan, call -> values.getOrDefault(call, call));
  }

  private static RelNode replace(RelNode plan, Function<RexCall, RexNode> replacement) {
    RexShuttle shuttle =
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            return isConstant(call) ? replacement.apply(call) : super.visitCall(call);
          }
        };
    return Plans.rewrite(plan, node -> node instanceof ValueRows ? node : node.accept(shuttle));
  }

  private static boolean isConstant(RexNode node) {
    if (!(node instanceof RexCall call)) {
      return node instanceof RexLiteral;
    }
    SqlOperator operator = call.getOperator();
    boolean varies =
        call instanceof RexOver
            || operator instanceof Subquery
            || operator instanceof OuterRow.Value
            || !operator.isDeterministic();
    return !varies && call.getOperands().stream().allMatch(ConstantFolding::isConstant);
  }
}
