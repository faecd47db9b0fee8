package dev.sluice.plan.pushdown;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sluice.plan.remote.RemoteSelect;
import dev.sluice.plan.remote.Unsendable;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Union;

/**
 * Sends UNION ALL, where one source has all its sides. UNION is that under an aggregate.
 *
 * <pre>{@code Union(Remote(p), Remote(q))   =>   Remote(p UNION ALL q)}</pre>
 */
final class SendUnion {
  /** SQLite allows 500. */
  private static final int MOST_SIDES = 100;

  private SendUnion() {}

  static RelNode apply(Union union) {
    List<RemoteQuery> sides =
        Lists.newArrayList(Iterables.filter(union.getInputs(), RemoteQuery.class));
    if (sides.size() < union.getInputs().size()
        || sides.size() > MOST_SIDES
        || !sides.stream().allMatch(sides.get(0)::sharesConnection)) {
      return union;
    }
    RemoteQuery first = sides.get(0);
    try {
      RemoteSelect all =
          RemoteSelect.unionAll(sides.stream().map(RemoteQuery::extensible).toList());
      return first
          .with(all, union.getRowType(), sides.stream().mapToDouble(RemoteQuery::rows).sum())
          .withNotes(sides.stream().flatMap(side -> side.notes().stream()).toList());
    } catch (Unsendable why) {
      List<RelNode> inputs = new ArrayList<>(sides);
      inputs.set(0, first.notSent("the union", why));
      return union.copy(union.getTraitSet(), inputs);
    }
  }
}
