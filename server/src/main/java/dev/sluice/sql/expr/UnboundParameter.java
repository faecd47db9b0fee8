package dev.sluice.sql.expr;

import dev.sluice.type.DataType;
import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;

/** A {@code ?} in a statement that is described, not run. It notes the type that it is given. */
public final class UnboundParameter extends SqlFunction {
  private final Consumer<DataType> onInferred;

  private UnboundParameter(int index, Consumer<DataType> onInferred) {
    super("?" + index, SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);
    this.onInferred = onInferred;
  }

  public static RexNode create(int index, Consumer<DataType> onInferred) {
    return Rex.BUILDER.makeCall(
        Literals.untypedNull().getType(), new UnboundParameter(index, onInferred), List.of());
  }

  static void infer(RexNode node, DataType type) {
    if (node instanceof RexCall call && call.getOperator() instanceof UnboundParameter parameter) {
      parameter.onInferred.accept(type);
    }
  }
}
