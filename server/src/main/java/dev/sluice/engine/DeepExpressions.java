package dev.sluice.engine;

import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Rex;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;

/**
 * Spreads deep expressions over several steps. The engine's optimizer takes time that grows with
 * the cube of an expression's depth, and cannot be interrupted meanwhile.
 *
 * <pre>{@code Project(a + b + ... + z)   =>   Project(x + n + ... + z, Project(x = a + ... + m))}
 * </pre>
 */
final class DeepExpressions {
  private static final int DEEP = 24;

  private DeepExpressions() {}

  static RelNode flatten(RelNode plan) {
    return Plans.rewrite(plan, DeepExpressions::step);
  }

  private static RelNode step(RelNode node) {
    if (node instanceof Project project
        && project.getProjects().stream().anyMatch(DeepExpressions::isDeep)) {
      ExpressionStages.Staged staged =
          ExpressionStages.of(project.getInput(), project.getProjects());
      // A select list directly above a sort keeps its order.
      RelNode input =
          project.getInput() instanceof Sort sort
              ? Plans.sort(staged.input(), sort.getCollation().getFieldCollations(), null, null)
              : staged.input();
      return Plans.project(input, staged.values());
    }
    if (node instanceof Filter filter && isDeep(filter.getCondition())) {
      Conjuncts conjuncts = Conjuncts.of(filter.getCondition());
      return filter(Plans.filter(filter.getInput(), conjuncts.shallow()), conjuncts.deep());
    }
    if (node instanceof Join join
        && join.getJoinType() == JoinRelType.INNER
        && isDeep(join.getCondition())) {
      Conjuncts conjuncts = Conjuncts.of(join.getCondition());
      return filter(
          Plans.join(join.getLeft(), join.getRight(), conjuncts.shallow(), JoinRelType.INNER),
          conjuncts.deep());
    }
    return node;
  }

  private static RelNode filter(RelNode input, RexNode condition) {
    ExpressionStages.Staged staged = ExpressionStages.of(input, List.of(condition));
    return Plans.keep(
        Plans.filter(staged.input(), staged.values().get(0)), input.getRowType().getFieldCount());
  }

  private static boolean isDeep(RexNode node) {
    return ExpressionStages.isDeeperThan(node, DEEP);
  }

  /** The shallow ones stay where the engine can use them to join, or to skip rows. */
  private record Conjuncts(RexNode shallow, RexNode deep) {
    static Conjuncts of(RexNode condition) {
      List<RexNode> all = RelOptUtil.conjunctions(condition);
      return new Conjuncts(
          Rex.and(all.stream().filter(each -> !isDeep(each)).toList()),
          Rex.and(all.stream().filter(DeepExpressions::isDeep).toList()));
    }
  }
}
