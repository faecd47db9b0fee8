package dev.sluice.sql.parse.support;

import dev.sluice.sql.ast.TSqlOperators;
import dev.sluice.sql.ast.TypeNode;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds the inner nodes of a tree. */
public final class Calls {
  private Calls() {}

  /** Joins terms with an associative operator, in order, so that a long chain stays shallow. */
  public static SqlNode balanced(SqlOperator operator, List<SqlNode> terms) {
    if (terms.size() == 1) {
      return terms.get(0);
    }
    int middle = (terms.size() + 1) / 2;
    SqlNode left = balanced(operator, terms.subList(0, middle));
    SqlNode right = balanced(operator, terms.subList(middle, terms.size()));
    return operator.createCall(left.getParserPosition(), left, right);
  }

  /** A sign before a number becomes part of the literal, as in Calcite's own parser. */
  public static SqlNode prefix(SqlOperator operator, SqlParserPos pos, SqlNode operand) {
    if (operand instanceof SqlNumericLiteral number && operator.kind == SqlKind.MINUS_PREFIX) {
      return SqlLiteral.createNegative(number, pos.plus(number.getParserPosition()));
    }
    if (operand instanceof SqlNumericLiteral && operator.kind == SqlKind.PLUS_PREFIX) {
      return operand;
    }
    return operator.createCall(pos, operand);
  }

  /** What parentheses hold, as a value: a query, one expression or a ROW. */
  public static SqlNode unwrap(SqlNode queryOrList) {
    if (queryOrList instanceof SqlNodeList list) {
      return list.size() == 1
          ? list.get(0)
          : SqlStdOperatorTable.ROW.createCall(list.getParserPosition(), list.getList());
    }
    return queryOrList;
  }

  /**
   * A CASE whose WHENs are conditions. They share the node of a simple CASE's value, because
   * Calcite's copy of a subquery would lose its TOP.
   */
  public static SqlNode searchedCase(
      SqlParserPos pos,
      @Nullable SqlNode value,
      List<SqlNode> whens,
      List<SqlNode> thens,
      @Nullable SqlNode otherwise) {
    SqlNodeList conditions = new SqlNodeList(pos);
    for (SqlNode when : whens) {
      conditions.add(
          value == null
              ? when
              : SqlStdOperatorTable.EQUALS.createCall(when.getParserPosition(), value, when));
    }
    SqlNode last = otherwise == null ? SqlLiteral.createNull(pos) : otherwise;
    return new SqlCase(pos, null, conditions, new SqlNodeList(thens, pos), last);
  }

  public static boolean isNamed(SqlIdentifier name, String word) {
    return name.isSimple() && name.getSimple().equalsIgnoreCase(word);
  }

  public static SqlNode cast(SqlParserPos pos, SqlNode value, DataType type) {
    return TSqlOperators.CAST.createCall(pos, value, new TypeNode(type, pos));
  }

  public static SqlCall function(String name, SqlParserPos pos, SqlNode... operands) {
    return function(new SqlIdentifier(name, pos), null, List.of(operands), pos);
  }

  /** A plain name is put in upper case. A qualified one keeps its dots, so it is no built-in. */
  public static SqlCall function(
      SqlIdentifier name,
      @Nullable SqlLiteral quantifier,
      List<SqlNode> operands,
      SqlParserPos end) {
    String written = String.join(".", name.names);
    String text = name.isSimple() ? written.toUpperCase(Locale.ROOT) : written;
    SqlOperator function =
        new SqlUnresolvedFunction(
            new SqlIdentifier(text, name.getParserPosition()),
            null,
            null,
            null,
            null,
            SqlFunctionCategory.USER_DEFINED_FUNCTION);
    boolean distinct = quantifier != null && quantifier.getValue() == SqlSelectKeyword.DISTINCT;
    return function.createCall(
        distinct ? quantifier : null,
        name.getParserPosition().plus(end),
        operands.toArray(new SqlNode[0]));
  }

  public static SqlNode alias(SqlNode node, SqlIdentifier alias, List<SqlNode> columns) {
    List<SqlNode> operands = new ArrayList<>(List.of(node, alias));
    operands.addAll(columns);
    return SqlStdOperatorTable.AS.createCall(alias.getParserPosition(), operands);
  }

  public static SqlNode join(
      SqlParserPos pos, SqlNode left, JoinType type, SqlNode right, @Nullable SqlNode condition) {
    JoinConditionType form = condition == null ? JoinConditionType.NONE : JoinConditionType.ON;
    SqlLiteral natural = SqlLiteral.createBoolean(false, pos);
    return new SqlJoin(pos, left, natural, type.symbol(pos), right, form.symbol(pos), condition);
  }
}
