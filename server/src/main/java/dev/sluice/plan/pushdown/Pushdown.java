package dev.sluice.plan.pushdown;

import dev.sluice.sql.algebra.Plans;
import java.util.function.ToDoubleFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;

/** The passes that take a logical plan to one whose leaves do all that their databases may. */
public final class Pushdown {
  private final RemoteTables tables;
  private final RowEstimates estimates;
  private final Evaluator evaluator;
  private final boolean forced;

  /**
   * Plans one statement.
   *
   * @param tableRows estimates the tables that are not in databases
   * @param forced whether to send what can be sent even where the row counts speak against it
   */
  public Pushdown(
      RemoteTables tables,
      ToDoubleFunction<TableScan> tableRows,
      Evaluator evaluator,
      boolean forced) {
    this.tables = tables;
    this.estimates = new RowEstimates(tableRows);
    this.evaluator = evaluator;
    this.forced = forced;
  }

  /** The plan for EXPLAIN, for which no table is read. */
  public RelNode preview(RelNode plan) {
    return new JoinKeys(estimates, null, forced).apply(sendSteps(plan));
  }

  public RelNode apply(RelNode plan) {
    return new JoinKeys(estimates, evaluator, forced).apply(sendSteps(plan));
  }

  private RelNode sendSteps(RelNode plan) {
    return send(ConstantFolding.apply(Plans.rewrite(plan, tables::open), evaluator));
  }

  /** Each subquery is a plan of its own. */
  private RelNode send(RelNode plan) {
    RelNode moved =
        tables.takeSubqueries() ? FilterMotion.leavingSubqueries(plan) : FilterMotion.apply(plan);
    return sendUpwards(ColumnPruning.apply(JoinGrouping.apply(moved)));
  }

  private RelNode sendUpwards(RelNode node) {
    RelNode step =
        node.getInputs().isEmpty()
            ? node
            : node.copy(
                node.getTraitSet(), node.getInputs().stream().map(this::sendUpwards).toList());
    step = Plans.rewriteSubqueries(step, this::send);
    if (step instanceof Filter filter) {
      return SendFilter.apply(filter);
    }
    if (step instanceof Project project) {
      return SendProject.apply(project);
    }
    if (step instanceof Aggregate aggregate) {
      return SendAggregate.apply(aggregate)
          .or(() -> PartialAggregate.apply(aggregate, estimates, forced))
          .orElse(aggregate);
    }
    if (step instanceof Sort sort) {
      return SendLimit.apply(sort);
    }
    if (step instanceof Join join) {
      return SendJoin.apply(join, forced);
    }
    return step instanceof Union union ? SendUnion.apply(union) : step;
  }
}
