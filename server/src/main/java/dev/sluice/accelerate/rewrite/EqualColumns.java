package dev.sluice.accelerate.rewrite;

import com.google.common.collect.ImmutableMap;
import dev.sluice.sql.expr.Rex;
import dev.sluice.type.TypeKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** The columns that a block's conditions make equal, so that one may stand for another. */
record EqualColumns(ImmutableMap<Integer, Integer> firstEqual) {
  static EqualColumns of(List<RexNode> conditions) {
    Map<Integer, Integer> first = new HashMap<>();
    for (RexNode condition : conditions) {
      if (isEquality(condition)) {
        List<Integer> sides =
            ((RexCall) condition)
                .getOperands().stream()
                    .map(side -> ((RexInputRef) side).getIndex())
                    .map(column -> first.getOrDefault(column, column))
                    .sorted()
                    .toList();
        first.replaceAll((column, old) -> old.equals(sides.get(1)) ? sides.get(0) : old);
        first.put(sides.get(1), sides.get(0));
      }
    }
    return new EqualColumns(ImmutableMap.copyOf(first));
  }

  /**
   * Whether the condition makes two columns alike in every way. Equal floats may differ in sign.
   */
  static boolean isEquality(RexNode condition) {
    return condition.isA(SqlKind.EQUALS)
        && ((RexCall) condition).getOperands().get(0) instanceof RexInputRef left
        && ((RexCall) condition).getOperands().get(1) instanceof RexInputRef right
        && left.getIndex() != right.getIndex()
        && Rex.type(left).equals(Rex.type(right))
        && Rex.kind(left) != TypeKind.FLOAT
        && Rex.kind(left) != TypeKind.REAL;
  }

  int representative(int column) {
    return firstEqual.getOrDefault(column, column);
  }

  /** Whether a condition for which {@link #isEquality} holds follows from these. */
  boolean imply(RexNode equality) {
    return ((RexCall) equality)
            .getOperands().stream()
                .map(side -> representative(((RexInputRef) side).getIndex()))
                .distinct()
                .count()
        == 1;
  }
}
