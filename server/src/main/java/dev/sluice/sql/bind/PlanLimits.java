package dev.sluice.sql.bind;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.Apply;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Subquery;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;

/**
 * Refuses a plan that the engine would take too long to optimize, or would overflow its stack on.
 * It measures plans and not text, so views and CTEs count as if they were written out.
 */
final class PlanLimits {
  private static final int MOST_STEPS = 1000;
  private static final int MOST_SUBQUERY_LEVELS = 32;
  private static final int MOST_JOINED_TABLES = 256;
  private static final int MOST_APPLIES = 200;

  /**
   * The measures of a plan.
   *
   * @param steps the longest chain of steps that each read the next
   * @param subqueryLevels the longest chain of subqueries and right sides of APPLY within each
   *     other
   * @param joinedTables the tables whose order of joining the engine chooses together
   * @param applies the longest chain of APPLY steps and correlated subqueries over the same rows
   */
  private record Size(int steps, int subqueryLevels, int joinedTables, int applies) {}

  private final IdentityHashMap<RelNode, Size> sizes = new IdentityHashMap<>();

  void check(RelNode plan) {
    size(plan);
  }

  private Size size(RelNode node) {
    Size size = sizes.get(node);
    if (size == null) {
      size = measure(node);
      require(size.joinedTables(), MOST_JOINED_TABLES, "joins more than %s tables");
      require(
          size.subqueryLevels(),
          MOST_SUBQUERY_LEVELS,
          "nests subqueries and APPLY more than %s deep");
      require(
          size.applies(),
          MOST_APPLIES,
          "has a chain of more than %s APPLY operators and correlated subqueries");
      require(size.steps(), MOST_STEPS, "has a chain of more than %s steps");
      sizes.put(node, size);
    }
    return size;
  }

  private Size measure(RelNode node) {
    int steps = 0;
    int levels = 0;
    int tables = 0;
    int applies = 0;
    for (RelNode input : node.getInputs()) {
      Size size = size(input);
      boolean applied = node instanceof Apply apply && input.equals(apply.getRight());
      steps = Math.max(steps, size.steps());
      levels = Math.max(levels, size.subqueryLevels() + (applied ? 1 : 0));
      applies = Math.max(applies, size.applies());
      tables += size.joinedTables();
    }
    Set<Subquery> correlated = new HashSet<>();
    for (RexCall call : Plans.calls(node)) {
      if (call.getOperator() instanceof Subquery subquery) {
        Size size = size(subquery.query());
        steps = Math.max(steps, size.steps());
        levels = Math.max(levels, size.subqueryLevels() + 1);
        if (call.getOperands().size() > (subquery.form() == Subquery.Form.ANY ? 1 : 0)) {
          correlated.add(subquery);
        }
      }
    }
    boolean joinsOn =
        node instanceof Join
            || node instanceof Apply
            || node instanceof Project
            || node instanceof Filter;
    return new Size(
        steps + 1,
        levels,
        joinsOn ? Math.max(tables, 1) : 1,
        applies + correlated.size() + (node instanceof Apply ? 1 : 0));
  }

  private static void require(int measure, int limit, String problem) {
    if (measure > limit) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "The query "
              + problem.replace("%s", Integer.toString(limit))
              + ", counting its views and CTEs. Store a step in a table.");
    }
  }
}
