package dev.sluice.plan.pushdown;

import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Rex;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Reorders inner joins so that tables of one database, if an equality links them, meet first.
 *
 * <pre>
 * {@code (pg.orders JOIN lake.items) JOIN pg.customers   =>   (orders JOIN customers) JOIN items}
 * </pre>
 */
final class JoinGrouping {
  /** Inputs that are already joined, with their columns' positions in the original row. */
  private record Part(RelNode plan, List<Integer> columns, @Nullable RemoteQuery source) {
    boolean canJoinRemotely(Part other) {
      return source != null && other.source != null && source.sharesConnection(other.source);
    }
  }

  private final List<Part> parts = new ArrayList<>();
  private final List<RexNode> conditions = new ArrayList<>();

  private JoinGrouping() {}

  static RelNode apply(RelNode node) {
    if (!isInnerJoin(node)) {
      return node.getInputs().isEmpty()
          ? node
          : node.copy(
              node.getTraitSet(), node.getInputs().stream().map(JoinGrouping::apply).toList());
    }
    JoinGrouping grouping = new JoinGrouping();
    grouping.flatten(node, 0);
    boolean merged = true;
    while (merged) {
      merged = grouping.mergeRemotePair();
    }
    Part all = grouping.parts.remove(0);
    while (!grouping.parts.isEmpty()) {
      Part soFar = all;
      Part next =
          grouping.parts.stream()
              .filter(part -> grouping.areLinked(soFar, part))
              .findFirst()
              .orElse(grouping.parts.get(0));
      grouping.parts.remove(next);
      all = grouping.join(all, next);
    }
    Part result = all;
    List<RexNode> columns =
        IntStream.range(0, result.columns().size())
            .mapToObj(i -> Rex.column(result.plan(), result.columns().indexOf(i)))
            .toList();
    return Plans.withRowType(result.plan(), columns, node.getRowType());
  }

  private static boolean isInnerJoin(RelNode node) {
    return node instanceof Join join && join.getJoinType() == JoinRelType.INNER;
  }

  private void flatten(RelNode node, int offset) {
    if (isInnerJoin(node)) {
      Join join = (Join) node;
      flatten(join.getLeft(), offset);
      flatten(join.getRight(), offset + join.getLeft().getRowType().getFieldCount());
      conditions.addAll(RelOptUtil.conjunctions(RexUtil.shift(join.getCondition(), offset)));
    } else {
      List<Integer> columns =
          IntStream.range(offset, offset + node.getRowType().getFieldCount()).boxed().toList();
      parts.add(new Part(apply(node), columns, soleSource(node)));
    }
  }

  private static @Nullable RemoteQuery soleSource(RelNode node) {
    if (node instanceof Filter || node instanceof Project || node instanceof Aggregate) {
      return soleSource(node.getInput(0));
    }
    return node instanceof RemoteQuery query ? query : null;
  }

  private boolean mergeRemotePair() {
    for (int i = 0; i < parts.size(); i++) {
      for (int j = i + 1; j < parts.size(); j++) {
        if (parts.get(i).canJoinRemotely(parts.get(j)) && areLinked(parts.get(i), parts.get(j))) {
          Part right = parts.remove(j);
          parts.set(i, join(parts.get(i), right));
          return true;
        }
      }
    }
    return false;
  }

  private boolean areLinked(Part left, Part right) {
    ImmutableBitSet first = ImmutableBitSet.of(left.columns());
    ImmutableBitSet second = ImmutableBitSet.of(right.columns());
    return conditions.stream()
        .filter(condition -> condition.isA(SqlKind.EQUALS))
        .map(RelOptUtil.InputFinder::bits)
        .anyMatch(
            used ->
                used.intersects(first)
                    && used.intersects(second)
                    && first.union(second).contains(used));
  }

  /** Takes the conditions that need no other part. */
  private Part join(Part left, Part right) {
    List<Integer> columns =
        Stream.concat(left.columns().stream(), right.columns().stream()).toList();
    ImmutableBitSet available = ImmutableBitSet.of(columns);
    List<RexNode> on =
        conditions.stream()
            .filter(condition -> available.contains(RelOptUtil.InputFinder.bits(condition)))
            .toList();
    conditions.removeAll(on);
    RelNode joined =
        Plans.join(
            left.plan(),
            right.plan(),
            Rex.renumber(Rex.and(on), columns::indexOf),
            JoinRelType.INNER);
    return new Part(joined, columns, left.canJoinRemotely(right) ? left.source() : null);
  }
}
