package dev.sluice.sql.algebra;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;

/**
 * A recursive CTE: the rows of the left input, then those that the right input makes from the
 * {@link PreviousRows}, again and again until it makes none.
 */
public final class Recursion extends BiRel {
  public static final int DEFAULT_LIMIT = 100;

  /** The rows of the latest round. A plan that reads them can run only inside its recursion. */
  public static final class PreviousRows extends AbstractRelNode {
    private final Table table;

    public PreviousRows(RelOptCluster cluster, Table table) {
      super(cluster, cluster.traitSet());
      this.rowType = table.rowType();
      this.table = table;
    }

    public Table table() {
      return table;
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
      return super.explainTerms(writer).item("table", table.id());
    }
  }

  /** The CTE. Its id is unique in the statement. */
  public record Table(int id, String name, RelDataType rowType) {}

  private final Table table;
  private final int limit;

  /** The limit is on the rounds that make rows, and 0 means none. */
  public Recursion(RelNode anchor, RelNode step, Table table, int limit) {
    super(anchor.getCluster(), anchor.getTraitSet(), anchor, step);
    this.rowType = table.rowType();
    this.table = table;
    this.limit = limit;
  }

  /** The plan with another limit on each recursion, those in views included. */
  public static RelNode withLimit(RelNode plan, int limit) {
    return limit == DEFAULT_LIMIT
        ? plan
        : Plans.rewrite(
            plan,
            node ->
                node instanceof Recursion old
                    ? new Recursion(old.left, old.right, old.table, limit)
                    : node);
  }

  /** Whether the plan reads the previous rows of a recursion that lies above it. */
  public static boolean isInside(RelNode plan) {
    Set<Table> open = new HashSet<>();
    for (RelNode node : Plans.nodes(plan)) {
      if (node instanceof PreviousRows previous) {
        open.add(previous.table);
      } else if (node instanceof Recursion recursion) {
        open.remove(recursion.table);
      }
    }
    return !open.isEmpty();
  }

  public Table table() {
    return table;
  }

  public int limit() {
    return limit;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Recursion(inputs.get(0), inputs.get(1), table, limit);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("table", table.id()).item("limit", limit);
  }
}
