package dev.sluice.accelerate.rewrite;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.type.TSqlTypeFactory;
import dev.sluice.type.Column;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * The plan of what a view stores. For a grouped view that is its groups, before HAVING and the
 * select list, so an average is kept as its sum and its count.
 */
public record StoredRows(RelNode plan) {
  public static StoredRows of(RelNode viewQuery) {
    RelNode node = viewQuery;
    while (node instanceof Project || node instanceof Filter) {
      node = node.getInput(0);
    }
    // Grouping sets cannot be rolled up, so they are stored under their select list.
    RelNode plan =
        node instanceof Aggregate groups && Aggregate.isSimple(groups)
            ? withCounts(groups)
            : viewQuery;
    if (Block.of(plan).leaves().stream().anyMatch(leaf -> leaf.node() instanceof Sort)) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY,
          "A materialized view keeps no order. Move TOP and ORDER BY to the queries that read it.");
    }
    return new StoredRows(plan);
  }

  /** So that queries may count, and average whatever the view sums. */
  private static Aggregate withCounts(Aggregate groups) {
    Set<List<Integer>> uncounted = new LinkedHashSet<>(List.of(List.of()));
    operandsOf(groups, SqlKind.SUM).forEach(uncounted::add);
    operandsOf(groups, SqlKind.COUNT).forEach(uncounted::remove);
    List<AggregateCall> calls = new ArrayList<>(groups.getAggCallList());
    for (List<Integer> operands : uncounted) {
      calls.add(
          Plans.aggregateCall(
              SqlStdOperatorTable.COUNT,
              false,
              operands,
              groups.getGroupCount() == 0,
              groups.getInput()));
    }
    return LogicalAggregate.create(groups.getInput(), List.of(), groups.getGroupSet(), null, calls);
  }

  private static Stream<List<Integer>> operandsOf(Aggregate groups, SqlKind function) {
    return groups.getAggCallList().stream()
        .filter(call -> call.getAggregation().getKind() == function && !call.isDistinct())
        .map(AggregateCall::getArgList);
  }

  public List<Column> columns() {
    return plan.getRowType().getFieldList().stream()
        .map(
            field ->
                new Column(
                    field.getName(),
                    TSqlTypeFactory.dataType(field.getType()),
                    field.getType().isNullable()))
        .toList();
  }

  public boolean isGrouped() {
    return plan instanceof Aggregate;
  }

  /** Whether the rows for more of this table can be computed from the addition alone. */
  public boolean growsWith(String tableKey) {
    Block block = block();
    Predicate<RelNode> isTable =
        node -> node instanceof TableScan scan && NamedTable.keyOf(scan).equals(tableKey);
    return block.calls().stream().allMatch(Totals::addUp)
        && block.leaves().stream().anyMatch(leaf -> leaf.on() == null && isTable.test(leaf.node()))
        && Plans.mentions(plan, isTable) == 1;
  }

  /** The stored rows for two sets of base rows, from the stored rows for each. */
  public RelNode merge(List<RelNode> parts) {
    RelNode all = Plans.unionAll(parts);
    if (!(plan instanceof Aggregate groups)) {
      return all;
    }
    int keys = groups.getGroupCount();
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : groups.getAggCallList()) {
      calls.add(
          Plans.aggregateCall(
              Totals.combiner(call), false, List.of(keys + calls.size()), keys == 0, all));
    }
    return LogicalAggregate.create(all, List.of(), ImmutableBitSet.range(keys), null, calls);
  }

  Block block() {
    return Block.of(plan);
  }
}
