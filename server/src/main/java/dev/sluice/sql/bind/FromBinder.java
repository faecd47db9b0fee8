package dev.sluice.sql.bind;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.Apply;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.ValueRows;
import dev.sluice.sql.ast.OpenRowset;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.OuterRow;
import dev.sluice.sql.expr.Rex;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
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
    return checked(node, () -> node instanceof SqlJoin join ? joins(join) : table(node));
  }

  private FromClause checked(SqlNode node, Supplier<FromClause> step) {
    Binding binding = environment.binding();
    return binding.descend(
        node,
        () -> {
          FromClause clause = step.get();
          binding.planLimits().check(clause.plan());
          return clause;
        });
  }

  private FromClause table(SqlNode node) {
    Optional<Target> target = environment.binding().targetAt(node);
    if (target.isPresent()) {
      return target.get().clause();
    }
    if (node instanceof SqlIdentifier name) {
      return new TableBinder(environment).bind(name);
    }
    if (node instanceof OpenRowset.Node call) {
      return new TableBinder(environment).bind(call.rowset());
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
    if (node instanceof SqlCall call && Pivots.isClause(call)) {
      return FromClause.of(new Pivots(call, bind(call.operand(0)), environment).bind(), List.of());
    }
    throw Nodes.unsupported(node, node.getKind() + " in FROM");
  }

  private FromClause aliased(SqlCall call) {
    FromClause source = bind(call.operand(0));
    List<String> names = Nodes.simpleNames(Util.skip(call.getOperandList()));
    return source.as(names.get(0), Util.skip(names));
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
      groups.add(checked(join.getRight(), () -> join(left, join)));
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
        right,
        singleRow(right.plan())
            .map(values -> widened(left.plan(), values, closure, right.plan()))
            .orElseGet(
                () ->
                    new Apply(left.plan(), right.plan(), closure.row(), closure.captured(), type)));
  }

  /** The values of a SELECT without FROM, or of one row of VALUES. */
  private static Optional<List<RexNode>> singleRow(RelNode plan) {
    if (plan instanceof ValueRows values && values.rows().size() == 1) {
      return Optional.of(values.rows().get(0));
    }
    return plan instanceof Project project
            && !project.containsOver()
            && RelOptUtil.InputFinder.bits(project.getProjects(), null).isEmpty()
            && singleRow(project.getInput()).isPresent()
        ? Optional.of(project.getProjects())
        : Optional.empty();
  }

  /**
   * Such an APPLY only names expressions. As a join, each would double the engine's planning time.
   */
  private static RelNode widened(
      RelNode left, List<RexNode> values, Closure closure, RelNode right) {
    RexShuttle overLeft =
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            return call.getOperator() instanceof OuterRow.Value value
                    && value.row().equals(closure.row())
                ? closure.captured().get(value.index())
                : super.visitCall(call);
          }
        };
    return Plans.project(
        left,
        Stream.concat(Rex.columns(left).stream(), overLeft.visitList(values).stream()).toList(),
        Stream.of(left, right)
            .flatMap(side -> side.getRowType().getFieldNames().stream())
            .toList());
  }

  private static boolean isLateral(SqlNode node) {
    return SqlUtil.stripAs(node).getKind() == SqlKind.LATERAL;
  }
}
