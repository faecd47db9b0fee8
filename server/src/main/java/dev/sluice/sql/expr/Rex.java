package dev.sluice.sql.expr;

import dev.sluice.sql.type.TSqlTypeFactory;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;

/** Builds and inspects expressions whose operands already have the right types. */
public final class Rex {
  public static final TSqlTypeFactory TYPES = TSqlTypeFactory.INSTANCE;
  public static final RexBuilder BUILDER = Literals.BUILDER;

  private Rex() {}

  public static DataType type(RexNode node) {
    return TSqlTypeFactory.dataType(node.getType());
  }

  public static TypeKind kind(RexNode node) {
    return type(node).kind();
  }

  /** A bare NULL or an unbound parameter, which takes the type of what it meets. */
  public static boolean isUntyped(RexNode node) {
    return node.getType().getSqlTypeName() == SqlTypeName.NULL;
  }

  /** Whether the node calls this operator. */
  public static boolean isCall(RexNode node, SqlOperator operator) {
    return node instanceof RexCall call && call.getOperator().equals(operator);
  }

  /** A call that gives NULL only when an operand is NULL. */
  public static RexNode call(SqlOperator operator, DataType type, RexNode... operands) {
    return call(operator, type, List.of(operands));
  }

  public static RexNode call(SqlOperator operator, DataType type, List<RexNode> operands) {
    return call(operator, type, anyNullable(operands), operands);
  }

  public static RexNode call(
      SqlOperator operator, DataType type, boolean nullable, List<RexNode> operands) {
    return BUILDER.makeCall(TYPES.create(type, nullable), operator, operands);
  }

  public static RexNode and(List<RexNode> conditions) {
    return connect(SqlStdOperatorTable.AND, conditions, true);
  }

  public static RexNode or(List<RexNode> conditions) {
    return connect(SqlStdOperatorTable.OR, conditions, false);
  }

  public static RexNode not(RexNode condition) {
    return call(SqlStdOperatorTable.NOT, DataType.BIT, condition);
  }

  public static RexNode isNull(RexNode value) {
    return call(SqlStdOperatorTable.IS_NULL, DataType.BIT, false, List.of(value));
  }

  public static RexNode isNotNull(RexNode value) {
    return call(SqlStdOperatorTable.IS_NOT_NULL, DataType.BIT, false, List.of(value));
  }

  /** CASE, with one more result than conditions. All results are of one type. */
  public static RexNode caseOf(List<RexNode> conditions, List<RexNode> results) {
    List<RexNode> operands = new ArrayList<>();
    for (int i = 0; i < conditions.size(); i++) {
      operands.add(conditions.get(i));
      operands.add(results.get(i));
    }
    operands.add(results.get(conditions.size()));
    return call(SqlStdOperatorTable.CASE, type(results.get(0)), anyNullable(results), operands);
  }

  /** The first that is not NULL, of values of one type. */
  public static RexNode coalesce(List<RexNode> values) {
    boolean nullable = values.stream().allMatch(value -> value.getType().isNullable());
    return call(SqlStdOperatorTable.COALESCE, type(values.get(0)), nullable, values);
  }

  /** The expression over columns that have moved. */
  public static RexNode renumber(RexNode expression, IntUnaryOperator newIndex) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef column) {
            return new RexInputRef(newIndex.applyAsInt(column.getIndex()), column.getType());
          }
        });
  }

  /** References to all columns of a plan. */
  public static List<RexNode> columns(RelNode input) {
    return List.copyOf(BUILDER.identityProjects(input.getRowType()));
  }

  public static RexNode column(RelNode input, int index) {
    return RexInputRef.of(index, input.getRowType());
  }

  private static RexNode connect(SqlOperator operator, List<RexNode> conditions, boolean empty) {
    List<RexNode> flat =
        RexUtil.flatten(conditions, operator).stream().map(RexNode.class::cast).toList();
    if (flat.size() <= 1) {
      return flat.isEmpty() ? Literals.of(empty) : flat.get(0);
    }
    return call(operator, DataType.BIT, flat);
  }

  private static boolean anyNullable(List<RexNode> nodes) {
    return nodes.stream().anyMatch(node -> node.getType().isNullable());
  }

  /** Whether the expression holds a subquery, or a value of the query around its own. */
  public static boolean involvesSubquery(RexNode node) {
    return node instanceof RexCall call
        && (call.getOperator() instanceof Subquery
            || call.getOperator() instanceof OuterRow.Value
            || call.getOperands().stream().anyMatch(Rex::involvesSubquery));
  }
}
