package dev.sluice.plan.pushdown;

import dev.sluice.plan.remote.RemoteSelect;
import dev.sluice.plan.remote.Unsendable;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;

/**
 * Sends GROUP BY and DISTINCT.
 *
 * <pre>{@code Aggregate(k, SUM(v), Remote(q))   =>   Remote(SELECT k, SUM(v) FROM q GROUP BY k)}
 * </pre>
 */
final class SendAggregate {
  private SendAggregate() {}

  /** Empty if the aggregate does not stand right on a remote query. */
  static Optional<RelNode> apply(Aggregate aggregate) {
    if (!(aggregate.getInput() instanceof RemoteQuery query)) {
      return Optional.empty();
    }
    try {
      if (!Aggregate.isSimple(aggregate)) {
        throw new Unsendable("grouping sets run in the gateway");
      }
      RemoteSelect grouped =
          query
              .extensible()
              .aggregate(aggregate.getGroupSet().asList(), aggregate.getAggCallList());
      return Optional.of(
          query.with(
              grouped,
              aggregate.getRowType(),
              RowEstimates.grouped(query.rows(), aggregate.getGroupCount())));
    } catch (Unsendable why) {
      return Optional.of(
          aggregate.copy(aggregate.getTraitSet(), List.of(query.notSent("the aggregate", why))));
    }
  }
}
