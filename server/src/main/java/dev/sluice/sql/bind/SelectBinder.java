package dev.sluice.sql.bind;

import com.google.common.collect.Lists;
import dev.sluice.error.ErrorCode;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.ValueRows;
import dev.sluice.sql.ast.TopSelect;
import dev.sluice.sql.expr.Literals;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;

/** Binds one SELECT: FROM, WHERE, grouping, the select list, DISTINCT, ORDER BY and TOP. */
final class SelectBinder {
  static final int MOST_COLUMNS = 4096;

  /** A value of the select list, or a hidden one that only ORDER BY needs. */
  private record Item(SqlNode source, RexNode value, BoundQuery.Output output) {}

  private final SqlSelect select;
  private final Ordering ordering;
  private final Environment environment;

  SelectBinder(SqlSelect select, Ordering ordering, Environment environment) {
    this.select = select;
    this.ordering = ordering;
    this.environment = environment;
  }

  /** Orders the result of a set operation, as {@code SELECT * FROM (query) ORDER BY} would. */
  static BoundQuery order(BoundQuery query, Ordering ordering, Environment environment) {
    SqlParserPos nowhere = SqlParserPos.ZERO;
    SqlSelect all =
        new SqlSelect(
            nowhere,
            null,
            SqlNodeList.of(SqlIdentifier.star(nowhere)),
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null);
    return new SelectBinder(all, ordering, environment).bind(FromClause.of(query, List.of()));
  }

  BoundQuery bind() {
    SqlNode from = select.getFrom();
    return bind(
        from == null
            ? new FromClause(ValueRows.oneRow(environment.binding().cluster()), List.of())
            : new FromBinder(environment).bind(from));
  }

  private BoundQuery bind(FromClause from) {
    RowScope scope = new RowScope(from, environment, new NamedWindows(select.getWindowList()));
    SqlNode where = select.getWhere();
    RelNode rows =
        where == null
            ? from.plan()
            : Plans.filter(
                from.plan(), ExpressionBinder.plain(scope, environment, "WHERE").condition(where));

    Grouping grouping = new Grouping(rows, environment.keys());
    if (select.getGroup() != null) {
      ExpressionBinder keys = ExpressionBinder.plain(scope, environment, "GROUP BY");
      grouping.groupBy(
          new GroupingSets(key -> keys.bind(groupedExpression(key))).expand(select.getGroup()));
    }
    ExpressionBinder expressions = ExpressionBinder.selecting(scope, environment, grouping);
    List<Item> items = selectList(scope, expressions);
    int visible = items.size();
    List<SortKey> sortKeys = ordering.keys().stream().map(SortKey::of).toList();
    List<Integer> sortColumns =
        sortKeys.stream()
            .map(key -> sortColumn(key.expression(), items, visible, expressions))
            .toList();

    RelNode plan = groupAndProject(rows, scope, grouping, items);
    if (select.isDistinct()) {
      plan = SetOperations.distinct(plan, environment.keys());
    }
    TopSelect.Top top = select instanceof TopSelect withTop ? withTop.top() : null;
    plan = new RowLimits(top, ordering, environment).sortAndLimit(plan, sortKeys, sortColumns);
    return new BoundQuery(
        Plans.keep(plan, visible), items.stream().limit(visible).map(Item::output).toList());
  }

  private RelNode groupAndProject(
      RelNode rows, RowScope scope, Grouping grouping, List<Item> items) {
    SqlNode having = select.getHaving();
    List<String> names = items.stream().map(item -> item.output().name()).toList();
    if (having == null && !grouping.isUsed()) {
      return Plans.project(rows, items.stream().map(Item::value).toList(), names);
    }
    RexNode condition =
        having == null
            ? Literals.of(true)
            : ExpressionBinder.having(scope, environment, grouping).condition(having);
    RelNode groups = grouping.build();
    BiFunction<SqlNode, RexNode, RexNode> above =
        (source, value) ->
            environment
                .binding()
                .descend(
                    source,
                    () ->
                        grouping.above(
                            value, groups, column -> scope.describe(column).orElseThrow().name()));
    RelNode kept = having == null ? groups : Plans.filter(groups, above.apply(having, condition));
    return Plans.project(
        kept, items.stream().map(item -> above.apply(item.source(), item.value())).toList(), names);
  }

