package dev.sluice.engine;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import dev.sluice.plan.Read;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.Recursion;
import dev.sluice.sql.expr.OuterRow;
import dev.sluice.sql.expr.Subquery;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rex.RexCall;

/**
 * Finds the views and CTEs that are worth computing once: those that aggregate and are used more
 * than once. Others are written out at each use, where the filters above can reach their files.
 */
final class SharedSteps {
  private SharedSteps() {}

  /** Each comes after those that it uses. */
  static List<RelNode> in(RelNode plan) {
    List<RelNode> nodes = Plans.nodes(plan);
    Multiset<RelNode> uses = HashMultiset.create();
    for (RelNode node : nodes) {
      uses.addAll(node.getInputs());
      for (RexCall call : Plans.calls(node)) {
        if (call.getOperator() instanceof Subquery subquery) {
          uses.add(subquery.query());
        }
      }
    }
    // A recursion reads its tables in each round, but a stream can be read only once.
    Set<RelNode> streams = new HashSet<>();
    for (Recursion recursion : Iterables.filter(nodes, Recursion.class)) {
      Plans.nodes(recursion.getRight()).stream()
          .filter(node -> node instanceof Read read && read.source() instanceof Read.Streamed)
          .forEach(streams::add);
    }
    return nodes.stream()
        .filter(node -> streams.contains(node) || (uses.count(node) > 1 && isWorthSharing(node)))
        .toList();
  }

  private static boolean isWorthSharing(RelNode node) {
    return Plans.nodes(node).stream().anyMatch(Aggregate.class::isInstance)
        && !Recursion.isInside(node)
        && !Plans.hasCall(
            node,
            call ->
                call.getOperator() instanceof OuterRow.Value
                    || !call.getOperator().isDeterministic());
  }
}
