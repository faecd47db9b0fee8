package dev.sluice.engine;

import dev.sluice.plan.Read;
import dev.sluice.sql.algebra.Barrier;
import dev.sluice.sql.algebra.Plans;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.rel.RelNode;

/**
 * Copies the rows that policies let through into temporary tables, before the rest of a plan runs.
 * The engine orders and skips the sides of a join by statistics, hidden rows' included, so whether
 * an error on one side is reached would tell of them. A copy has only its own statistics.
 */
final class VisibleRows {
  private VisibleRows() {}

  /** The tables last until the connection closes, or its next plan replaces them. */
  static RelNode stage(RelNode placed, EngineConnection connection) {
    if (!Barrier.isBesideOtherRows(placed)) {
      return placed;
    }
    AtomicInteger count = new AtomicInteger();
    return Plans.rewrite(
        placed,
        node -> {
          if (!(node instanceof Barrier barrier)) {
            return node;
          }
          String table = "temp.main.visible" + count.incrementAndGet();
          connection.execute(
              barrier.getInput(),
              query -> "CREATE OR REPLACE TEMPORARY TABLE " + table + " AS " + query);
          return new Read(node.getCluster(), node.getRowType(), new Read.Temporary(table));
        });
  }
}
