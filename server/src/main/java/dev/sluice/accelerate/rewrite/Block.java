package dev.sluice.accelerate.rewrite;

import com.google.common.collect.Streams;
import dev.sluice.sql.algebra.Barrier;
import dev.sluice.sql.expr.Rex;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a plan in normal form: tables side by side, conditions and values over all their
 * columns, and perhaps a grouping on top. Any step that does not fit is a table to the block.
 *
 * @param values the block's columns, or the aggregate's input
 */
record Block(
    List<Leaf> leaves,
    List<RexNode> conditions,
    List<RexNode> values,
    @Nullable Aggregate aggregate) {

  /** Writing a value out at each use can double its size at each step. */
  private static final int LARGEST_VALUE = 2000;

  /**
   * One of the tables.
   *
   * @param offset of its first column among the block's
   * @param on the condition of its LEFT JOIN; null in an inner join
   */
  record Leaf(RelNode node, int offset, @Nullable RexNode on) {
    int width() {
      return node.getRowType().getFieldCount();
    }

    /** Without a security policy's filter, as a view would read it. */
    RelNode unfiltered() {
      return node instanceof Barrier barrier ? barrier.getInput().getInput(0) : node;
    }

    Leaf moved(int newOffset, UnaryOperator<RexNode> change) {
      return new Leaf(node, newOffset, on == null ? null : change.apply(on));
    }
  }

  static Block of(RelNode node) {
    if (node instanceof Aggregate aggregate) {
      Block rows = flatten(aggregate.getInput());
      return new Block(rows.leaves, rows.conditions, rows.values, aggregate);
    }
    return flatten(node);
  }

  int width() {
    return leaves.stream().mapToInt(Leaf::width).sum();
  }

  /** The aggregate's keys, or all values if there is none. */
  List<RexNode> keys() {
    return aggregate == null
        ? values
        : aggregate.getGroupSet().asList().stream().map(values::get).toList();
  }

  List<AggregateCall> calls() {
    return aggregate == null ? List.of() : aggregate.getAggCallList();
  }

  List<RexNode> operands(AggregateCall call) {
    return call.getArgList().stream().map(values::get).toList();
  }

  /** For each leaf, those of its columns that the block names. */
  List<ImmutableBitSet> columnsUsed() {
    List<RexNode> expressions = new ArrayList<>(keys());
    expressions.addAll(conditions);
    calls().forEach(call -> expressions.addAll(operands(call)));
    leaves.stream().flatMap(leaf -> Stream.ofNullable(leaf.on())).forEach(expressions::add);
    ImmutableBitSet used = RelOptUtil.InputFinder.bits(expressions, null);
    return leaves.stream()
        .map(
            leaf ->
                used.intersect(ImmutableBitSet.range(leaf.offset(), leaf.offset() + leaf.width()))
                    .shift(-leaf.offset()))
        .toList();
  }

  /** The columns' own names, for messages. */
  List<String> columnNames() {
    return leaves.stream()
        .flatMap(leaf -> leaf.node().getRowType().getFieldNames().stream())
        .toList();
  }

  /** The same block with the leaves at these indexes first, and the others after them. */
  Block leadingWith(List<Integer> first) {
    List<Leaf> ordered =
        IntStream.concat(
                first.stream().mapToInt(Integer::intValue), IntStream.range(0, leaves.size()))
            .distinct()
            .mapToObj(leaves::get)
            .toList();
    int[] places = new int[width()];
    int next = 0;
    for (Leaf leaf : ordered) {
      for (int column = 0; column < leaf.width(); column++) {
        places[leaf.offset() + column] = next++;
      }
    }
    UnaryOperator<RexNode> move = value -> Rex.renumber(value, column -> places[column]);
    return new Block(
        ordered.stream().map(leaf -> leaf.moved(places[leaf.offset()], move)).toList(),
        conditions.stream().map(move).toList(),
        values.stream().map(move).toList(),
        aggregate);
  }

  private static Block flatten(RelNode node) {
    Block flat = null;
    if (node instanceof Filter filter) {
      flat = flatten(filter.getInput()).filtered(filter.getCondition());
    } else if (node instanceof Project project && !project.containsOver()) {
      Block input = flatten(project.getInput());
      List<RexNode> values = project.getProjects().stream().map(input::writtenOut).toList();
      flat = new Block(input.leaves, input.conditions, values, null);
    } else if (node instanceof Join join && join.getJoinType() == JoinRelType.INNER) {
      flat = flatten(join.getLeft()).beside(flatten(join.getRight())).filtered(join.getCondition());
    } else if (node instanceof Join join && join.getJoinType() == JoinRelType.LEFT) {
      flat = flatten(join.getLeft()).leftJoined(join);
    }
    return flat != null && flat.mayBeRepeated() ? flat : whole(node);
  }

  private static Block whole(RelNode node) {
    return new Block(List.of(new Leaf(node, 0, null)), List.of(), Rex.columns(node), null);
  }

  private Block filtered(RexNode condition) {
    List<RexNode> all = new ArrayList<>(conditions);
    addConjuncts(writtenOut(condition), all);
    return new Block(leaves, all, values, null);
  }

  private static void addConjuncts(RexNode condition, List<RexNode> conjuncts) {
    if (condition.isA(SqlKind.AND)) {
      ((RexCall) condition).getOperands().forEach(each -> addConjuncts(each, conjuncts));
    } else if (!condition.isAlwaysTrue()) {
      conjuncts.add(condition);
    }
  }

  private Block beside(Block right) {
    int width = width();
    UnaryOperator<RexNode> shift = value -> Rex.renumber(value, column -> column + width);
    return new Block(
        Stream.concat(
                leaves.stream(),
                right.leaves.stream().map(leaf -> leaf.moved(width + leaf.offset(), shift)))
            .toList(),
        Stream.concat(conditions.stream(), right.conditions.stream().map(shift)).toList(),
        Stream.concat(values.stream(), right.values.stream().map(shift)).toList(),
        null);
  }

  private Block leftJoined(Join join) {
    Block both = beside(whole(join.getRight()));
    List<Leaf> all = new ArrayList<>(leaves);
    all.add(new Leaf(join.getRight(), width(), both.writtenOut(join.getCondition())));
    return new Block(all, both.conditions, both.values, null);
  }

  /** An expression over the block's values, as one over its tables' columns. */
  private RexNode writtenOut(RexNode expression) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef column) {
            return values.get(column.getIndex());
          }
        });
  }

  private boolean mayBeRepeated() {
    return Streams.concat(
            conditions.stream(),
            values.stream(),
            leaves.stream().flatMap(leaf -> Stream.ofNullable(leaf.on())))
        .allMatch(value -> value.nodeCount() <= LARGEST_VALUE);
  }
}
