package dev.sluice.sql.bind;

import dev.sluice.error.ErrorCode;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Comparisons;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.Subquery;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;

/** Binds the queries inside an expression. They stay subqueries, for the engine to decorrelate. */
final class SubqueryBinder {
  private final Environment environment;
  private final Closure closure;

  SubqueryBinder(RowScope scope, Environment environment) {
    this.closure = new Closure(scope, environment.binding());
    this.environment = environment.inside(closure);
  }

  RexNode scalar(SqlNode query) {
    RelNode plan = oneColumn(query);
    Subquery subquery = new Subquery(Subquery.Form.SCALAR, SqlKind.EQUALS, plan, closure.row());
    return Rex.call(subquery, Rex.type(Rex.column(plan, 0)), true, closure.captured());
  }

  RexNode exists(SqlNode query) {
    RelNode plan = plan(query);
    return Rex.call(
        new Subquery(Subquery.Form.EXISTS, SqlKind.EQUALS, plan, closure.row()),
        DataType.BIT,
        false,
        closure.captured());
  }

  /** ALL holds when the opposite comparison holds for none. */
  RexNode quantified(RexNode value, SqlQuantifyOperator operator, SqlNode query) {
    return operator.getKind() == SqlKind.ALL
        ? Rex.not(any(value, operator.comparisonKind.negateNullSafe(), query))
        : any(value, operator.comparisonKind, query);
  }

  RexNode any(RexNode value, SqlKind comparison, SqlNode query) {
    RelNode plan = oneColumn(query);
    List<RexNode> sides =
        new Comparisons(environment.keys())
            .comparable(comparison, List.of(value, Rex.column(plan, 0)));
    List<RexNode> operands = new ArrayList<>(closure.captured());
    operands.add(sides.get(0));
    Subquery subquery =
        new Subquery(
            Subquery.Form.ANY, comparison, Plans.project(plan, sides.subList(1, 2)), closure.row());
    return Rex.call(subquery, DataType.BIT, true, operands);
  }

  private RelNode oneColumn(SqlNode query) {
    RelNode plan = plan(query);
    int width = plan.getRowType().getFieldCount();
    if (width != 1) {
      throw Nodes.error(
          query,
          ErrorCode.INVALID_QUERY,
          "This subquery selects %s columns, but only one is allowed outside EXISTS."
              .formatted(width));
    }
    return plan;
  }

  private RelNode plan(SqlNode query) {
    return QueryBinder.bind(
            query.getKind() == SqlKind.SCALAR_QUERY ? ((SqlCall) query).operand(0) : query,
            environment)
        .plan();
  }
}
