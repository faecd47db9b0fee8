package dev.sluice.plan.pushdown;

import dev.sluice.plan.remote.Unsendable;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Conversions;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;

/**
 * Sends a limit with its order. The gateway sorts the few rows again, since rows that stream in
 * keep no order, and the limit may pass a select list that stays here.
 *
 * <pre>{@code Sort(k, top 5, Remote(q))   =>   Sort(k, top 5, Remote(q ORDER BY k LIMIT 5))}</pre>
 */
final class SendLimit {
  private record Outcome(RelNode plan, boolean isSent) {}

  private SendLimit() {}

  static RelNode apply(Sort sort) {
    if (sort.fetch == null) {
      return sort;
    }
    long offset = sort.offset == null ? 0 : Plans.count(sort.offset);
    List<RelFieldCollation> order = sort.getCollation().getFieldCollations();
    Outcome outcome = limit(sort.getInput(), order, offset, Plans.count(sort.fetch));
    return sort.copy(
        sort.getTraitSet(),
        outcome.plan(),
        sort.getCollation(),
        outcome.isSent() ? null : sort.offset,
        sort.fetch);
  }

  private static Outcome limit(
      RelNode node, List<RelFieldCollation> order, long offset, long fetch) {
    if (node instanceof RemoteQuery query) {
      try {
        return new Outcome(
            query.with(
                query.extensible().limit(order, offset, fetch),
                query.getRowType(),
                Math.min(query.rows(), (double) fetch)),
            true);
      } catch (Unsendable why) {
        return new Outcome(query.notSent("the limit", why), false);
      }
    }
    if (!(node instanceof Project project) || project.containsOver()) {
      return new Outcome(node, false);
    }
    List<RelFieldCollation> below = new ArrayList<>();
    for (RelFieldCollation key : order) {
      OptionalInt column =
          Conversions.underlyingColumn(project.getProjects().get(key.getFieldIndex()));
      if (column.isEmpty()) {
        return new Outcome(node, false);
      }
      below.add(key.withFieldIndex(column.getAsInt()));
    }
    Outcome input = limit(project.getInput(), below, offset, fetch);
    return new Outcome(project.copy(project.getTraitSet(), List.of(input.plan())), input.isSent());
  }
}
