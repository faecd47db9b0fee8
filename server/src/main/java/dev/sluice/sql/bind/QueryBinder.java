package dev.sluice.sql.bind;

import dev.sluice.error.ErrorCode;
import dev.sluice.sql.algebra.ValueRows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;

/** Binds any form of query, and hands a SELECT to {@link SelectBinder}. */
final class QueryBinder {
  private static final int MOST_COMMON_TABLES = 1000;

  private QueryBinder() {}

  static BoundQuery bind(SqlNode query, Environment environment) {
    return bind(query, Ordering.NONE, environment);
  }

  private static BoundQuery bind(SqlNode query, Ordering ordering, Environment environment) {
    Binding binding = environment.binding();
    return binding.descend(
        query,
        () -> {
          BoundQuery bound = dispatch(query, ordering, environment);
          binding.planLimits().check(bound.plan());
          return bound;
        });
  }

  private static BoundQuery dispatch(SqlNode query, Ordering ordering, Environment environment) {
    if (query instanceof SqlWith with) {
      return bind(with.body, ordering, define(with.withList, environment));
    }
    if (query instanceof SqlSelect select) {
      return new SelectBinder(select, ordering, environment).bind();
    }
    BoundQuery bound;
    if (query instanceof SqlOrderBy orderBy) {
      bound =
          bind(
              orderBy.query,
              new Ordering(orderBy.orderList, orderBy.offset, orderBy.fetch),
              environment);
    } else if (query.getKind() == SqlKind.VALUES) {
      bound = values((SqlCall) query, environment);
    } else if (query.isA(SqlKind.SET_QUERY)) {
      bound = SetOperations.bind((SqlCall) query, environment);
    } else {
      throw Nodes.unsupported(query, query.getKind() + " as a query");
    }
    return ordering.equals(Ordering.NONE)
        ? bound
        : SelectBinder.order(bound, ordering, environment);
  }

  static Environment define(SqlNodeList items, Environment outer) {
    if (items.size() > MOST_COMMON_TABLES) {
      throw Nodes.error(
          items.get(MOST_COMMON_TABLES),
          ErrorCode.LIMIT_EXCEEDED,
          "WITH may define %s CTEs. Store a step in a table.".formatted(MOST_COMMON_TABLES));
    }
    Environment environment = outer;
    Set<String> names = new HashSet<>();
    for (SqlNode node : items) {
      SqlWithItem item = (SqlWithItem) node;
      if (!names.add(Nodes.fold(item.name.getSimple()))) {
        throw Nodes.error(
            item.name,
            ErrorCode.INVALID_QUERY,
            "WITH defines '%s' twice. Rename one.".formatted(item.name.getSimple()));
      }
      environment = environment.with(item);
      CommonTables.check(environment.commonTable(item.name.getSimple()).orElseThrow());
    }
    return environment;
  }

  /** The expressions of a VALUES clause, as written. */
  static List<List<RexNode>> rows(SqlCall values, Environment environment) {
    ExpressionBinder expressions =
        ExpressionBinder.plain(RowScope.empty(environment), environment, "VALUES");
    List<List<RexNode>> rows = new ArrayList<>();
    for (SqlNode row : values.getOperandList()) {
      List<SqlNode> cells =
          row.getKind() == SqlKind.ROW ? ((SqlCall) row).getOperandList() : List.of(row);
      if (!rows.isEmpty() && cells.size() != rows.get(0).size()) {
        throw Nodes.error(
            row,
            ErrorCode.INVALID_QUERY,
            "This row of VALUES has %s values, but the first has %s."
                .formatted(cells.size(), rows.get(0).size()));
      }
      rows.add(cells.stream().map(expressions::bind).toList());
    }
    return rows;
  }

  private static BoundQuery values(SqlCall values, Environment environment) {
    List<List<RexNode>> rows = SetOperations.unifyColumns(rows(values, environment));
    return new BoundQuery(
        new ValueRows(environment.binding().cluster(), rows),
        Collections.nCopies(rows.get(0).size(), new BoundQuery.Output("", null)));
  }
}
