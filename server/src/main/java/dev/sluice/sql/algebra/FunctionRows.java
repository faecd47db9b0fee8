package dev.sluice.sql.algebra;

import dev.sluice.sql.expr.Rex;
import dev.sluice.type.Column;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/** The rows of a table function. Its operands may use an outer row, as under APPLY. */
public final class FunctionRows extends AbstractRelNode {
  /**
   * What the engine runs.
   *
   * @param template an item of FROM with these columns, in which {@code $0}, {@code $1} and so on
   *     stand for the operands. An operand that is named twice is evaluated twice.
   */
  public record Definition(String name, String template, List<Column> columns) {}

  private final Definition definition;
  private final List<RexNode> operands;

  public FunctionRows(RelOptCluster cluster, Definition definition, List<RexNode> operands) {
    super(cluster, cluster.traitSet());
    this.rowType = Rex.TYPES.createRow(definition.columns());
    this.definition = definition;
    this.operands = operands;
  }

  public Definition definition() {
    return definition;
  }

  public List<RexNode> operands() {
    return operands;
  }

  @Override
  public RelNode accept(RexShuttle shuttle) {
    List<RexNode> changed = shuttle.visitList(operands);
    return changed.equals(operands) ? this : new FunctionRows(getCluster(), definition, changed);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("function", definition).item("operands", operands);
  }
}
