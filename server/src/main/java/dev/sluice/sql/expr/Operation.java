package dev.sluice.sql.expr;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.type.TypeRules;
import dev.sluice.type.DataType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;

/** The five arithmetic operations. */
public enum Operation {
  ADD("+"),
  SUBTRACT("-"),
  MULTIPLY("*"),
  DIVIDE("/"),
  REMAINDER("%");

  public static final String DIVISION_BY_ZERO =
      "Divide by zero error. Wrap the divisor in NULLIF(divisor, 0) to get NULL instead.";

  private final String symbol;

  Operation(String symbol) {
    this.symbol = symbol;
  }

  public String symbol() {
    return symbol;
  }

  /** The operation that a call performs, if it is arithmetic on numbers. */
  public static Optional<Operation> of(RexCall call) {
    return Arrays.stream(values())
        .filter(operation -> Arithmetic.operator(operation).equals(call.getOperator()))
        .findFirst();
  }

  DataType decimalType(DataType left, DataType right) {
    return switch (this) {
      case ADD, SUBTRACT -> TypeRules.decimalSum(left, right);
      case MULTIPLY -> TypeRules.decimalProduct(left, right);
      case DIVIDE -> TypeRules.decimalQuotient(left, right);
      case REMAINDER -> TypeRules.decimalRemainder(left, right);
    };
  }

  /** The result at the type's scale. As in SQL Server, a quotient is cut and the rest round. */
  BigDecimal exact(BigDecimal left, BigDecimal right, DataType type) {
    if (right.signum() == 0 && (this == DIVIDE || this == REMAINDER)) {
      throw new SluiceException(ErrorCode.DIVISION_BY_ZERO, DIVISION_BY_ZERO);
    }
    BigDecimal result =
        switch (this) {
          case ADD -> left.add(right);
          case SUBTRACT -> left.subtract(right);
          case MULTIPLY -> left.multiply(right);
          case DIVIDE -> left.divide(right, type.scale(), RoundingMode.DOWN);
          case REMAINDER -> left.remainder(right);
        };
    result = result.setScale(type.scale(), RoundingMode.HALF_UP);
    if (result.precision() > type.precision()) {
      throw new SluiceException(ErrorCode.OVERFLOW, HostFunction.overflowMessage(type));
    }
    return result;
  }
}
