package dev.sluice.sql.algebra;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.sluice.sql.expr.Comparisons;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Like;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Operation;
import dev.sluice.sql.expr.OuterRow;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.Subquery;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlPostfixOperator;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The expressions of one plan step, written for people. */
public final class ExpressionText {
  private final List<String> columns;
  private final Map<OuterRow, List<String>> outerRows;
  private final List<Subquery> subqueries = new ArrayList<>();

  private final boolean typesDecimals;

  public ExpressionText(List<String> columns, Map<OuterRow, List<String>> outerRows) {
    this(columns, outerRows, false);
  }

  private ExpressionText(
      List<String> columns, Map<OuterRow, List<String>> outerRows, boolean typesDecimals) {
    this.columns = columns;
    this.outerRows = outerRows;
    this.typesDecimals = typesDecimals;
  }

  /** Text that is meant to be bound again, so a decimal constant keeps the type it was given. */
  public static ExpressionText forBinding(List<String> columns) {
    return new ExpressionText(columns, new HashMap<>(), true);
  }

  /** One expression over a plan's columns. */
  public static String of(RexNode node, RelNode input) {
    return new ExpressionText(input.getRowType().getFieldNames(), new HashMap<>()).of(node);
  }

  /** Those met so far, which the caller lists under the step. */
  public List<Subquery> subqueries() {
    return subqueries;
  }

  public String columns(List<Integer> indexes) {
    return indexes.stream().map(columns::get).collect(joining(", "));
  }

  public String of(RexNode node) {
    if (node instanceof RexInputRef column) {
      return columns.get(column.getIndex());
    }
    if (node instanceof RexLiteral literal) {
      Object value = Literals.value(literal);
      return typesDecimals && value instanceof BigDecimal && !Literals.of(value).equals(literal)
          ? "CAST(" + literal(value) + " AS " + Rex.type(literal) + ")"
          : literal(value);
    }
    RexCall call = (RexCall) node;
    SqlOperator operator = call.getOperator();
    List<String> operands = call.getOperands().stream().map(this::of).toList();
    if (operator instanceof OuterRow.Value value) {
      List<String> captured = outerRows.get(value.row());
      return "outer." + (captured == null ? "value" : captured.get(value.index()));
    }
    if (operator instanceof Subquery subquery) {
      return subquery(subquery, operands);
    }
    if (Conversions.keepsValue(call)) {
      return operands.get(0);
    }
    if (operator.equals(Conversions.CONVERT)) {
      return "CAST(" + operands.get(0) + " AS " + Rex.type(call) + ")";
    }
    if (operator.equals(Comparisons.IN)) {
      return operands.get(0) + " IN (" + String.join(", ", Util.skip(operands)) + ")";
    }
    if (call.isA(SqlKind.CASE)) {
      return Lists.partition(operands, 2).stream()
          .map(pair -> (pair.size() == 2 ? "WHEN " : "ELSE ") + String.join(" THEN ", pair))
          .collect(joining(" ", "CASE ", " END"));
    }
    if (operator instanceof SqlPostfixOperator) {
      return operands.get(0) + " " + operator.getName();
    }
    if (operator instanceof SqlBinaryOperator
        || Operation.of(call).isPresent()
        || operator.equals(Like.STANDARD)) {
      return "(" + String.join(" " + operator.getName() + " ", operands) + ")";
    }
    return operator.getName()
        + "("
        + String.join(", ", operands)
        + ")"
        + (call instanceof RexOver ? " OVER (...)" : "");
  }

  public String of(AggregateCall call, List<RexNode> operands) {
    return call.getAggregation().getName()
        + (call.isDistinct() ? "(DISTINCT " : "(")
        + (operands.isEmpty() ? "*" : operands.stream().map(this::of).collect(joining(", ")))
        + ")";
  }

  private String subquery(Subquery subquery, List<String> operands) {
    subqueries.add(subquery);
    outerRows.put(subquery.outerRow(), operands);
    String name = "(subquery " + subquery.outerRow().id() + ")";
    return switch (subquery.form()) {
      case SCALAR -> name;
      case EXISTS -> "EXISTS " + name;
      case ANY -> Util.last(operands) + " " + subquery.comparison().sql + " ANY " + name;
    };
  }

  public static String literal(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return "0x" + HexFormat.of().withUpperCase().formatHex(bytes);
    }
    if (value == null || value instanceof Number || value instanceof Boolean) {
      return String.valueOf(value).toUpperCase(Locale.ROOT);
    }
    return "'" + value.toString().replace("'", "''") + "'";
  }
}
