package dev.sluice.sql.algebra;

import static java.util.Objects.requireNonNull;

import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/** VALUES. Unlike Calcite's node, it may hold any expression. */
public final class ValueRows extends AbstractRelNode {
  private final List<List<RexNode>> rows;

  /** The rows have one width, and each column has one type. */
  public ValueRows(RelOptCluster cluster, List<List<RexNode>> rows) {
    super(cluster, cluster.traitSet());
    this.rows = rows;
  }

  /** What a SELECT without FROM reads. */
  public static ValueRows oneRow(RelOptCluster cluster) {
    return new ValueRows(cluster, List.of(List.of(Literals.of(0))));
  }

  public List<List<RexNode>> rows() {
    return rows;
  }

  @Override
  protected RelDataType deriveRowType() {
    RelDataTypeFactory.Builder row = Rex.TYPES.builder();
    for (int i = 0; i < rows.get(0).size(); i++) {
      int column = i;
      List<RelDataType> types =
          rows.stream().map(values -> values.get(column).getType()).distinct().toList();
      row.add("column" + (i + 1), requireNonNull(Rex.TYPES.leastRestrictive(types)));
    }
    return row.build();
  }

  @Override
  public double estimateRowCount(RelMetadataQuery metadata) {
    return rows.size();
  }

  @Override
  public RelNode accept(RexShuttle shuttle) {
    List<List<RexNode>> changed = rows.stream().map(shuttle::visitList).toList();
    return changed.equals(rows) ? this : new ValueRows(getCluster(), changed);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("rows", rows);
  }
}
