package dev.sluice.plan.pushdown;

import dev.sluice.plan.remote.Unsendable;
import dev.sluice.sql.algebra.ExpressionText;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Rex;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexNode;

/**
 * Sends each part of an AND that the source may be sent.
 *
 * <pre>{@code Filter(a AND b, Remote(q))   =>   Filter(b, Remote(q WHERE a))}</pre>
 */
final class SendFilter {
  private SendFilter() {}

  static RelNode apply(Filter filter) {
    return filter.getInput() instanceof RemoteQuery query
        ? apply(query, filter.getCondition())
        : filter;
  }

  static RelNode apply(RemoteQuery input, RexNode condition) {
    RemoteQuery query = input;
    List<RexNode> kept = new ArrayList<>();
    for (RexNode part : RelOptUtil.conjunctions(condition)) {
      try {
        query =
            query.with(
                query.extensible().filter(part, input::selectOf),
                query.getRowType(),
                RowEstimates.filtered(query.rows(), part));
      } catch (Unsendable why) {
        kept.add(part);
        query = narrowed(query, part).notSent("the filter " + ExpressionText.of(part, query), why);
      }
    }
    return Plans.filter(query, Rex.and(kept));
  }

  /** With a wider form of the condition, where there is one, which the gateway checks again. */
  static RemoteQuery narrowed(RemoteQuery query, RexNode condition) {
    return query.source().refusal() == null
        ? query.with(query.select().narrow(condition), query.getRowType(), query.rows())
        : query;
  }
}
