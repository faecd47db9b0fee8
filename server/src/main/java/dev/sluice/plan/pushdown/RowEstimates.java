package dev.sluice.plan.pushdown;

import dev.sluice.sql.algebra.Barrier;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.ValueRows;
import java.util.DoubleSummaryStatistics;
import java.util.function.ToDoubleFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.metadata.RelMdUtil;
import org.apache.calcite.rex.RexNode;

/** Guesses how many rows a plan gives. Guesses choose among plans and never change an answer. */
record RowEstimates(ToDoubleFunction<TableScan> tableRows) {
  private static final double GROUPS_PER_ROW = 0.1;
  private static final double UNKNOWN_ROWS = 100;

  double of(RelNode node) {
    if (node instanceof RemoteQuery query) {
      return query.rows();
    }
    if (node instanceof TableScan scan) {
      return tableRows.applyAsDouble(scan);
    }
    if (node instanceof Barrier) {
      // The choice of plan must not tell how many hidden rows a condition leaves.
      return UNKNOWN_ROWS;
    }
    if (node instanceof KnownRows known) {
      return known.rows().size();
    }
    if (node instanceof ValueRows values) {
      return values.rows().size();
    }
    if (node.getInputs().isEmpty()) {
      return UNKNOWN_ROWS;
    }
    DoubleSummaryStatistics inputs =
        node.getInputs().stream().mapToDouble(this::of).summaryStatistics();
    if (node instanceof Filter filter) {
      return filtered(inputs.getSum(), filter.getCondition());
    }
    if (node instanceof Aggregate aggregate) {
      return grouped(inputs.getSum(), aggregate.getGroupCount());
    }
    if (node instanceof Sort sort && sort.fetch != null) {
      return Math.min(inputs.getSum(), (double) Plans.count(sort.fetch));
    }
    // Most joins follow a foreign key.
    return node instanceof Union ? inputs.getSum() : inputs.getMax();
  }

  static double filtered(double rows, RexNode condition) {
    return rows * RelMdUtil.guessSelectivity(condition);
  }

  static double grouped(double rows, int keyCount) {
    return keyCount == 0 ? 1 : rows * GROUPS_PER_ROW;
  }
}
