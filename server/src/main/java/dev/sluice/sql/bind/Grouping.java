package dev.sluice.sql.bind;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Keys;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * The grouping of one SELECT. Expressions are first bound over the ungrouped rows, with a
 * placeholder for each aggregate; {@link #above} then moves them on top of the groups.
 */
final class Grouping {
  private record Call(SqlAggFunction operator, boolean distinct, List<RexNode> operands) {}

  private final RelNode input;
  private final Keys keys;
  private final int inputWidth;
  private final List<RexNode> groupKeys = new ArrayList<>();
  private final Set<RexNode> grouped = new HashSet<>();
  private final List<ImmutableBitSet> sets = new ArrayList<>();
  private final Multiset<ImmutableBitSet> repeats = LinkedHashMultiset.create();
  private final List<Call> calls = new ArrayList<>();

  Grouping(RelNode input, Keys keys) {
    this.input = input;
    this.keys = keys;
    this.inputWidth = input.getRowType().getFieldCount();
  }

  /** Whether the query has GROUP BY or an aggregate. */
  boolean isUsed() {
    return !sets.isEmpty() || !calls.isEmpty();
  }

  void groupBy(List<List<RexNode>> groupingSets) {
    for (List<RexNode> set : groupingSets) {
      grouped.addAll(set);
      ImmutableBitSet columns =
          ImmutableBitSet.of(
              set.stream().map(value -> indexIn(groupKeys, keys.equality(value))).toList());
      if (sets.contains(columns)) {
        repeats.add(columns);
      } else {
        sets.add(columns);
      }
    }
    if (!repeats.isEmpty()) {
      groupKeys.forEach(this::rolledUpFlag);
    }
    groupingSets.stream().flatMap(List::stream).filter(this::needsSample).forEach(this::sample);
  }

  /** A placeholder for an aggregate: a reference beyond the input's columns. */
  RexNode aggregate(
      SqlAggFunction operator, boolean distinct, RelDataType type, List<RexNode> operands) {
    return new RexInputRef(
        inputWidth + indexIn(calls, new Call(operator, distinct, operands)), type);
  }

  /** GROUPING(value): 1 in the rows of a set that leaves the value out. */
  RexNode isRolledUp(RexNode value) {
    if (!grouped.contains(value)) {
      throw new SluiceException(
          ErrorCode.GROUPING, "The argument of GROUPING must be listed in GROUP BY.");
    }
    return Conversions.implicit(rolledUpFlag(keys.equality(value)), DataType.TINYINT);
  }

  private RexNode rolledUpFlag(RexNode key) {
    return aggregate(
        SqlStdOperatorTable.GROUPING,
        false,
        Rex.TYPES.create(DataType.BIGINT, false),
        List.of(key));
  }

  RelNode build() {
    List<RexNode> columns = new ArrayList<>(groupKeys);
    List<List<Integer>> arguments =
        calls.stream()
            .map(
                call -> call.operands().stream().map(operand -> indexIn(columns, operand)).toList())
            .toList();
    RelNode rows = columns.isEmpty() ? input : Plans.project(input, columns);
    List<ImmutableBitSet> ordered =
        sets.isEmpty() ? List.of(ImmutableBitSet.of()) : ImmutableBitSet.ORDERING.sortedCopy(sets);
    boolean mayBeEmpty = ordered.contains(ImmutableBitSet.of());
    List<AggregateCall> aggregates =
        Streams.zip(
                calls.stream(),
                arguments.stream(),
                (call, operands) ->
                    Plans.aggregateCall(
                        call.operator(), call.distinct(), operands, mayBeEmpty, rows))
            .toList();
    RelNode groups =
        LogicalAggregate.create(
            rows, List.of(), ImmutableBitSet.range(groupKeys.size()), ordered, aggregates);
    if (repeats.isEmpty()) {
      return groups;
    }
    List<RexNode> flags =
        groupKeys.stream().map(key -> above(rolledUpFlag(key), groups, RexNode::toString)).toList();
    return RepeatedSets.copy(groups, repeats, flags, keys);
  }

  /**
   * The expression over the result of {@link #build}.
   *
   * @param nameOf names an input column in the error for one that is not grouped
   */
  RexNode above(RexNode expression, RelNode groups, Function<RexNode, String> nameOf) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            return groupValue(call, groups)
                .orElseGet(() -> withNullability((RexCall) super.visitCall(call)));
          }

          @Override
          public RexNode visitInputRef(RexInputRef column) {
            if (column.getIndex() >= inputWidth) {
              return Rex.column(groups, groupKeys.size() + column.getIndex() - inputWidth);
            }
            return groupValue(column, groups).orElseThrow(() -> notGrouped(nameOf.apply(column)));
          }
        });
  }

  /** In a rolled-up row a key is NULL even if its column never is, and so is what uses it. */
  private RexNode withNullability(RexCall call) {
    return sets.size() > 1
        ? call.clone(Rex.TYPES.createTypeWithNullability(call.getType(), true), call.getOperands())
        : call;
  }

  private Optional<RexNode> groupValue(RexNode value, RelNode groups) {
    if (groupKeys.contains(value)) {
      return Optional.of(Rex.column(groups, groupKeys.indexOf(value)));
    }
    if (!grouped.contains(value)) {
      return Optional.empty();
    }
    RexNode sample = above(sample(value), groups, RexNode::toString);
    RexNode key = Rex.column(groups, groupKeys.indexOf(keys.equality(value)));
    return Optional.of(
        sets.size() == 1
            ? sample
            : Rex.caseOf(
                List.of(Rex.isNull(key)), List.of(Literals.nullOf(Rex.type(value)), sample)));
  }

  private boolean needsSample(RexNode value) {
    return !keys.equality(value).equals(value);
  }

  /** One of the values that share a key, such as 'A' and 'a', to show for the group. */
  private RexNode sample(RexNode value) {
    return aggregate(SqlStdOperatorTable.MIN, false, value.getType(), List.of(value));
  }

  private static <T> int indexIn(List<T> list, T element) {
    int index = list.indexOf(element);
    if (index >= 0) {
      return index;
    }
    list.add(element);
    return list.size() - 1;
  }

  private static SluiceException notGrouped(String column) {
    return new SluiceException(
        ErrorCode.GROUPING,
        "Column '%s' is neither in GROUP BY nor inside an aggregate. Add it to GROUP BY, or wrap it in MIN or MAX."
            .formatted(column));
  }
}
