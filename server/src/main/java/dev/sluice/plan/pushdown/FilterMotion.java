package dev.sluice.plan.pushdown;

import com.google.common.collect.ImmutableList;
import dev.sluice.sql.algebra.Barrier;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.ValueRows;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.Subquery;
import dev.sluice.sql.expr.Totality;
import dev.sluice.sql.type.TSqlTypeFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;

/**
 * Moves filters towards the tables, by Calcite's rules, and across a barrier if they cannot fail.
 */
final class FilterMotion {
  /** Calcite's simplifier would apply its own semantics to our types. */
  private static final RelBuilderFactory VERBATIM =
      RelBuilder.proto(
          RelBuilder.Config.DEFAULT.withSimplify(false).withSimplifyValues(false).withBloat(-1));

  private static final ImmutableList<RelOptRule> RULES =
      Stream.<RelRule.Config>of(
              CoreRules.FILTER_MERGE.config,
              CoreRules.FILTER_INTO_JOIN.config,
              CoreRules.JOIN_CONDITION_PUSH.config,
              CoreRules.FILTER_SET_OP_TRANSPOSE.config,
              CoreRules.FILTER_PROJECT_TRANSPOSE.config.withOperandFor(
                  Filter.class, filter -> true, Project.class, FilterMotion::isCheapToRepeat),
              CoreRules.FILTER_AGGREGATE_TRANSPOSE.config.withOperandSupplier(
                  filter ->
                      filter
                          .operand(Filter.class)
                          .oneInput(
                              input ->
                                  input
                                      .operand(Aggregate.class)
                                      .predicate(
                                          step ->
                                              Aggregate.isSimple(step) && step.getGroupCount() > 0)
                                      .anyInputs())))
          .map(config -> config.withRelBuilderFactory(VERBATIM).toRule())
          .collect(ImmutableList.toImmutableList());

  /** Marks a barrier that stands only while filters move. No policy can have this name. */
  private static final String FENCE = "";

  private FilterMotion() {}

  static RelNode apply(RelNode plan) {
    // Moving or repeating NEWID would change how often it is drawn.
    if (!Plans.isDeterministic(plan)) {
      return plan;
    }
    RelNode moved = byCalcite(plan);
    RelNode crossed = Plans.rewrite(moved, FilterMotion::crossBarrier);
    return crossed.equals(moved) ? moved : apply(crossed);
  }

  /**
   * Leaves the conditions that hold a subquery, or an outer row's value, where they were written. A
   * source that takes them can only decorrelate those above its joins.
   */
  static RelNode leavingSubqueries(RelNode plan) {
    return Plans.rewrite(
        apply(fenced(plan)),
        node ->
            node instanceof Barrier fence && FENCE.equals(fence.policy())
                ? fence.getInput()
                : node);
  }

  private static RelNode fenced(RelNode node) {
    if (node.getInputs().isEmpty()) {
      return node;
    }
    List<RelNode> inputs = node.getInputs().stream().map(FilterMotion::fenced).toList();
    if (!(node instanceof Filter filter) || !Rex.involvesSubquery(filter.getCondition())) {
      return node.copy(node.getTraitSet(), inputs);
    }
    List<RexNode> held = new ArrayList<>();
    List<RexNode> free = new ArrayList<>();
    RelOptUtil.conjunctions(filter.getCondition())
        .forEach(part -> (Rex.involvesSubquery(part) ? held : free).add(part));
    return Plans.filter(
        new Barrier(Plans.filter(inputs.get(0), Rex.and(free)), FENCE), Rex.and(held));
  }

  private static RelNode byCalcite(RelNode plan) {
    HepPlanner planner =
        new HepPlanner(
            HepProgram.builder()
                .addMatchOrder(HepMatchOrder.TOP_DOWN)
                .addRuleCollection(RULES)
                .build());
    planner.setRoot(plan);
    // The rules' only casts make a column nullable again after an outer join became an inner one.
    RexShuttle ownCasts =
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            RexCall visited = (RexCall) super.visitCall(call);
            return call.getKind() == SqlKind.CAST
                ? Conversions.retype(visited.getOperands().get(0), call.getType())
                : visited;
          }
        };
    return Plans.rewrite(
        planner.findBestExp(),
        node -> node instanceof Values ? noRows(node) : node.accept(ownCasts));
  }

  /** Calcite replaces whatever a false filter stands on, so that WHERE 1 = 0 reads no table. */
  private static RelNode noRows(RelNode empty) {
    RelNode none = Plans.sort(ValueRows.oneRow(empty.getCluster()), List.of(), null, 0L);
    List<RexNode> nulls =
        TSqlTypeFactory.columnTypes(empty.getRowType()).stream().map(Literals::nullOf).toList();
    return Plans.withRowType(none, nulls, empty.getRowType());
  }

  private static RelNode crossBarrier(RelNode node) {
    if (!(node instanceof Filter filter && filter.getInput() instanceof Barrier barrier)) {
      return node;
    }
    List<RexNode> conditions = RelOptUtil.conjunctions(filter.getCondition());
    List<RexNode> safe = conditions.stream().filter(Totality::cannotFail).toList();
    List<RexNode> rest =
        conditions.stream().filter(condition -> !safe.contains(condition)).toList();
    return safe.isEmpty()
        ? node
        : Plans.filter(
            barrier.over(Plans.filter(barrier.getInput(), Rex.and(safe))), Rex.and(rest));
  }

  private static boolean isCheapToRepeat(Project project) {
    return !project.containsOver()
        && Plans.calls(project).stream().noneMatch(call -> call.getOperator() instanceof Subquery);
  }
}
