package dev.sluice.sql.bind;

import dev.sluice.error.ErrorCode;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.ValueRows;
import dev.sluice.sql.ast.TopSelect;
import dev.sluice.sql.expr.Arithmetic;
import dev.sluice.sql.expr.Comparisons;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Operation;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.function.WindowFunctions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Applies ORDER BY with TOP, or with OFFSET and FETCH. It may add columns on the right. */
final class RowLimits {
  private record Page(
      @Nullable RexNode offset, @Nullable RexNode fetch, boolean percent, boolean withTies) {
    /** Whether a sort can apply it. */
    boolean isPlain() {
      return !percent && !withTies && !(offset instanceof RexCall) && !(fetch instanceof RexCall);
    }
  }

  private final TopSelect.@Nullable Top top;
  private final Ordering ordering;
  private final Environment environment;

  RowLimits(TopSelect.@Nullable Top top, Ordering ordering, Environment environment) {
    this.top = top;
    this.ordering = ordering;
    this.environment = environment;
  }

  RelNode sortAndLimit(RelNode input, List<SortKey> keys, List<Integer> keyColumns) {
    List<RexNode> columns = new ArrayList<>(Rex.columns(input));
    Map<Integer, SortKey> order = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      RexNode key = environment.keys().order(columns.get(keyColumns.get(i)));
      if (!columns.contains(key)) {
        columns.add(key);
      }
      order.putIfAbsent(columns.indexOf(key), keys.get(i));
    }
    RelNode rows = Plans.project(input, columns);
    List<RelFieldCollation> collation =
        order.entrySet().stream().map(entry -> entry.getValue().onColumn(entry.getKey())).toList();
    Page page = page(!order.isEmpty());
    return page.isPlain()
        ? Plans.sort(rows, collation, constant(page.offset()), constant(page.fetch()))
        : Plans.sort(ranked(rows, order, page), collation, null, null);
  }

  private Page page(boolean ordered) {
    RowCounts counts = new RowCounts(environment);
    SqlNode offset = ordering.offset();
    SqlNode fetch = ordering.fetch();
    if (top == null) {
      return new Page(
          offset == null ? null : counts.count(offset),
          fetch == null ? null : counts.count(fetch),
          false,
          false);
    }
    if (offset != null || fetch != null) {
      throw Nodes.error(
          top.count(),
          ErrorCode.INVALID_QUERY,
          "TOP cannot stand beside OFFSET, FETCH or LIMIT. Use one of them.");
    }
    if (top.withTies() && !ordered) {
      throw Nodes.error(
          top.count(), ErrorCode.INVALID_QUERY, "TOP ... WITH TIES needs an ORDER BY.");
    }
    RexNode count = top.percent() ? counts.percentage(top.count()) : counts.count(top.count());
    return new Page(null, count, top.percent(), top.withTies());
  }

  /** Keeps the rows whose number, or with ties whose rank, is within the page. */
  private RelNode ranked(RelNode rows, Map<Integer, SortKey> order, Page page) {
    List<RexFieldCollation> keys =
        order.entrySet().stream()
            .map(entry -> entry.getValue().onValue(Rex.column(rows, entry.getKey())))
            .toList();
    List<RexNode> columns = new ArrayList<>(Rex.columns(rows));
    int rank = columns.size();
    columns.add(
        Windows.overAllRows(
            page.withTies() ? WindowFunctions.RANK : WindowFunctions.ROW_NUMBER, keys));
    if (page.percent()) {
      columns.add(Windows.overAllRows(SqlStdOperatorTable.COUNT, List.of()));
    }
    // In a row of their own, the counts are evaluated once.
    RelNode counts =
        Plans.project(
            ValueRows.oneRow(rows.getCluster()),
            List.of(
                Objects.requireNonNullElse(page.offset(), Literals.of(0L)),
                Objects.requireNonNullElse(page.fetch(), Literals.of(Long.MAX_VALUE))),
            List.of("offset", "fetch"));
    RelNode numbered =
        Plans.join(Plans.project(rows, columns), counts, Literals.of(true), JoinRelType.INNER);
    RexNode place =
        Arithmetic.apply(
            Operation.SUBTRACT, Rex.column(numbered, rank), Rex.column(numbered, columns.size()));
    RexNode before = Arithmetic.apply(Operation.SUBTRACT, place, Literals.of(1));
    RexNode wanted = Rex.column(numbered, columns.size() + 1);
    Comparisons comparisons = new Comparisons(environment.keys());
    RexNode withinCount =
        page.percent()
            ? comparisons.compare(
                SqlKind.LESS_THAN,
                Arithmetic.apply(Operation.MULTIPLY, before, Literals.of(100)),
                Arithmetic.apply(Operation.MULTIPLY, Rex.column(numbered, rank + 1), wanted))
            : comparisons.compare(SqlKind.LESS_THAN, before, wanted);
    return Plans.filter(
        numbered,
        Rex.and(
            List.of(
                comparisons.compare(SqlKind.GREATER_THAN, place, Literals.of(0)), withinCount)));
  }

  private static @Nullable Long constant(@Nullable RexNode count) {
    return count == null ? null : Plans.count(count);
  }
}
