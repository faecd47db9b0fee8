package dev.sluice.sql.bind;

import dev.sluice.catalog.LocalTable;
import dev.sluice.error.ErrorCode;
import dev.sluice.sql.ast.Modification;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.parse.TSqlParser;
import dev.sluice.type.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;

/** Works out the values that a statement stores in a table's columns. */
final class ColumnValues {
  private final LocalTable table;
  private final Environment environment;
  private final Map<Column, RexNode> defaults = new HashMap<>();

  ColumnValues(LocalTable table, Environment environment) {
    this.table = table;
    this.environment = environment;
  }

  /** Binds an expression or the word DEFAULT. */
  RexNode bind(SqlNode value, Column column, ExpressionBinder expressions) {
    if (value.getKind() != SqlKind.DEFAULT) {
      return expressions.bind(value);
    }
    if (table.rules().isIdentity(column)) {
      throw Nodes.error(
          value,
          ErrorCode.INVALID_QUERY,
          "DEFAULT cannot stand for an IDENTITY value. Leave the column out.");
    }
    return defaultOf(column);
  }

  RexNode defaultOf(Column column) {
    return defaults.computeIfAbsent(
        column,
        unused ->
            table
                .rules()
                .defaultOf(column)
                .map(
                    text ->
                        ExpressionBinder.plain(RowScope.empty(environment), environment, "DEFAULT")
                            .bind(parse(text)))
                .orElseGet(Literals::untypedNull));
  }

  /** The value, converted and failing where it does not fit. */
  RexNode stored(RexNode value, Column column) {
    return Conversions.assign(value, column, table.name());
  }

  /** The values of a SET clause, by the place of their column. */
  Map<Integer, RexNode> assigned(
      List<Modification.Assignment> assignments,
      ToIntFunction<SqlIdentifier> places,
      ExpressionBinder expressions) {
    Map<Integer, RexNode> values = new TreeMap<>();
    for (Modification.Assignment assignment : assignments) {
      SqlIdentifier name = assignment.column();
      int index = places.applyAsInt(name);
      Column column = table.columns().get(index);
      if (table.rules().isIdentity(column)) {
        throw Nodes.error(
            name,
            ErrorCode.INVALID_QUERY,
            "The IDENTITY column '%s' cannot be updated.".formatted(column.name()));
      }
      RexNode value =
          environment
              .binding()
              .descend(
                  assignment.value(),
                  () -> stored(bind(assignment.value(), column, expressions), column));
      if (values.put(index, value) != null) {
        throw Nodes.error(
            name,
            ErrorCode.INVALID_QUERY,
            "The column '%s' is set twice.".formatted(column.name()));
      }
    }
    return values;
  }

  /** The stored text of a DEFAULT. */
  private static SqlNode parse(String expression) {
    return ((SqlSelect) TSqlParser.parseQuery("SELECT (" + expression + ")"))
        .getSelectList()
        .get(0);
  }
}
