package dev.sluice.accelerate.rewrite;

import com.google.common.collect.Streams;
import dev.sluice.sql.algebra.Barrier;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * How a view answers a block. Expressions are over the stored columns, and then the other leaves'.
 *
 * <pre>{@code
 * Aggregate(c.region, SUM(s.amount), Join(s.customer = c.id, sales, customers))
 *   => Aggregate(c.region, SUM(v.total), Join(v.customer = c.id, v, customers))
 * where v is Aggregate(customer, day, SUM(amount) AS total, sales)
 * }</pre>
 *
 * @param values the result's columns, or the keys of the regrouping
 */
record Match(
    List<Guard> guards,
    List<Block.Leaf> others,
    List<RexNode> conditions,
    List<RexNode> values,
    @Nullable Regrouping regrouping) {

  /** A security policy's barrier, and its condition on the stored columns. */
  record Guard(Barrier barrier, RexNode condition) {}

  /** The query's aggregate, with what each of its calls is now computed from. */
  record Regrouping(Aggregate original, List<Total> totals) {}

  /**
   * One call.
   *
   * @param combines whether the operand is a stored total, rather than the call's own
   */
  record Total(AggregateCall call, List<RexNode> operands, boolean combines) {}

  /** The plan that stands in for a node. The function is applied to each other leaf. */
  RelNode plan(RelNode stored, UnaryOperator<RelNode> otherLeaf, RelDataType rowType) {
    Joined joined = new Joined(guarded(stored));
    // Outer joins come last, since their conditions may name any table.
    others.stream().filter(leaf -> leaf.on() == null).forEach(leaf -> joined.add(leaf, otherLeaf));
    others.stream().filter(leaf -> leaf.on() != null).forEach(leaf -> joined.add(leaf, otherLeaf));
    RelNode rows = Plans.filter(joined.rows, joined.placed(Rex.and(conditions)));
    List<RexNode> columns = new ArrayList<>(values.stream().map(joined::placed).toList());
    if (regrouping == null) {
      return Plans.withRowType(rows, columns, rowType);
    }
    ImmutableBitSet keys = regrouping.original().getGroupSet();
    List<List<Integer>> arguments = new ArrayList<>();
    for (Total total : regrouping.totals()) {
      int first = columns.size();
      total.operands().forEach(operand -> columns.add(joined.placed(operand)));
      arguments.add(
          total.call().getAggregation().getKind() == SqlKind.GROUPING
              ? total.call().getArgList().stream().map(keys::indexOf).toList()
              : IntStream.range(first, columns.size()).boxed().toList());
    }
    RelNode input = columns.isEmpty() ? rows : Plans.project(rows, columns);
    return regroup(regrouping, input, arguments, rowType);
  }

  private RelNode guarded(RelNode stored) {
    if (guards.isEmpty()) {
      return stored;
    }
    RexNode condition =
        new Joined(stored).placed(Rex.and(guards.stream().map(Guard::condition).toList()));
    return guards.get(0).barrier().over(Plans.filter(stored, condition));
  }

  private static RelNode regroup(
      Regrouping regrouping, RelNode input, List<List<Integer>> arguments, RelDataType rowType) {
    ImmutableBitSet keys = regrouping.original().getGroupSet();
    List<ImmutableBitSet> sets =
        regrouping.original().getGroupSets().stream()
            .map(set -> ImmutableBitSet.of(set.asList().stream().map(keys::indexOf).toList()))
            .toList();
    List<AggregateCall> calls =
        Streams.zip(
                regrouping.totals().stream(),
                arguments.stream(),
                (total, operands) ->
                    Plans.aggregateCall(
                        total.combines()
                            ? Totals.combiner(total.call())
                            : total.call().getAggregation(),
                        !total.combines() && total.call().isDistinct(),
                        operands,
                        sets.contains(ImmutableBitSet.of()),
                        input))
            .toList();
    RelNode groups =
        LogicalAggregate.create(
            input, List.of(), ImmutableBitSet.range(keys.cardinality()), sets, calls);
    List<RexNode> results = new ArrayList<>(Rex.columns(groups));
    int column = keys.cardinality();
    for (Total total : regrouping.totals()) {
      results.set(column, Totals.finish(total.call(), results.get(column)));
      column++;
    }
    return Plans.withRowType(groups, results, rowType);
  }

  /** The view joined to the other leaves so far, and where their columns went. */
  private static final class Joined {
    private final Map<Integer, Integer> places = new HashMap<>();
    private RelNode rows;

    Joined(RelNode stored) {
      rows = stored;
    }

    void add(Block.Leaf leaf, UnaryOperator<RelNode> change) {
      int start = rows.getRowType().getFieldCount();
      IntStream.range(0, leaf.width()).forEach(i -> places.put(leaf.offset() + i, start + i));
      RelNode left = rows;
      RelNode right = change.apply(leaf.node());
      rows = Plans.join(left, right, Literals.of(true), JoinRelType.INNER);
      RexNode on = leaf.on();
      if (on != null) {
        rows = Plans.join(left, right, placed(on), JoinRelType.LEFT);
      }
    }

    RexNode placed(RexNode expression) {
      return expression.accept(
          new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
              return Rex.column(rows, places.getOrDefault(column.getIndex(), column.getIndex()));
            }
          });
    }
  }
}
