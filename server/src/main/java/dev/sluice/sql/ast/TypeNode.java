package dev.sluice.sql.ast;

import dev.sluice.type.DataType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The target type of a conversion, as an operand. */
public final class TypeNode extends SqlIdentifier {
  private final DataType type;

  public TypeNode(DataType type, SqlParserPos position) {
    super(type.toString(), position);
    this.type = type;
  }

  public DataType type() {
    return type;
  }
}
