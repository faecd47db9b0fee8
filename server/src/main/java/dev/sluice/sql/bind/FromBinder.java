package dev.sluice.sql.bind;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.Apply;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.ast.TableOperators;
import dev.sluice.sql.expr.Literals;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.util.Util;

/** Binds a FROM clause: tables, derived tables, joins and APPLY. */
final class FromBinder {
  private final Environment environment;

  FromBinder(Environment environment) {
    this.environment = environment;
  }

  FromClause bind(SqlNode node) {
    return environment
        .binding()
        .descend(node, () -> node instanceof SqlJoin join ? joins(join) : table(node));
  }

  private FromClause table(SqlNode node) {
    if (node instanceof SqlIdentifier name) {
      FromClause table = new TableBinder(environment).bind(name);
      return environment
          .binding()
          .targetAt(name)
          .map(target -> target.withRowId(table, environment))
          .orElse(table);
    }
    if (node.getKind() == SqlKind.AS) {
      return aliased((SqlCall) node);
    }
    if (node.getKind() == SqlKind.LATERAL) {
      return bind(((SqlCall) node).operand(0));
    }
    if (node.isA(SqlKind.QUERY)) {
      return FromClause.of(QueryBinder.bind(node, environment), List.of());
    }
    if (TableFunctions.isCall(node)) {
      return FromClause.of(TableFunctions.bind((SqlCall) node, environment), List.of());
    }
    boolean pivots = SqlUtil.isCallTo(node, TableOperators.PIVOT);
    if (pivots || SqlUtil.isCallTo(node, TableOperators.UNPIVOT)) {
      Pivots clause = new Pivots((SqlCall) node, bind(((SqlCall) node).operand(0)), environment);
      return FromClause.of(pivots ? clause.pivot() : clause.unpivot(), List.of());
    }
    throw Nodes.unsupported(node, node.getKind() + " in FROM");
  }

  private FromClause aliased(SqlCall call) {
    FromClause source = bind(call.operand(0));
    List<String> names = Nodes.simpleNames(Util.skip(call.getOperandList()));
    BoundQuery query =
        new BoundQuery(
            source.plan(),
            source.tables().stream().flatMap(table -> table.columns().stream()).toList());
    return FromClause.of(
        names.size() > 1 ? query.renamed(Util.skip(names), names.get(0)) : query,
        names.subList(0, 1));
  }

  /** The parser chains commas and joins from the left, but in T-SQL a comma binds more loosely. */
  private FromClause joins(SqlJoin last) {
    Deque<SqlJoin> chain = new ArrayDeque<>();
    for (SqlNode node = last; node instanceof SqlJoin join; node = join.getLeft()) {
      chain.addFirst(join);
    }
    List<FromClause> groups = new ArrayList<>(List.of(bind(chain.getFirst().getLeft())));
    for (SqlJoin join : chain) {
      if (isLateral(join.getRight()) && join.getJoinType() == JoinType.COMMA) {
        groups = new ArrayList<>(List.of(product(groups)));
      } else if (join.getJoinType() == JoinType.COMMA) {
        groups.add(bind(join.getRight()));
        continue;
      }
      FromClause left = groups.remove(groups.size() - 1);
      groups.add(environment.binding().descend(join.getRight(), () -> join(left, join)));
    }
    return product(groups);
  }

  private static FromClause product(List<FromClause> groups) {
    return groups.stream()
        .reduce(
            (left, right) ->
                left.join(
                    right,
                    Plans.join(left.plan(), right.plan(), Literals.of(true), JoinRelType.INNER)))
        .orElseThrow();
  }

  private FromClause join(FromClause left, SqlJoin join) {
    if (join.isNatural() || join.getConditionType() == JoinConditionType.USING) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "NATURAL and USING joins are not supported. Write the condition with ON.");
    }
    JoinRelType type =
        switch (join.getJoinType()) {
          case INNER, CROSS, COMMA -> JoinRelType.INNER;
          case LEFT -> JoinRelType.LEFT;
          case RIGHT -> JoinRelType.RIGHT;
          case FULL -> JoinRelType.FULL;
          default -> throw Nodes.unsupported(join, join.getJoinType() + " JOIN");
        };
    if (isLateral(join.getRight())) {
      return apply(left, join, type);
    }
    FromClause right = bind(join.getRight());
    FromClause pairs =
        left.join(
            right, Plans.join(left.plan(), right.plan(), Literals.of(true), JoinRelType.INNER));
    SqlNode on = join.getCondition();
    if (on == null && join.getJoinType() != JoinType.CROSS) {
      throw new SluiceException(ErrorCode.SYNTAX, "This JOIN needs an ON condition.");
    }
    RexNode condition =
        on == null
            ? Literals.of(true)
            : ExpressionBinder.plain(new RowScope(pairs, environment), environment, "ON")
                .condition(on);
    return new FromClause(Plans.join(left.plan(), right.plan(), condition, type), pairs.tables());
  }

  private FromClause apply(FromClause left, SqlJoin join, JoinRelType type) {
    SqlNode on = join.getCondition();
    if (type.generatesNullsOnLeft()
        || (on != null
            && !(on instanceof SqlLiteral truth && Boolean.TRUE.equals(truth.getValue())))) {
      throw Nodes.unsupported(join.getRight(), "LATERAL with a condition or a RIGHT or FULL join");
    }
    Closure closure = new Closure(new RowScope(left, environment), environment.binding());
    FromClause right = new FromBinder(environment.inside(closure)).bind(join.getRight());
    return left.join(
        right, new Apply(left.plan(), right.plan(), closure.row(), closure.captured(), type));
  }

  private static boolean isLateral(SqlNode node) {
    return SqlUtil.stripAs(node).getKind() == SqlKind.LATERAL;
  }
}
