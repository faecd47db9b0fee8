package dev.sluice.sql.ast;

import dev.sluice.type.DataType;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * A variable of a batch, or a parameter of a procedure. In an expression it is a {@link
 * SqlDynamicParam} with a negative index, so that it is bound just as a {@code ?} is.
 *
 * @param name with its at sign
 * @param slot its place among the batch's variables
 */
public record Variable(String name, DataType type, int slot) {
  /** The slot that a negative parameter index stands for. */
  public static int slotOf(int parameterIndex) {
    return -1 - parameterIndex;
  }

  public SqlNode reference(SqlParserPos position) {
    return new SqlDynamicParam(-1 - slot, position);
  }
}
