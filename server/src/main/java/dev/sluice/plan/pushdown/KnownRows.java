package dev.sluice.plan.pushdown;

import java.util.List;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.jspecify.annotations.Nullable;

/** A step that has already run, with its rows. */
public final class KnownRows extends AbstractRelNode {
  private final RelNode step;
  private final List<List<@Nullable Object>> rows;

  KnownRows(RelNode step, List<List<@Nullable Object>> rows) {
    super(step.getCluster(), step.getTraitSet());
    this.rowType = step.getRowType();
    this.step = step;
    this.rows = rows;
  }

  public RelNode step() {
    return step;
  }

  public List<List<@Nullable Object>> rows() {
    return rows;
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("id", getId());
  }
}
