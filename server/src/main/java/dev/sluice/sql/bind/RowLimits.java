package dev.sluice.sql.bind;

import dev.sluice.error.ErrorCode;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.ast.TopSelect;
import dev.sluice.sql.expr.Arithmetic;
import dev.sluice.sql.expr.Comparisons;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Operation;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.function.WindowFunctions;
import dev.sluice.type.DataType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Applies ORDER BY with TOP, or with OFFSET and FETCH. It may add columns on the right. */
final class RowLimits {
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
    if (top == null) {
      return Plans.sort(
          rows, collation, optionalCount(ordering.offset()), optionalCount(ordering.fetch()));
    }
    if (ordering.offset() != null || ordering.fetch() != null) {
      throw Nodes.error(
          top.count(),
          ErrorCode.INVALID_QUERY,
          "TOP cannot stand beside OFFSET, FETCH or LIMIT. Use one of them.");
    }
    if (top.percent() || top.withTies()) {
      return Plans.sort(ranked(rows, order, top), collation, null, null);
    }
    return Plans.sort(rows, collation, null, count(top.count()));
  }

  /** Keeps the rows whose number, or with ties whose rank, is within the count. */
  private RelNode ranked(RelNode rows, Map<Integer, SortKey> order, TopSelect.Top clause) {
    if (clause.withTies() && order.isEmpty()) {
      throw Nodes.error(
          clause.count(), ErrorCode.INVALID_QUERY, "TOP ... WITH TIES needs an ORDER BY.");
    }
    List<RexFieldCollation> keys =
        order.entrySet().stream()
            .map(entry -> entry.getValue().onValue(Rex.column(rows, entry.getKey())))
            .toList();
    List<RexNode> columns = new ArrayList<>(Rex.columns(rows));
    columns.add(
        Windows.overAllRows(
            clause.withTies() ? WindowFunctions.RANK : WindowFunctions.ROW_NUMBER, keys));
    if (clause.percent()) {
      columns.add(Windows.overAllRows(SqlStdOperatorTable.COUNT, List.of()));
    }
    RelNode numbered = Plans.project(rows, columns);
    RexNode before =
        Arithmetic.apply(
            Operation.SUBTRACT,
            Rex.column(numbered, rows.getRowType().getFieldCount()),
            Literals.of(1));
    RexNode wanted =
        clause.percent()
            ? Arithmetic.apply(
                Operation.MULTIPLY,
                Rex.column(numbered, columns.size() - 1),
                Literals.of(share(clause.count())))
            : Literals.of(count(clause.count()));
    return Plans.filter(
        numbered, new Comparisons(environment.keys()).compare(SqlKind.LESS_THAN, before, wanted));
  }

  private BigDecimal share(SqlNode node) {
    BigDecimal percent = constant(node, DataType.decimal(15, 12));
    if (percent.compareTo(BigDecimal.valueOf(100)) > 0) {
      throw Nodes.error(
          node, ErrorCode.INVALID_ARGUMENT, "A percentage must lie between 0 and 100.");
    }
    return percent.movePointLeft(2);
  }

  private @Nullable Long optionalCount(@Nullable SqlNode node) {
    return node == null ? null : count(node);
  }

  private long count(SqlNode node) {
    return constant(node, DataType.BIGINT).longValueExact();
  }

  private BigDecimal constant(SqlNode node, DataType type) {
    RexNode value =
        ExpressionBinder.plain(RowScope.empty(environment), environment, "a row count").bind(node);
    RexNode converted = Conversions.implicit(value, type);
    if (Rex.isUntyped(value) && value instanceof RexCall) {
      return BigDecimal.ZERO; // A parameter, while the statement is only described.
    }
    return Literals.exactNumber(converted)
        .filter(number -> number.signum() >= 0)
        .orElseThrow(
            () ->
                Nodes.error(
                    node,
                    ErrorCode.INVALID_ARGUMENT,
                    "A row count must be a whole number from 0 up, as a constant or a parameter."));
  }
}
