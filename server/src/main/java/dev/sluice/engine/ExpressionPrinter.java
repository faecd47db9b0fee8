package dev.sluice.engine;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Comparisons;
import dev.sluice.sql.expr.EngineSql;
import dev.sluice.sql.expr.Like;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.OuterRow;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.sql.expr.Subquery;
import dev.sluice.sql.function.AggregateOperator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.util.Util;

/** Prints the expressions of one plan step. Each comes out closed, and of its declared type. */
final class ExpressionPrinter {

  /** A longer operand is not repeated, or nested calls would grow exponentially. */
  private static final int LONGEST_REPEATED = 200;

  private static final int ALTERNATIVES_IN_GROUP = 50;

  private final PlanPrinter plan;
  private final List<String> columns;

  ExpressionPrinter(PlanPrinter plan, List<String> columns) {
    this.plan = plan;
    this.columns = columns;
  }

  static String sortKey(
      String sql, RelFieldCollation.Direction direction, RelFieldCollation.NullDirection nulls) {
    return sql + (direction.isDescending() ? " DESC" : "") + " NULLS " + nulls;
  }

  /** Whether the expression is one of the input's columns, as far as the engine is concerned. */
  static boolean isColumn(RexNode node) {
    return node instanceof RexInputRef
        || (node instanceof RexCall call
            && changesNothing(call)
            && isColumn(call.getOperands().get(0)));
  }

  private static boolean changesNothing(RexCall call) {
    return call.getOperator() instanceof ScalarOperator scalar
        && scalar.template(call).equals("$0")
        && EngineSql.type(Rex.type(call))
            .equals(EngineSql.type(Rex.type(call.getOperands().get(0))));
  }

  List<String> all(List<RexNode> nodes) {
    return nodes.stream().map(this::of).toList();
  }

  String of(RexNode node) {
    if (node instanceof RexInputRef column) {
      return columns.get(column.getIndex());
    }
    if (node instanceof RexLiteral literal) {
      return EngineSql.literal(Literals.value(literal), Rex.type(literal));
    }
    RexCall call = (RexCall) node;
    SqlOperator operator = call.getOperator();
    List<String> operands = all(call.getOperands());
    if (call instanceof RexOver over) {
      return EngineSql.cast(window(over, operands), Rex.type(call));
    }
    if (changesNothing(call)) {
      return operands.get(0);
    }
    if (operator instanceof ScalarOperator scalar) {
      String sql = fill(scalar.template(call), call.getOperands(), operands);
      // The engine recognises a condition only without a cast around it.
      return operator.equals(Comparisons.IN) || operator.equals(Like.STANDARD)
          ? "(" + sql + ")"
          : EngineSql.cast(sql, Rex.type(call));
    }
    if (operator instanceof OuterRow.Value value) {
      return plan.outerValue(value);
    }
    if (operator instanceof Subquery subquery) {
      return subquery(subquery, operands);
    }
    return call.isA(SqlKind.OR) && operands.size() > 2 * ALTERNATIVES_IN_GROUP
        ? longDisjunction(call, operands)
        : standard(operator, operands);
  }

  /**
   * The engine compares all alternatives with each other, to find what they share. So they are put
   * in groups that it cannot see into, and what they share is told.
   */
  private String longDisjunction(RexCall or, List<String> operands) {
    if (or.getOperands().stream().noneMatch(operand -> operand.isA(SqlKind.AND))) {
      return standard(or.getOperator(), operands);
    }
    Set<RexNode> shared = new LinkedHashSet<>(RelOptUtil.conjunctions(or.getOperands().get(0)));
    or.getOperands()
        .forEach(operand -> shared.retainAll(Set.copyOf(RelOptUtil.conjunctions(operand))));
    String groups =
        Lists.partition(operands, ALTERNATIVES_IN_GROUP).stream()
            .map(group -> "CAST(CAST((" + String.join(" OR ", group) + ") AS TINYINT) AS BOOLEAN)")
            .collect(joining(" OR ", "(", ")"));
    return Stream.concat(
            shared.stream().filter(RexUtil::isDeterministic).map(this::of), Stream.of(groups))
        .collect(joining(" AND ", "(", ")"));
  }

