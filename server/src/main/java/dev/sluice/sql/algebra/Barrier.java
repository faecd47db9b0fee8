package dev.sluice.sql.algebra;

import dev.sluice.sql.expr.Subquery;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what is above from seeing rows that a filter below removes. An optimizer may run a user's
 * predicate first, and its error would then show a hidden value. Only predicates that cannot fail
 * may cross, in the engine and at sources.
 */
public final class Barrier extends SingleRel {
  private final @Nullable String policy;

  public Barrier(RelNode input) {
    this(input, null);
  }

  /** As bound, a policy's barrier stands on a filter, which stands on the table. */
  public Barrier(RelNode input, @Nullable String policy) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.policy = policy;
  }

  /**
   * Whether the plan has a barrier, and above it a step that reads more than one source of rows.
   */
  public static boolean isBesideOtherRows(RelNode plan) {
    RelNode step = plan;
    while (step.getInputs().size() == 1
        && !(step instanceof Barrier)
        && Plans.calls(step).stream().noneMatch(call -> call.getOperator() instanceof Subquery)) {
      step = step.getInput(0);
    }
    return !(step instanceof Barrier)
        && Plans.nodes(step).stream().anyMatch(Barrier.class::isInstance);
  }

  /** The name of the security policy that hides the rows, if one does. */
  public @Nullable String policy() {
    return policy;
  }

  public Barrier over(RelNode rows) {
    return new Barrier(rows, policy);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return over(sole(inputs));
  }
}
