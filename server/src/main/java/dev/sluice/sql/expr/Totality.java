package dev.sluice.sql.expr;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Tells the expressions that give a value for every input, and so may run on any row. */
public final class Totality {
  private static final ImmutableSet<SqlKind> LOGIC =
      Sets.immutableEnumSet(
          SqlKind.AND,
          SqlKind.OR,
          SqlKind.NOT,
          SqlKind.IS_NULL,
          SqlKind.IS_NOT_NULL,
          SqlKind.CASE,
          SqlKind.COALESCE);

  private Totality() {}

  public static boolean cannotFail(RexNode node) {
    return !(node instanceof RexCall call)
        || (isTotal(call) && call.getOperands().stream().allMatch(Totality::cannotFail));
  }

  /** Of the call itself, whatever its operands do. */
  public static boolean isTotal(RexCall call) {
    if (call.isA(LOGIC)
        || call.isA(SqlKind.BINARY_COMPARISON)
        || Conversions.keepsValue(call)
        || Keys.isEqualityKey(call)) {
      return true;
    }
    // A decimal sum or product has room for any result, unless its type was cut to 38 digits.
    boolean roomy =
        Rex.kind(call) == TypeKind.DECIMAL && Rex.type(call).precision() < DataType.MAX_DIGITS;
    return Operation.of(call)
        .map(
            operation -> roomy && operation != Operation.DIVIDE && operation != Operation.REMAINDER)
        .orElseGet(() -> Rex.isCall(call, Comparisons.IN) || Rex.isCall(call, Like.STANDARD));
  }
}
