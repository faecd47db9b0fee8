package dev.sluice.sql.parse;

import dev.sluice.sql.ast.TopSelect;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;

/** Prints a tree as {@code operator(operand operand)}, so that a test can state its shape. */
final class Trees {
  private Trees() {}

  static SqlNode expression(String sql) {
    return ((SqlSelect) TSqlParser.parseQuery("SELECT " + sql)).getSelectList().get(0);
  }

  static String shape(SqlNode node) {
    if (node instanceof SqlIdentifier identifier) {
      return String.join(".", identifier.names) + (identifier.isStar() ? "*" : "");
    } else if (node instanceof SqlCharStringLiteral text) {
      return "'" + text.getValueAs(String.class) + "'";
    } else if (node instanceof SqlDynamicParam parameter) {
      return "?" + parameter.getIndex();
    } else if (node instanceof SqlNodeList list) {
      return "[" + shapes(list) + "]";
    } else if (node instanceof SqlJoin join) {
      String on = join.getCondition() == null ? "" : " " + shape(join.getCondition());
      return join.getJoinType() + "(" + shapes(List.of(join.getLeft(), join.getRight())) + on + ")";
    } else if (node instanceof SqlWindow window) {
      return "WINDOW(" + shapes(window.getOperandList().subList(0, 7)) + ")";
    } else if (node instanceof SqlCall call) {
      String quantifier = call.getFunctionQuantifier() == null ? "" : "DISTINCT ";
      String top = call instanceof TopSelect select ? top(select.top()) : "";
      return call.getOperator().getName()
          + "("
          + quantifier
          + top
          + shapes(call.getOperandList())
          + ")";
    }
    return node.toString();
  }

  private static String top(TopSelect.Top top) {
    return "TOP "
        + shape(top.count())
        + (top.percent() ? "%" : "")
        + (top.withTies() ? " TIES " : " ");
  }

  private static String shapes(List<SqlNode> nodes) {
    return nodes.stream()
        .filter(node -> node != null && !(node instanceof SqlNodeList list && list.isEmpty()))
        .map(Trees::shape)
        .collect(Collectors.joining(" "));
  }
}
