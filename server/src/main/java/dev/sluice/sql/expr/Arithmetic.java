package dev.sluice.sql.expr;

import static dev.sluice.database.Product.MARIADB;
import static dev.sluice.database.Product.MYSQL;
import static dev.sluice.database.Product.POSTGRESQL;
import static dev.sluice.database.Product.SQLITE;
import static dev.sluice.database.Product.TRINO;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.type.TypeRules;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/** The meaning of {@code + - * / %}, the sign and the bitwise operators. */
public final class Arithmetic {
  public static final ScalarOperator CONCATENATE =
      ScalarOperator.of("||", "$0 || $1")
          .sentAs("($0 || $1)", POSTGRESQL, SQLITE, TRINO)
          .sentAs("CONCAT($0, $1)", MARIADB, MYSQL);

  /** The engine's minus sign evaluates a constant operand even in a branch that is not taken. */
  public static final ScalarOperator NEGATE =
      ScalarOperator.of("NEGATE", call -> Rex.kind(call).isFixedPoint() ? "-($0)" : "$0 * -1");

  /** The engine lets a float overflow to infinity. */
  public static final ScalarOperator FINITE =
      ScalarOperator.of(
          "FINITE", call -> EngineSql.when("isinf($0)", EngineSql.overflow(Rex.type(call)), "$0"));

  private static final ImmutableMap<Operation, ScalarOperator> OPERATORS =
      Maps.toMap(
          EnumSet.allOf(Operation.class),
          operation -> ScalarOperator.of(operation.symbol(), call -> template(operation, call)));

  private static final ImmutableMap<String, ScalarOperator> BITWISE =
      ImmutableMap.of(
          "&", bitwiseOperator("&", "$0 & $1", "$0 AND $1"),
          "|", bitwiseOperator("|", "$0 | $1", "$0 OR $1"),
          "^", bitwiseOperator("^", "xor($0, $1)", "$0 <> $1"),
          "~", bitwiseOperator("~", "~($0)", "NOT $0"));

  private Arithmetic() {}

  static ScalarOperator operator(Operation operation) {
    return requireNonNull(OPERATORS.get(operation));
  }

  public static RexNode apply(Operation operation, RexNode left, RexNode right) {
    DataType common = Conversions.commonType(List.of(left, right));
    TypeKind kind = common.kind();
    if (operation == Operation.ADD && (kind.isText() || kind.isBinary())) {
      return concatenate(left, right);
    }
    if (kind == TypeKind.DATETIME || kind == TypeKind.SMALLDATETIME) {
      return addDays(operation, left, right, common);
    }
    if (!kind.isNumeric() || (kind.isFloating() && operation == Operation.REMAINDER)) {
      throw invalidOperand(common, operation.symbol());
    }
    if (kind == TypeKind.DECIMAL) {
      RexNode first = asDecimal(left, common);
      RexNode second = asDecimal(right, common);
      return fixedPoint(
          operation, first, second, operation.decimalType(Rex.type(first), Rex.type(second)));
    }
    RexNode first = Conversions.implicit(left, common);
    RexNode second = Conversions.implicit(right, common);
    if (kind.isMoney()) {
      return Conversions.implicit(
          fixedPoint(
              operation, first, second, DataType.decimal(DataType.MAX_DIGITS, common.scale())),
          common);
    }
    RexNode result = Rex.call(operator(operation), common, first, second);
    return kind.isFloating() ? Rex.call(FINITE, common, result) : result;
  }

  /** A sum divided by a count, with the type that AVG gives. */
  public static RexNode average(RexNode sum, RexNode count, DataType type) {
    if (!type.kind().isFixedPoint()) {
      return Conversions.implicit(apply(Operation.DIVIDE, sum, count), type);
    }
    DataType quotient = DataType.decimal(DataType.MAX_DIGITS, type.scale());
    return Conversions.implicit(
        fixedPoint(Operation.DIVIDE, sum, asDecimal(count, quotient), quotient), type);
  }

  /** Joins two values as text, or as binary if both are. NULL in gives NULL out. */
  public static RexNode concatenate(RexNode left, RexNode right) {
    boolean binary = Conversions.commonType(List.of(left, right)).kind().isBinary();
    List<RexNode> parts =
        Stream.of(left, right)
            .map(part -> binary ? asBinary(part) : Conversions.toText(part))
            .toList();
    DataType common = Conversions.commonType(parts);
    long length = (long) Rex.type(parts.get(0)).precision() + Rex.type(parts.get(1)).precision();
    DataType type = TypeRules.sized(TypeRules.varying(common.kind()), length);
    return Rex.call(CONCATENATE, type.withCollation(common.collation()), parts);
  }

