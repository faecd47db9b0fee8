package dev.sluice.sql.expr;

import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;

/**
 * The values that a subquery takes from the query around it. They are handed over as ordinary
 * operands, as a closure captures variables, so a rule that moves or renumbers the outer columns
 * needs to know nothing about what lies inside.
 */
public final class OuterRow {
  private final int id;

  /** The id is unique in the statement. */
  public OuterRow(int id) {
    this.id = id;
  }

  public int id() {
    return id;
  }

  /** Stands, inside the subquery, for the captured value with this index. */
  public RexNode value(int index, RelDataType type) {
    return Rex.BUILDER.makeCall(type, new Value(this, index), List.of());
  }

  /** The operator of {@link #value}. */
  public static final class Value extends SqlFunction {
    private final OuterRow row;
    private final int index;

    private Value(OuterRow row, int index) {
      super(
          "OUTER" + row.id + "_" + index,
          SqlKind.OTHER_FUNCTION,
          null,
          null,
          null,
          SqlFunctionCategory.SYSTEM);
      this.row = row;
      this.index = index;
    }

    public OuterRow row() {
      return row;
    }

    public int index() {
      return index;
    }
  }
}
