package dev.sluice.plan.pushdown;

import dev.sluice.sql.algebra.Barrier;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Subquery;
import dev.sluice.sql.expr.Totality;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;

/**
 * Lets through a plan's barriers all that may pass. The file pruner and the engine move nothing
 * across one themselves, so both see the same conditions below it.
 *
 * <pre>{@code
 * Filter(day > 5 AND 1 / n > 1, Barrier(rows))   =>   Filter(1 / n > 1, Barrier(Filter(day > 5, rows)))
 * Aggregate(Filter(day > 5, Barrier(rows)))      =>   Aggregate(Filter(day > 5, rows))
 * }</pre>
 */
public final class Barriers {
  private Barriers() {}

  public static RelNode lower(RelNode plan) {
    if (!hasBarrier(plan)) {
      return plan;
    }
    boolean combines = Barrier.isBesideOtherRows(plan);
    RelNode exposed = belowTotals(plan);
    if (cannotFail(exposed) && !(combines && hasFailingSide(exposed))) {
      return Plans.rewrite(
          plan, node -> node instanceof Barrier barrier ? barrier.getInput() : node);
    }
    UnaryOperator<RelNode> step =
        combines ? query -> ColumnPruning.apply(crossed(query)) : Barriers::crossed;
    return Plans.rewrite(step.apply(plan), node -> Plans.rewriteSubqueries(node, step));
  }

  private static RelNode crossed(RelNode plan) {
    return hasBarrier(plan) ? FilterMotion.apply(plan) : plan;
  }

  private static boolean hasBarrier(RelNode plan) {
    return Plans.nodes(plan).stream().anyMatch(Barrier.class::isInstance);
  }

  /** What is computed from a query's last groups meets no hidden row, so it is free to fail. */
  private static RelNode belowTotals(RelNode plan) {
    RelNode step = plan;
    while ((step instanceof Project || step instanceof Sort)
        && Plans.calls(step).stream().noneMatch(call -> call.getOperator() instanceof Subquery)) {
      step = step.getInput(0);
    }
    return step instanceof Aggregate ? step : plan;
  }

  /**
   * Whether an unprotected file is read or an inner total taken. A reader can make either fail, and
   * would learn of hidden rows from whether the engine gets that far.
   */
  private static boolean hasFailingSide(RelNode step) {
    if (NamedTable.readsFiles(step)) {
      return true;
    }
    return !(step instanceof Barrier)
        && step.getInputs().stream()
            .anyMatch(input -> input instanceof Aggregate || hasFailingSide(input));
  }

  /** Whether nothing above the barriers can. A subquery counts as able to. */
  private static boolean cannotFail(RelNode step) {
    if (step instanceof Barrier || step instanceof TableScan) {
      return true;
    }
    boolean known =
        step instanceof Filter
            || step instanceof Project
            || step instanceof Join
            || step instanceof Aggregate
            || step instanceof Sort
            || step instanceof SetOp;
    return known
        && Plans.calls(step).stream().allMatch(Totality::isTotal)
        && step.getInputs().stream().allMatch(Barriers::cannotFail);
  }
}
