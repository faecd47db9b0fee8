package dev.sluice.plan.pushdown;

import dev.sluice.sql.algebra.Barrier;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Drops the columns that nothing above uses, so that they are neither fetched nor in the way. */
final class ColumnPruning {
  private ColumnPruning() {}

  static RelNode apply(RelNode plan) {
    return prune(plan, all(plan));
  }

  /**
   * A plan with just the needed columns, in their order; or with one constant, if none is needed.
   */
  private static RelNode prune(RelNode node, ImmutableBitSet needed) {
    if (node instanceof Project project) {
      List<RexNode> values = needed.asList().stream().map(project.getProjects()::get).toList();
      ImmutableBitSet used = RelOptUtil.InputFinder.bits(values, null);
      List<String> names =
          needed.asList().stream().map(project.getRowType().getFieldNames()::get).toList();
      return select(
          prune(project.getInput(), used),
          values.stream().map(value -> Rex.renumber(value, used::indexOf)).toList(),
          names);
    }
    if (node instanceof Filter filter) {
      ImmutableBitSet used = needed.union(RelOptUtil.InputFinder.bits(filter.getCondition()));
      return keep(
          Plans.filter(
              prune(filter.getInput(), used), Rex.renumber(filter.getCondition(), used::indexOf)),
          needed,
          used::indexOf);
    }
    if (node instanceof Join join) {
      return join(join, needed);
    }
    if (node instanceof Sort sort) {
      ImmutableBitSet used = needed.union(ImmutableBitSet.of(sort.getCollation().getKeys()));
      List<RelFieldCollation> order =
          sort.getCollation().getFieldCollations().stream()
              .map(key -> key.withFieldIndex(used.indexOf(key.getFieldIndex())))
              .toList();
      RelNode sorted =
          LogicalSort.create(
              prune(sort.getInput(), used), RelCollations.of(order), sort.offset, sort.fetch);
      return keep(sorted, needed, used::indexOf);
    }
    if (node instanceof Union || node instanceof Barrier) {
      return node.copy(
          node.getTraitSet(),
          node.getInputs().stream().map(input -> prune(input, needed)).toList());
    }
    if (node instanceof Aggregate aggregate
        && aggregate.getGroupCount() == 0
        && aggregate.getAggCallList().stream().allMatch(call -> call.getArgList().isEmpty())) {
      return keep(
          node.copy(node.getTraitSet(), List.of(prune(aggregate.getInput(), ImmutableBitSet.of()))),
          needed,
          column -> column);
    }
    // Other steps use all of their input: the binder gave an aggregate just its own columns.
    RelNode whole =
        node.getInputs().isEmpty()
            ? node
            : node.copy(
                node.getTraitSet(), node.getInputs().stream().map(ColumnPruning::apply).toList());
    return keep(whole, needed, column -> column);
  }

  private static RelNode join(Join join, ImmutableBitSet needed) {
    int leftWidth = join.getLeft().getRowType().getFieldCount();
    ImmutableBitSet used = needed.union(RelOptUtil.InputFinder.bits(join.getCondition()));
    ImmutableBitSet fromLeft = used.intersect(ImmutableBitSet.range(leftWidth));
    ImmutableBitSet fromRight = used.except(fromLeft).shift(-leftWidth);
    RelNode left = prune(join.getLeft(), fromLeft);
    IntUnaryOperator position =
        column ->
            column < leftWidth
                ? fromLeft.indexOf(column)
                : left.getRowType().getFieldCount() + fromRight.indexOf(column - leftWidth);
    RelNode joined =
        Plans.join(
            left,
            prune(join.getRight(), fromRight),
            Rex.renumber(join.getCondition(), position),
            join.getJoinType());
    return keep(joined, needed, position);
  }

  private static RelNode keep(RelNode node, ImmutableBitSet needed, IntUnaryOperator position) {
    return select(
        node,
        needed.asList().stream()
            .map(column -> Rex.column(node, position.applyAsInt(column)))
            .toList(),
        List.of());
  }

  /** Joins two projections where the lower one only picks columns. */
  private static RelNode select(RelNode input, List<RexNode> values, List<String> names) {
    List<RexNode> selected = values.isEmpty() ? List.of(Literals.of(1)) : values;
    if (input instanceof Project below
        && below.getProjects().stream().allMatch(value -> !(value instanceof RexCall))) {
      return select(below.getInput(), RelOptUtil.pushPastProject(selected, below), names);
    }
    return RexUtil.isIdentity(selected, input.getRowType())
            && names.equals(input.getRowType().getFieldNames())
        ? input
        : Plans.project(input, selected, names);
  }

  private static ImmutableBitSet all(RelNode node) {
    return ImmutableBitSet.range(node.getRowType().getFieldCount());
  }
}
