package dev.sluice.plan.pushdown;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.Totality;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Has a source add up its rows before they are joined to something elsewhere. A join repeats a
 * partial total as often as it would have repeated each row in it, so the totals still add up.
 *
 * <pre>{@code
 * Aggregate(c.region, SUM(o.amount), Join(o.customer = c.id, Remote(orders), customers))
 *   => Aggregate(c.region, SUM(p.total),
 *        Join(p.customer = c.id, Remote(SELECT customer, SUM(amount) ... GROUP BY customer), customers))
 * }</pre>
 */
final class PartialAggregate {
  /** It pays when the remote side has several rows for each row of the other. */
  private static final double LEAST_RATIO = 2;

  private static final ImmutableSet<SqlKind> ADDITIVE =
      Sets.immutableEnumSet(SqlKind.SUM, SqlKind.COUNT, SqlKind.MIN, SqlKind.MAX);

  private final Aggregate aggregate;
  private final Join join;
  private final RemoteQuery remote;
  private final boolean onLeft;
  private final int offset;

  /** The aggregate's input, in terms of the join's columns. */
  private final List<RexNode> values;

  private PartialAggregate(Aggregate aggregate, List<RexNode> values, Join join, boolean onLeft) {
    this.aggregate = aggregate;
    this.values = values;
    this.join = join;
    this.onLeft = onLeft;
    this.remote = (RemoteQuery) join.getInput(onLeft ? 0 : 1);
    this.offset = onLeft ? 0 : join.getLeft().getRowType().getFieldCount();
  }

  static Optional<RelNode> apply(Aggregate aggregate, RowEstimates estimates, boolean forced) {
    RelNode input = aggregate.getInput();
    List<RexNode> values = Rex.columns(input);
    while (input instanceof Project project && !project.containsOver()) {
      values = RelOptUtil.pushPastProject(values, project);
      input = project.getInput();
    }
    boolean additive =
        aggregate.getAggCallList().stream()
            .allMatch(
                call -> ADDITIVE.contains(call.getAggregation().getKind()) && !call.isDistinct());
    if (!(input instanceof Join join)
        || join.getJoinType() != JoinRelType.INNER
        || !Aggregate.isSimple(aggregate)
        || !additive
        || !values.stream().allMatch(RexUtil::isDeterministic)
        || !RexUtil.isDeterministic(join.getCondition())) {
      return Optional.empty();
    }
    for (int side = 0; side < 2; side++) {
      if (join.getInput(side) instanceof RemoteQuery query
          && (forced || query.rows() >= LEAST_RATIO * estimates.of(join.getInput(1 - side)))) {
        Optional<RelNode> split = new PartialAggregate(aggregate, values, join, side == 0).split();
        if (split.isPresent()) {
          return split;
        }
      }
    }
    return Optional.empty();
  }

  private Optional<RelNode> split() {
    ImmutableBitSet own =
        ImmutableBitSet.range(offset, offset + remote.getRowType().getFieldCount());
    List<RexNode> groupValues = aggregate.getGroupSet().asList().stream().map(values::get).toList();
    List<RexNode> operands =
        aggregate.getAggCallList().stream()
            .flatMap(call -> call.getArgList().stream())
            .map(values::get)
            .toList();
    ImmutableBitSet keys =
        RelOptUtil.InputFinder.bits(groupValues, join.getCondition()).intersect(own);
    // The source computes the operands for rows that the join would drop, too.
    if (keys.isEmpty()
        || !own.contains(RelOptUtil.InputFinder.bits(operands, null))
        || !operands.stream().allMatch(Totality::cannotFail)) {
      return Optional.empty();
    }
    return partial(keys).map(totals -> combine(totals, keys, groupValues));
  }

  /** The keys, then one partial total for each call. */
  private Optional<RemoteQuery> partial(ImmutableBitSet keys) {
    List<RexNode> columns =
        new ArrayList<>(
            keys.asList().stream().map(key -> Rex.column(remote, key - offset)).toList());
    List<List<Integer>> arguments = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      arguments.add(call.getArgList().isEmpty() ? List.of() : List.of(columns.size()));
      call.getArgList()
          .forEach(operand -> columns.add(RexUtil.shift(values.get(operand), -offset)));
    }
    RelNode rows = Plans.project(remote, columns);
    RelNode sent = rows instanceof Project project ? SendProject.apply(project) : rows;
    List<AggregateCall> calls =
        Streams.zip(
                aggregate.getAggCallList().stream(),
                arguments.stream(),
                (call, operands) ->
                    Plans.aggregateCall(call.getAggregation(), false, operands, false, sent))
            .toList();
    return SendAggregate.apply(
            LogicalAggregate.create(
                sent, List.of(), ImmutableBitSet.range(keys.cardinality()), null, calls))
        .filter(RemoteQuery.class::isInstance)
        .map(RemoteQuery.class::cast);
  }

  private RelNode combine(RemoteQuery totals, ImmutableBitSet keys, List<RexNode> groupValues) {
    int growth = totals.getRowType().getFieldCount() - remote.getRowType().getFieldCount();
    IntUnaryOperator position =
        column ->
            keys.get(column) ? offset + keys.indexOf(column) : onLeft ? column + growth : column;
    RelNode joined =
        Plans.join(
            onLeft ? totals : join.getLeft(),
            onLeft ? join.getRight() : totals,
            Rex.renumber(join.getCondition(), position),
            JoinRelType.INNER);
    int groups = groupValues.size();
    int callCount = aggregate.getAggCallList().size();
    List<RexNode> columns =
        new ArrayList<>(groupValues.stream().map(value -> Rex.renumber(value, position)).toList());
    IntStream.range(0, callCount)
        .forEach(i -> columns.add(Rex.column(joined, offset + keys.cardinality() + i)));
    RelNode rows = Plans.project(joined, columns);
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      SqlAggFunction function =
          call.getAggregation().getKind() == SqlKind.COUNT
              ? SqlStdOperatorTable.SUM
              : call.getAggregation();
      calls.add(
          Plans.aggregateCall(function, false, List.of(groups + calls.size()), groups == 0, rows));
    }
    RelNode sums =
        LogicalAggregate.create(rows, List.of(), ImmutableBitSet.range(groups), null, calls);
    List<RexNode> results = new ArrayList<>(Rex.columns(sums));
    for (int i = 0; i < callCount; i++) {
      if (aggregate.getAggCallList().get(i).getAggregation().getKind() == SqlKind.COUNT) {
        results.set(groups + i, Rex.coalesce(List.of(results.get(groups + i), Literals.of(0L))));
      }
    }
    return Plans.withRowType(sums, results, aggregate.getRowType());
  }
}
