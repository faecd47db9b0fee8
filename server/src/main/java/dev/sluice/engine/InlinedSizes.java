package dev.sluice.engine;

import static java.util.Objects.requireNonNull;

import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * To move a filter down, the engine writes out the columns that it reads. Through steps that each
 * name a column twice, that doubles the filter at every step. This stops it where it grows large.
 */
final class InlinedSizes {
  private static final int LARGEST = 300;

  /** The engine moves no filter on a value that it takes for random. */
  private static final ScalarOperator FENCE =
      ScalarOperator.random("FENCE", "CASE WHEN random() >= 0 THEN $0 END");

  /** For each column of a step, the parts of its expression when all below is written out. */
  private final Map<RelNode, List<Integer>> sizes = new HashMap<>();

  private InlinedSizes() {}

  static RelNode bound(RelNode plan) {
    return Plans.rewrite(plan, new InlinedSizes()::step);
  }

  private RelNode step(RelNode node) {
    List<Integer> below =
        node.getInputs().stream()
            .flatMap(input -> requireNonNull(sizes.get(input)).stream())
            .toList();
    if (node instanceof Project project) {
      return fenced(project, below);
    }
    int width = node.getRowType().getFieldCount();
    boolean passesColumnsOn = below.size() == width;
    sizes.put(
        node,
        passesColumnsOn
            ? below
            : Collections.nCopies(width, below.stream().max(Integer::compare).orElse(1)));
    return node;
  }

  private RelNode fenced(Project project, List<Integer> below) {
    List<RexNode> values = new ArrayList<>();
    List<Integer> own = new ArrayList<>();
    for (RexNode value : project.getProjects()) {
      int size = size(value, below);
      boolean grows = value instanceof RexCall && size > Math.max(LARGEST, value.nodeCount());
      values.add(grows ? Rex.call(FENCE, Rex.type(value), value) : value);
      own.add(grows ? 1 : Math.min(size, LARGEST));
    }
    RelNode result =
        values.equals(project.getProjects()) ? project : Plans.project(project.getInput(), values);
    sizes.put(result, own);
    return result;
  }

  private static int size(RexNode value, List<Integer> columns) {
    if (value instanceof RexCall call) {
      return 1 + call.getOperands().stream().mapToInt(operand -> size(operand, columns)).sum();
    }
    return value instanceof RexInputRef column ? columns.get(column.getIndex()) : 1;
  }
}
