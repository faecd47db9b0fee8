package dev.sluice.sql.algebra;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;

/**
 * Keeps what is above from seeing rows that a filter below removes. An optimizer may run a user's
 * predicate first, and its error would then show a hidden value. Only predicates that cannot fail
 * may cross, in the engine and at sources.
 */
public final class Barrier extends SingleRel {
  public Barrier(RelNode input) {
    super(input.getCluster(), input.getTraitSet(), input);
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Barrier(sole(inputs));
  }
}
