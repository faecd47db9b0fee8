package dev.sluice.sql.bind;

import dev.sluice.sql.ast.TSqlOperators;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.math.BigDecimal;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.jspecify.annotations.Nullable;

/** Gives literals the types that T-SQL does. */
final class LiteralBinder {
  private LiteralBinder() {}

  static RexNode bind(SqlLiteral literal) {
    return switch (literal.getTypeName()) {
      case NULL -> Literals.untypedNull();
      case BOOLEAN -> Literals.of(literal.getValue(), DataType.BIT);
      case DECIMAL -> exact((SqlNumericLiteral) literal);
      case DOUBLE -> Literals.of(literal.getValueAs(BigDecimal.class).doubleValue());
      case CHAR -> Literals.of(literal.getValueAs(String.class));
      case BINARY -> Literals.of(literal.getValueAs(byte[].class));
      default ->
          throw Nodes.unsupported(
              literal,
              literal instanceof SqlIntervalLiteral
                  ? "An INTERVAL that is not added to a date"
                  : "This literal");
    };
  }

  /** {@code N'text'} or {@code $1.50}; null for any other call. */
  static @Nullable RexNode prefixed(SqlCall call) {
    if (call.getOperator().equals(TSqlOperators.NATIONAL)) {
      return Literals.text(call.<SqlLiteral>operand(0).getValueAs(String.class), TypeKind.NVARCHAR);
    }
    if (call.getOperator().equals(TSqlOperators.MONEY)) {
      return Conversions.implicit(bind(call.operand(0)), DataType.MONEY);
    }
    return null;
  }

  /** A whole number is an int if it fits one, and otherwise a decimal. */
  private static RexNode exact(SqlNumericLiteral literal) {
    BigDecimal number = literal.getValueAs(BigDecimal.class);
    boolean isInt = literal.isInteger() && number.toBigInteger().bitLength() < Integer.SIZE;
    return isInt ? Literals.of(number.intValueExact()) : Literals.of(number);
  }
}
