package dev.sluice.plan.remote;

import dev.sluice.sql.expr.OuterRow;
import dev.sluice.sql.expr.Subquery;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Util;

/**
 * Writes the queries inside a filter, in the shapes that Trino decorrelates: any that stands alone,
 * and EXISTS or a lone total whose WHERE clause uses the outer row.
 *
 * @param leaves gives the SELECT of a step that the same source already computes
 */
record Subqueries(Function<RelNode, Optional<RemoteSelect>> leaves) {
  /** A condition, unless the subquery is scalar. */
  String sql(RexCall call, Translator outer) {
    Subquery subquery = (Subquery) call.getOperator();
    List<RexNode> operands = call.getOperands();
    RelNode query = subquery.query();
    Optional<RemoteSelect> alone = leaves.apply(query);
    return switch (subquery.form()) {
      case EXISTS -> {
        while (query instanceof Project project) {
          query = project.getInput();
        }
        yield "(EXISTS (" + rows(query, captured(call, outer)).sql() + "))";
      }
      case SCALAR ->
          "("
              + alone.orElseGet(() -> total(subquery.query(), captured(call, outer))).keySql()
              + ")";
      case ANY -> {
        if (subquery.comparison() != SqlKind.EQUALS) {
          throw unsendable();
        }
        yield "(%s IN (%s))"
            .formatted(
                outer.key(outer.select(Util.last(operands))),
                alone.orElseThrow(Subqueries::unsendable).keySql());
      }
    };
  }

  private static Function<OuterRow.Value, Term> captured(RexCall call, Translator outer) {
    OuterRow row = ((Subquery) call.getOperator()).outerRow();
    return value -> {
      if (!value.row().equals(row)) {
        throw unsendable();
      }
      return outer.select(call.getOperands().get(value.index()));
    };
  }

  private RemoteSelect total(RelNode step, Function<OuterRow.Value, Term> outerRow) {
    if (step instanceof Project project) {
      return total(project.getInput(), outerRow).project(project.getProjects());
    }
    if (step instanceof Aggregate aggregate
        && aggregate.getGroupCount() == 0
        && Aggregate.isSimple(aggregate)) {
      return rows(aggregate.getInput(), outerRow).aggregate(List.of(), aggregate.getAggCallList());
    }
    throw unsendable();
  }

  private RemoteSelect rows(RelNode step, Function<OuterRow.Value, Term> outerRow) {
    if (step instanceof Project project) {
      return rows(project.getInput(), outerRow).project(project.getProjects());
    }
    if (step instanceof Filter filter) {
      RemoteSelect rows = rows(filter.getInput(), outerRow);
      for (RexNode condition : RelOptUtil.conjunctions(filter.getCondition())) {
        rows = rows.filterByOuterRow(condition, outerRow);
      }
      return rows;
    }
    // Under a new alias, since the query around it may read the same step.
    return leaves.apply(step).orElseThrow(Subqueries::unsendable).nested();
  }

  static Unsendable unsendable() {
    return new Unsendable("this subquery runs in the gateway");
  }
}
