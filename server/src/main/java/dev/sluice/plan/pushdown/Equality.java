package dev.sluice.plan.pushdown;

import dev.sluice.sql.expr.Conversions;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** A join condition that equates a column of each side, each counted within its side. */
record Equality(int left, int right) {
  static List<Equality> in(List<RexNode> conditions, int leftWidth) {
    List<Equality> found = new ArrayList<>();
    for (RexNode condition : conditions) {
      if (condition.isA(SqlKind.EQUALS)) {
        int[] columns =
            ((RexCall) condition)
                .getOperands().stream()
                    .map(Conversions::underlyingColumn)
                    .flatMapToInt(OptionalInt::stream)
                    .sorted()
                    .toArray();
        if (columns.length == 2 && columns[0] < leftWidth && columns[1] >= leftWidth) {
          found.add(new Equality(columns[0], columns[1] - leftWidth));
        }
      }
    }
    return found;
  }
}