  public static RexNode negate(RexNode operand) {
    DataType type = Rex.kind(operand) == TypeKind.TINYINT ? DataType.SMALLINT : Rex.type(operand);
    if (!type.kind().isNumeric()) {
      throw invalidOperand(type, "-");
    }
    return Rex.call(NEGATE, type, Conversions.implicit(operand, type));
  }

  public static boolean isBitwise(String symbol) {
    return BITWISE.containsKey(symbol);
  }

  public static RexNode bitwise(String symbol, List<RexNode> operands) {
    DataType type = Conversions.commonType(operands);
    if (!type.kind().isInteger() && type.kind() != TypeKind.BIT) {
      throw invalidOperand(type, symbol);
    }
    return Rex.call(
        requireNonNull(BITWISE.get(symbol)), type, Conversions.implicit(operands, type));
  }

  private static ScalarOperator bitwiseOperator(String symbol, String onIntegers, String onBits) {
    return ScalarOperator.of(
        symbol,
        call -> {
          if (Rex.kind(call) != TypeKind.BIT) {
            return onIntegers;
          }
          // AND and OR would hide a NULL.
          return call.getOperands().size() == 1
              ? onBits
              : EngineSql.when("$0 IS NULL OR $1 IS NULL", "NULL", onBits);
        });
  }

  private static RexNode fixedPoint(
      Operation operation, RexNode left, RexNode right, DataType type) {
    return Rex.call(operator(operation), type, left, right);
  }

  private static RexNode asBinary(RexNode operand) {
    return Rex.isUntyped(operand)
        ? Conversions.implicit(operand, DataType.sized(TypeKind.VARBINARY, 1))
        : operand;
  }

  /** An integer constant counts only its own digits; text takes the other operand's type. */
  private static RexNode asDecimal(RexNode operand, DataType other) {
    DataType type = Rex.type(operand);
    if (Rex.isUntyped(operand) || !(type.kind().isNumeric() || type.kind() == TypeKind.BIT)) {
      return Conversions.implicit(operand, other);
    }
    if (type.kind() == TypeKind.INT && Literals.exactNumber(operand).isPresent()) {
      return Literals.of(Literals.exactNumber(operand).orElseThrow());
    }
    return Conversions.implicit(operand, DataType.decimal(type.precision(), type.scale()));
  }

  /** datetime counts days from 1900, so adding a number adds days. */
  private static RexNode addDays(Operation operation, RexNode left, RexNode right, DataType type) {
    boolean newerType =
        Stream.of(left, right)
            .map(Rex::kind)
            .anyMatch(kind -> kind == TypeKind.DATE || kind == TypeKind.TIME);
    if (newerType || (operation != Operation.ADD && operation != Operation.SUBTRACT)) {
      throw invalidOperand(type, operation.symbol());
    }
    List<RexNode> operands = Conversions.implicit(List.of(left, right), DataType.DATETIME);
    return TemporalSql.addDatetimes(operation, operands.get(0), operands.get(1), type);
  }

  private static String template(Operation operation, RexCall call) {
    TypeKind kind = Rex.kind(call);
    if (kind == TypeKind.DECIMAL) {
      return DecimalSql.template(operation, call);
    }
    boolean wholeQuotient = operation == Operation.DIVIDE && kind.isInteger();
    String sql = "$0 " + (wholeQuotient ? "//" : operation.symbol()) + " $1";
    return mayDivideConstantByZero(operation, call)
        ? EngineSql.when(
            "$1 = 0 AND $0 IS NOT NULL",
            EngineSql.fail(Rex.type(call), ErrorCode.DIVISION_BY_ZERO, Operation.DIVISION_BY_ZERO),
            sql)
        : sql;
  }

  /**
   * The engine evaluates constant operands of some functions even in a branch that is not taken.
   */
  private static boolean mayDivideConstantByZero(Operation operation, RexCall call) {
    return (operation == Operation.DIVIDE || operation == Operation.REMAINDER)
        && Literals.exactNumber(call.getOperands().get(1))
            .map(divisor -> divisor.signum() == 0)
            .orElse(true)
        && RexUtil.isConstant(call);
  }

  private static SluiceException invalidOperand(DataType type, String symbol) {
    String advice =
        type.kind().isTemporal()
            ? "Use DATEADD or DATEDIFF."
            : "CAST it to a suitable number type.";
    return new SluiceException(
        ErrorCode.TYPE_MISMATCH,
        "The operator %s does not apply to %s. %s".formatted(symbol, type, advice));
  }
}
