package dev.sluice.script;

import dev.sluice.sql.ast.TSqlOperators;
import dev.sluice.sql.ast.Variable;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.function.IntPredicate;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.jspecify.annotations.Nullable;

/**
 * Computes what loops mostly need without binding it or calling the engine: constants, variables,
 * and arithmetic and comparisons on whole numbers. Each method gives null for anything else, and
 * for whatever would fail, so that the engine words the error.
 */
final class QuickValues {
  private static final Value UNKNOWN = new Value(DataType.BIT, null);

  private QuickValues() {}

  static @Nullable Value value(SqlNode node, Activation variables) {
    if (node instanceof SqlDynamicParam parameter) {
      return parameter.getIndex() < 0 ? variables.get(Variable.slotOf(parameter.getIndex())) : null;
    }
    if (node instanceof SqlLiteral literal) {
      return constant(literal);
    }
    if (!(node instanceof SqlCall call)) {
      return null;
    }
    return switch (call.getKind()) {
      case PLUS, MINUS, TIMES, DIVIDE, MOD -> arithmetic(call, variables);
      default ->
          call.getOperator().equals(TSqlOperators.NATIONAL)
              ? text(call.operand(0), TypeKind.NVARCHAR)
              : null;
    };
  }

  /** A bit, which is NULL where the condition is unknown. */
  static @Nullable Value condition(SqlNode node, Activation variables) {
    if (!(node instanceof SqlCall call)) {
      return null;
    }
    return switch (call.getKind()) {
      case AND, OR -> connective(call, variables);
      case NOT -> negation(condition(call.operand(0), variables));
      case IS_NULL -> isNull(value(call.operand(0), variables));
      case IS_NOT_NULL -> negation(isNull(value(call.operand(0), variables)));
      case EQUALS -> comparison(call, variables, order -> order == 0);
      case NOT_EQUALS -> comparison(call, variables, order -> order != 0);
      case LESS_THAN -> comparison(call, variables, order -> order < 0);
      case LESS_THAN_OR_EQUAL -> comparison(call, variables, order -> order <= 0);
      case GREATER_THAN -> comparison(call, variables, order -> order > 0);
      case GREATER_THAN_OR_EQUAL -> comparison(call, variables, order -> order >= 0);
      default -> null;
    };
  }

  /** The value in another type, where that leaves it as it is. */
  static @Nullable Value converted(Value value, DataType type) {
    Object content = value.content();
    TypeKind from = value.type().kind();
    if (from.isInteger() && type.kind().isInteger()) {
      return content == null ? new Value(type, null) : whole(((Number) content).longValue(), type);
    }
    if (isVaryingText(type.kind()) && (isVaryingText(from) || from.isInteger())) {
      String text = content == null ? null : content.toString();
      return text == null || text.length() <= type.precision() ? new Value(type, text) : null;
    }
    // A file may hold a longer value than its column declares.
    return value.type().equals(type) && !from.isText() && !from.isBinary() ? value : null;
  }

  private static boolean isVaryingText(TypeKind kind) {
    return kind.isText() && !kind.isPadded();
  }

  private static @Nullable Value constant(SqlLiteral literal) {
    if (literal instanceof SqlNumericLiteral number && number.isExact() && number.isInteger()) {
      BigInteger whole = number.getValueAs(BigDecimal.class).toBigInteger();
      return whole.bitLength() < Integer.SIZE ? new Value(DataType.INT, whole.intValue()) : null;
    }
    return literal instanceof SqlCharStringLiteral ? text(literal, TypeKind.VARCHAR) : null;
  }

  private static Value text(SqlLiteral literal, TypeKind kind) {
    return new Value(DataType.sized(kind, DataType.MAX), literal.getValueAs(String.class));
  }

  private static @Nullable Value arithmetic(SqlCall call, Activation variables) {
    Value left = integer(call.operand(0), variables);
    Value right = left == null ? null : integer(call.operand(1), variables);
    if (left == null || right == null) {
      return null;
    }
    DataType type =
        left.type().precision() >= right.type().precision() ? left.type() : right.type();
    if (!(left.content() instanceof Number first) || !(right.content() instanceof Number second)) {
      return new Value(type, null);
    }
    long x = first.longValue();
    long y = second.longValue();
    try {
      return switch (call.getKind()) {
        case PLUS -> whole(Math.addExact(x, y), type);
        case MINUS -> whole(Math.subtractExact(x, y), type);
        case TIMES -> whole(Math.multiplyExact(x, y), type);
        // The lowest number of a type overflows on division by -1.
        case DIVIDE -> y > 0 ? whole(x / y, type) : null;
        default -> y > 0 ? whole(x % y, type) : null;
      };
    } catch (ArithmeticException overflow) {
      return null;
    }
  }

  private static @Nullable Value whole(long number, DataType type) {
    if (type.kind() == TypeKind.BIGINT) {
      return new Value(type, number);
    }
    return type.kind() == TypeKind.INT && number == (int) number
        ? new Value(type, (int) number)
        : null;
  }

  private static @Nullable Value integer(SqlNode node, Activation variables) {
    Value value = value(node, variables);
    return value != null && value.type().kind().isInteger() ? value : null;
  }

  private static @Nullable Value comparison(SqlCall call, Activation variables, IntPredicate test) {
    Value left = integer(call.operand(0), variables);
    Value right = left == null ? null : integer(call.operand(1), variables);
    if (left == null || right == null) {
      return null;
    }
    return left.content() instanceof Number first && right.content() instanceof Number second
        ? bit(test.test(Long.compare(first.longValue(), second.longValue())))
        : UNKNOWN;
  }

  private static @Nullable Value connective(SqlCall call, Activation variables) {
    Value decisive = bit(call.getKind() == SqlKind.OR);
    Value result = bit(call.getKind() == SqlKind.AND);
    for (SqlNode operand : call.getOperandList()) {
      Value truth = condition(operand, variables);
      if (truth == null) {
        return null;
      }
      if (truth.equals(decisive) || (truth.equals(UNKNOWN) && !result.equals(decisive))) {
        result = truth;
      }
    }
    return result;
  }

  private static @Nullable Value negation(@Nullable Value truth) {
    return truth != null && truth.content() instanceof Boolean known ? bit(!known) : truth;
  }

  private static @Nullable Value isNull(@Nullable Value value) {
    return value == null ? null : bit(value.content() == null);
  }

  private static Value bit(boolean truth) {
    return new Value(DataType.BIT, truth);
  }
}
