package dev.sluice.accelerate.rewrite;

import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import java.util.List;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** How the totals of groups combine into the total of their union. */
final class Totals {
  private Totals() {}

  static boolean addUp(AggregateCall call) {
    SqlKind kind = call.getAggregation().getKind();
    return isExtreme(call)
        || (!call.isDistinct() && (kind == SqlKind.SUM || kind == SqlKind.COUNT));
  }

  /** Whether the call gives the same however often each row is repeated. */
  static boolean ignoresRepeats(AggregateCall call) {
    return call.isDistinct() || isExtreme(call);
  }

  /** For a call whose totals add up. */
  static SqlAggFunction combiner(AggregateCall call) {
    return isExtreme(call) ? call.getAggregation() : SqlStdOperatorTable.SUM;
  }

  /** The sum of no counts is NULL, but the count of no rows is 0. */
  static RexNode finish(AggregateCall call, RexNode combined) {
    return call.getAggregation().getKind() == SqlKind.COUNT
        ? Rex.coalesce(List.of(combined, Literals.of(0L)))
        : combined;
  }

  private static boolean isExtreme(AggregateCall call) {
    SqlKind kind = call.getAggregation().getKind();
    return kind == SqlKind.MIN || kind == SqlKind.MAX;
  }
}
