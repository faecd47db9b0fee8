package dev.sluice.sql.algebra;

import dev.sluice.sql.expr.OuterRow;
import dev.sluice.sql.expr.Rex;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.validate.SqlValidatorUtil;

/** CROSS APPLY or OUTER APPLY: runs the right side for each row of the left. */
public final class Apply extends BiRel {
  private final OuterRow outerRow;
  private final List<RexNode> captured;
  private final JoinRelType joinType;

  /**
   * Joins the sides.
   *
   * @param captured the values of {@code outerRow}, computed from the left side
   * @param joinType INNER or LEFT
   */
  public Apply(
      RelNode left,
      RelNode right,
      OuterRow outerRow,
      List<RexNode> captured,
      JoinRelType joinType) {
    super(left.getCluster(), left.getTraitSet(), left, right);
    this.outerRow = outerRow;
    this.captured = captured;
    this.joinType = joinType;
  }

  public OuterRow outerRow() {
    return outerRow;
  }

  public List<RexNode> captured() {
    return captured;
  }

  public JoinRelType joinType() {
    return joinType;
  }

  @Override
  protected RelDataType deriveRowType() {
    return SqlValidatorUtil.deriveJoinRowType(
        left.getRowType(), right.getRowType(), joinType, Rex.TYPES, null, List.of());
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Apply(inputs.get(0), inputs.get(1), outerRow, captured, joinType);
  }

  @Override
  public RelNode accept(RexShuttle shuttle) {
    List<RexNode> changed = shuttle.visitList(captured);
    return changed.equals(captured) ? this : new Apply(left, right, outerRow, changed, joinType);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer)
        .item("row", outerRow.id())
        .item("captured", captured)
        .item("joinType", joinType);
  }
}