  private List<Item> selectList(RowScope scope, ExpressionBinder expressions) {
    List<Item> items = new ArrayList<>();
    for (SqlNode node : select.getSelectList()) {
      if (node instanceof SqlIdentifier star && star.isStar()) {
        for (RexNode column :
            environment.binding().descend(star, () -> scope.expand(Util.skipLast(star.names)))) {
          items.add(new Item(star, column, scope.describe(column).orElseThrow()));
        }
      } else {
        RexNode value = expressions.bind(SqlUtil.stripAs(node));
        BoundQuery.Origin origin =
            scope.describe(value).map(BoundQuery.Output::origin).orElse(null);
        items.add(new Item(node, value, new BoundQuery.Output(nameOf(node), origin)));
      }
      if (items.size() > MOST_COLUMNS) {
        throw Nodes.error(
            node,
            ErrorCode.LIMIT_EXCEEDED,
            "A select list may have %s columns. Select fewer.".formatted(MOST_COLUMNS));
      }
    }
    return items;
  }

  private static String nameOf(SqlNode item) {
    SqlNode name = item.getKind() == SqlKind.AS ? ((SqlCall) item).operand(1) : item;
    return name instanceof SqlIdentifier identifier ? Util.last(identifier.names) : "";
  }

  /** BI tools group by position, which T-SQL refuses and so cannot mean otherwise. */
  private SqlNode groupedExpression(SqlNode key) {
    OptionalInt position = position(key, select.getSelectList().size());
    if (position.isPresent()
        && select.getSelectList().stream()
            .anyMatch(item -> item instanceof SqlIdentifier name && name.isStar())) {
      throw Nodes.unsupported(key, "GROUP BY a position beside SELECT *");
    }
    return position.isPresent()
        ? SqlUtil.stripAs(select.getSelectList().get(position.getAsInt()))
        : key;
  }

  /** Finds the item that a key means, by position, name or expression, or adds a hidden one. */
  private int sortColumn(SqlNode key, List<Item> items, int visible, ExpressionBinder expressions) {
    OptionalInt position = position(key, visible);
    if (position.isPresent()) {
      return position.getAsInt();
    }
    if (key instanceof SqlIdentifier name && name.isSimple()) {
      List<Item> named =
          items.stream()
              .limit(visible)
              .filter(item -> item.output().name().equalsIgnoreCase(name.getSimple()))
              .toList();
      if (named.stream().map(Item::value).distinct().count() > 1) {
        throw Nodes.error(
            key,
            ErrorCode.AMBIGUOUS_COLUMN,
            "Several selected columns are called '%s'. Order by position, or rename one."
                .formatted(name.getSimple()));
      }
      if (!named.isEmpty()) {
        return items.indexOf(named.get(0));
      }
    }
    RexNode value = expressions.bind(key);
    int index =
        RexUtil.isDeterministic(value) ? Lists.transform(items, Item::value).indexOf(value) : -1;
    if (index >= 0) {
      return index;
    }
    if (select.isDistinct()) {
      throw Nodes.error(
          key,
          ErrorCode.INVALID_QUERY,
          "With SELECT DISTINCT, what ORDER BY names must be in the select list.");
    }
    items.add(new Item(key, value, new BoundQuery.Output("", null)));
    return items.size() - 1;
  }

  private static OptionalInt position(SqlNode key, int count) {
    if (!(key instanceof SqlNumericLiteral number && number.isInteger())) {
      return OptionalInt.empty();
    }
    BigDecimal position = number.getValueAs(BigDecimal.class);
    if (position.signum() <= 0 || position.compareTo(BigDecimal.valueOf(count)) > 0) {
      throw Nodes.error(
          key,
          ErrorCode.INVALID_QUERY,
          "There is no column at position %s: the select list has %s.".formatted(position, count));
    }
    return OptionalInt.of(position.intValue() - 1);
  }
}