  private static String standard(SqlOperator operator, List<String> operands) {
    return switch (operator.getKind()) {
      case AND,
          OR,
          EQUALS,
          NOT_EQUALS,
          LESS_THAN,
          LESS_THAN_OR_EQUAL,
          GREATER_THAN,
          GREATER_THAN_OR_EQUAL,
          IS_DISTINCT_FROM,
          IS_NOT_DISTINCT_FROM ->
          "(" + String.join(" " + operator.getName() + " ", operands) + ")";
      case NOT -> "(NOT " + operands.get(0) + ")";
      case IS_NULL, IS_NOT_NULL -> "(" + operands.get(0) + " " + operator.getName() + ")";
      case COALESCE -> "coalesce(" + String.join(", ", operands) + ")";
      case CASE ->
          Lists.partition(operands, 2).stream()
              .map(
                  pair ->
                      pair.size() == 2
                          ? "WHEN " + pair.get(0) + " THEN " + pair.get(1)
                          : "ELSE " + pair.get(0))
              .collect(joining(" ", "(CASE ", " END)"));
      default -> throw new IllegalArgumentException("No engine SQL for " + operator);
    };
  }

  private String subquery(Subquery subquery, List<String> operands) {
    String query = plan.subquery(subquery, operands);
    return switch (subquery.form()) {
      case SCALAR -> query;
      case EXISTS -> "(EXISTS " + query + ")";
      case ANY ->
          "("
              + Util.last(operands)
              + " "
              + Comparisons.operator(subquery.comparison()).getName()
              + " ANY "
              + query
              + ")";
    };
  }

  private String window(RexOver over, List<String> operands) {
    RexWindow window = over.getWindow();
    StringBuilder sql =
        new StringBuilder(
            AggregateOperator.engineSql(over.getOperator(), over.isDistinct(), operands));
    if (over.ignoreNulls()) {
      // The engine has these words inside the parentheses.
      sql.insert(sql.length() - 1, " IGNORE NULLS");
    }
    sql.append(" OVER (");
    if (!window.partitionKeys.isEmpty()) {
      sql.append("PARTITION BY ").append(String.join(", ", all(window.partitionKeys)));
    }
    if (!window.orderKeys.isEmpty()) {
      sql.append(
              window.orderKeys.stream()
                  .map(key -> sortKey(of(key.left), key.getDirection(), key.getNullDirection()))
                  .collect(joining(", ", " ORDER BY ", "")))
          .append(window.isRows() ? " ROWS" : " RANGE")
          .append(
              " BETWEEN "
                  + bound(window.getLowerBound())
                  + " AND "
                  + bound(window.getUpperBound()));
    }
    return sql.append(")").toString();
  }

  private static String bound(RexWindowBound bound) {
    if (bound.isCurrentRow()) {
      return "CURRENT ROW";
    }
    RexNode offset = bound.getOffset();
    return (offset == null ? "UNBOUNDED" : Long.toString(Plans.count(offset)))
        + (bound.isPreceding() ? " PRECEDING" : " FOLLOWING");
  }

  /** Puts operands into a template, through a lambda where one must not be written twice. */
  private String fill(String template, List<RexNode> nodes, List<String> operands) {
    Multiset<Integer> uses = ScalarOperator.uses(template);
    boolean repeatsCostly =
        uses.elementSet().stream()
            .anyMatch(
                i ->
                    uses.count(i) > 1
                        && (operands.get(i).length() > LONGEST_REPEATED
                            || !RexUtil.isDeterministic(nodes.get(i))));
    if (!repeatsCostly) {
      return ScalarOperator.substitute(template, operands);
    }
    List<String> parameters = operands.stream().map(operand -> plan.newName("x")).toList();
    return "invoke(lambda "
        + String.join(", ", parameters)
        + ": "
        + ScalarOperator.substitute(template, parameters)
        + ", "
        + String.join(", ", operands)
        + ")";
  }
}
