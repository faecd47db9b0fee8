package dev.sluice.sql.bind;

import com.google.common.collect.ImmutableList;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.expr.Keys;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.function.Accumulator;
import dev.sluice.type.DataType;
import java.util.List;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;

/** Binds an OVER clause, and puts a function's calls over it. */
final class Windows implements Accumulator {
  private final List<RexNode> partition;
  private final ImmutableList<RexFieldCollation> order;
  private final RexWindowBound lower;
  private final RexWindowBound upper;
  private final boolean rows;
  private final boolean distinct;
  private final boolean ignoresNulls;

  Windows(SqlWindow window, WrittenCall call, ExpressionBinder expressions, Keys keys) {
    if (!SqlWindow.isExcludeNoOthers(window.getExclude())) {
      throw Nodes.unsupported(window, "EXCLUDE");
    }
    distinct = call.isDistinct();
    ignoresNulls = call.ignoresNulls();
    partition =
        window.getPartitionList().stream().map(expressions::bind).map(keys::equality).toList();
    order =
        window.getOrderList().stream()
            .map(SortKey::of)
            .map(key -> key.onValue(keys.order(expressions.bind(key.expression()))))
            .collect(ImmutableList.toImmutableList());
    rows = window.isRows();
    SqlNode first = window.getLowerBound();
    SqlNode last = window.getUpperBound();
    if (first != null && order.isEmpty()) {
      throw Nodes.error(
          window, ErrorCode.INVALID_QUERY, "ROWS and RANGE need an ORDER BY in the OVER clause.");
    }
    lower = first == null ? RexWindowBounds.UNBOUNDED_PRECEDING : bound(first, expressions);
    upper =
        last != null
            ? bound(last, expressions)
            : order.isEmpty() ? RexWindowBounds.UNBOUNDED_FOLLOWING : RexWindowBounds.CURRENT_ROW;
    if (lower.isUnboundedFollowing()
        || upper.isUnboundedPreceding()
        || (lower.isFollowing() && !upper.isFollowing())
        || (upper.isPreceding() && !lower.isPreceding())) {
      throw Nodes.error(window, ErrorCode.INVALID_QUERY, "The window frame ends before it begins.");
    }
  }

  /** A bigint function without operands, over one partition. */
  static RexNode overAllRows(SqlAggFunction operator, List<RexFieldCollation> order) {
    return Rex.BUILDER.makeOver(
        Rex.TYPES.create(DataType.BIGINT, false),
        operator,
        List.of(),
        List.of(),
        ImmutableList.copyOf(order),
        RexWindowBounds.UNBOUNDED_PRECEDING,
        RexWindowBounds.UNBOUNDED_FOLLOWING,
        false,
        true,
        false,
        false,
        false);
  }

  boolean isOrdered() {
    return !order.isEmpty();
  }

  @Override
  public boolean isDistinct() {
    return distinct;
  }

  @Override
  public RexNode add(
      SqlAggFunction operator, DataType type, boolean nullable, List<RexNode> operands) {
    return Rex.BUILDER.makeOver(
        Rex.TYPES.create(type, nullable),
        operator,
        operands,
        partition,
        order,
        lower,
        upper,
        rows,
        true,
        false,
        distinct,
        ignoresNulls);
  }

  @Override
  public RexNode isRolledUp(RexNode value) {
    throw new SluiceException(ErrorCode.INVALID_QUERY, "GROUPING takes no OVER clause.");
  }

  private RexWindowBound bound(SqlNode node, ExpressionBinder expressions) {
    if (!(node instanceof SqlCall offset)) {
      return RexWindowBounds.create(node, null);
    }
    RexNode count = expressions.bind(offset.operand(0));
    if (!rows || Literals.constant(count, Integer.class).filter(number -> number >= 0).isEmpty()) {
      throw Nodes.error(
          node,
          ErrorCode.INVALID_QUERY,
          "PRECEDING and FOLLOWING take UNBOUNDED, or with ROWS a whole number.");
    }
    return node.getKind() == SqlKind.PRECEDING
        ? RexWindowBounds.preceding(count)
        : RexWindowBounds.following(count);
  }
}
