package dev.sluice.sql.function;

import dev.sluice.type.DataType;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;

/** Where a function over many rows puts its calls: into a GROUP BY, or over a window. */
public interface Accumulator {
  /** The result of the operator over the rows of a group or frame. */
  RexNode add(SqlAggFunction operator, DataType type, boolean nullable, List<RexNode> operands);

  /** Whether the call was written with DISTINCT. */
  boolean isDistinct();

  /** GROUPING(value): 1 in the rows of a grouping set that leaves the value out. */
  RexNode isRolledUp(RexNode value);
}
