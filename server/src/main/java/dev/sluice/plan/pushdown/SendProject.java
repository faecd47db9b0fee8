package dev.sluice.plan.pushdown;

import dev.sluice.plan.remote.Unsendable;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * Sends a select list, or else fetches only the columns that it uses.
 *
 * <pre>{@code Project(a + 1, Remote(q))   =>   Remote(SELECT a + 1 FROM q)}</pre>
 */
final class SendProject {
  private SendProject() {}

  static RelNode apply(Project project) {
    if (!(project.getInput() instanceof RemoteQuery query)) {
      return project;
    }
    try {
      boolean computes = !project.getProjects().stream().allMatch(SendProject::isPlain);
      return query.with(
          (computes ? query.extensible() : query.select()).project(project.getProjects()),
          project.getRowType(),
          query.rows());
    } catch (Unsendable why) {
      List<Integer> used = RelOptUtil.InputFinder.bits(project.getProjects(), null).asList();
      RemoteQuery columns = pick(query, used.isEmpty() ? List.of(0) : used);
      List<RexNode> values =
          project.getProjects().stream().map(value -> Rex.renumber(value, used::indexOf)).toList();
      return Plans.withRowType(
          columns.notSent("the select list", why), values, project.getRowType());
    }
  }

  private static RemoteQuery pick(RemoteQuery query, List<Integer> columns) {
    List<RexNode> values = columns.stream().map(column -> Rex.column(query, column)).toList();
    return query.with(
        query.select().project(values), Plans.project(query, values).getRowType(), query.rows());
  }

  /** A column, or the 1 that stands in where only rows are counted. */
  private static boolean isPlain(RexNode value) {
    return value instanceof RexInputRef
        || value.equals(Literals.of(1))
        || (value instanceof RexCall call
            && Conversions.keepsValue(call)
            && isPlain(call.getOperands().get(0)));
  }
}
