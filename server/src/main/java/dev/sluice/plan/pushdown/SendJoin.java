package dev.sluice.plan.pushdown;

import dev.sluice.plan.remote.RemoteSelect;
import dev.sluice.plan.remote.Unsendable;
import dev.sluice.sql.expr.Rex;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * Sends a join of two queries on one source, unless that would give more rows or be slow there.
 *
 * <pre>{@code Join(on, Remote(p), Remote(q))   =>   Remote(p JOIN q ON on)}</pre>
 */
final class SendJoin {
  /** So many pairs of rows can be tried one by one. */
  private static final double FEW_PAIRS = 1_000_000;

  private SendJoin() {}

  static RelNode apply(Join join, boolean forced) {
    if (!(join.getLeft() instanceof RemoteQuery left
        && join.getRight() instanceof RemoteQuery right
        && left.sharesConnection(right))) {
      return join;
    }
    try {
      if (join.getJoinType() == JoinRelType.FULL) {
        throw new Unsendable("full joins run in the gateway");
      }
      List<RexNode> parts = RelOptUtil.conjunctions(join.getCondition());
      // What an inner join cannot be sent is a filter on its result. An outer join needs it all.
      List<RexNode> on =
          join.getJoinType() == JoinRelType.INNER
              ? parts.stream().filter(part -> isSendable(left, right, part)).toList()
              : parts;
      RemoteSelect joined = left.extensible().join(right.extensible(), join.getJoinType(), on);
      if (!forced) {
        requireWorthwhile(left, right, on);
      }
      RemoteQuery query =
          left.with(joined, join.getRowType(), Math.max(left.rows(), right.rows()))
              .withNotes(right.notes());
      return SendFilter.apply(
          query, Rex.and(parts.stream().filter(part -> !on.contains(part)).toList()));
    } catch (Unsendable why) {
      return join.copy(join.getTraitSet(), List.of(left.notSent("the join", why), right));
    }
  }

  private static boolean isSendable(RemoteQuery left, RemoteQuery right, RexNode condition) {
    try {
      left.select().join(right.select(), JoinRelType.INNER, List.of(condition));
      return true;
    } catch (Unsendable why) {
      return false;
    }
  }

  private static void requireWorthwhile(RemoteQuery left, RemoteQuery right, List<RexNode> on) {
    // A source that hashes also finds an equality that each side of an OR repeats.
    List<RexNode> parts =
        left.source().dialect().hasHashJoin()
            ? RelOptUtil.conjunctions(RexUtil.pullFactors(Rex.BUILDER, Rex.and(on)))
            : on;
    List<Equality> links = Equality.in(parts, left.getRowType().getFieldCount());
    if (links.isEmpty()) {
      throw new Unsendable(
          "with no equality of columns to send, it could give more rows than it takes");
    }
    if (left.rows() * right.rows() > FEW_PAIRS
        && links.stream()
            .noneMatch(
                link -> left.select().joinsQuickly(link.left(), right.select(), link.right()))) {
      throw new Unsendable(
          left.source().dialect().name() + " may try every pair of rows, with no key to go by");
    }
  }
}
