package dev.sluice.sql.function;

import dev.sluice.error.ErrorCode;
import dev.sluice.sql.expr.Arithmetic;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.EngineSql;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.sql.type.TypeRules;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;

/** Functions on numbers. */
final class MathFunctions {
  private MathFunctions() {}

  static List<Builtin> all() {
    return List.of(
        define(
            "ABS(number)",
            "The absolute value.",
            arguments -> sameType("ABS", "abs($0)", arguments)),
        define("SIGN(number)", "-1, 0 or 1.", MathFunctions::sign),
        whole("CEILING", "The least whole number not below.", "ceil"),
        whole("FLOOR", "The greatest whole number not above.", "floor"),
        define(
            "ROUND(number[, digits[, cut]])",
            "Rounded half away from zero, or cut if `cut` is not 0.",
            MathFunctions::round),
        define(
            "POWER(number, exponent)",
            "A power, in the first argument's type.",
            MathFunctions::power),
        floating("SQRT(number)", "The square root.", "sqrt($0)"),
        floating("SQUARE(number)", "The square.", "$0 * $0"),
        floating("EXP(number)", "e to the power of a number.", "exp($0)"),
        floating("LOG10(number)", "The logarithm to base 10.", "log10($0)"),
        define(
            "LOG(number[, base])",
            "The natural logarithm, or that to a base.",
            arguments ->
                arguments.count() == 1
                    ? floatCall("LOG", "ln($0)", arguments)
                    : floatCall("LOG_BASE", "ln($0) / ln($1)", arguments)),
        floating("PI()", "3.14159...", "pi()"));
  }

  private static Builtin define(
      String signature, String description, Function<Arguments, RexNode> body) {
    return new Builtin(signature, Builtin.Category.MATH, description, body);
  }

  private static Builtin floating(String signature, String description, String template) {
    String name = signature.substring(0, signature.indexOf('('));
    return define(signature, description, arguments -> floatCall(name, template, arguments));
  }

  private static RexNode floatCall(String name, String template, Arguments arguments) {
    List<RexNode> operands = Conversions.implicit(arguments.all(), DataType.FLOAT);
    RexNode result = Rex.call(ScalarOperator.of(name, template), DataType.FLOAT, operands);
    return Rex.call(Arithmetic.FINITE, DataType.FLOAT, result);
  }

  /** The first argument, with the small types widened as SQL Server does. */
  private static RexNode promoted(Arguments arguments) {
    RexNode number = arguments.number(0);
    return switch (Rex.kind(number)) {
      case TINYINT, SMALLINT -> Conversions.implicit(number, DataType.INT);
      case SMALLMONEY -> Conversions.implicit(number, DataType.MONEY);
      case REAL -> Conversions.implicit(number, DataType.FLOAT);
      default -> number;
    };
  }

  private static RexNode sameType(String name, String template, Arguments arguments) {
    RexNode number = promoted(arguments);
    return Rex.call(ScalarOperator.of(name, template), Rex.type(number), number);
  }

  private static RexNode sign(Arguments arguments) {
    RexNode number = promoted(arguments);
    DataType type = Rex.type(number);
    if (type.kind() == TypeKind.DECIMAL && TypeRules.wholeDigits(type) == 0) {
      type = TypeRules.common(type, DataType.BIT);
    }
    return Rex.call(ScalarOperator.of("SIGN", "sign($0)"), type, number);
  }

  private static Builtin whole(String name, String description, String function) {
    return define(
        name + "(number)",
        description,
        arguments -> {
          RexNode number = promoted(arguments);
          DataType type = Rex.type(number);
          DataType result =
              type.kind() == TypeKind.DECIMAL ? DataType.decimal(type.precision(), 0) : type;
          return type.kind().isInteger()
              ? number
              : Rex.call(ScalarOperator.of(name, function + "($0)"), result, number);
        });
  }

  private static RexNode round(Arguments arguments) {
    RexNode number = promoted(arguments);
    RexNode digits = arguments.count() > 1 ? arguments.as(1, DataType.INT) : Literals.of(0);
    boolean cuts =
        Literals.exactNumber(arguments.integer(2, 0))
                .orElseThrow(() -> arguments.wrongType(2, "a constant"))
                .signum()
            != 0;
    DataType type = Rex.type(number);
    if (type.kind().isFixedPoint() && !(digits instanceof RexLiteral)) {
      throw arguments.wrongType(1, "a constant when a decimal is rounded");
    }
    if (type.kind() == TypeKind.DECIMAL) {
      // One more digit, so that 9.9 may become 10.0.
      type = DataType.decimal(Math.min(type.precision() + 1, DataType.MAX_DIGITS), type.scale());
    }
    ScalarOperator operator =
        cuts
            ? ScalarOperator.of("TRUNCATE", "trunc($0, $1)")
            : ScalarOperator.of("ROUND", "round($0, $1)");
    return Rex.call(operator, type, Conversions.implicit(number, type), digits);
  }

  private static RexNode power(Arguments arguments) {
    DataType base = Rex.type(promoted(arguments));
    String invalid =
        EngineSql.fail(
            DataType.FLOAT,
            ErrorCode.INVALID_ARGUMENT,
            "POWER of a negative number needs a whole exponent.");
    RexNode power =
        floatCall(
            "POWER",
            EngineSql.when("$0 < 0 AND $1 <> trunc($1)", invalid, "pow($0, $1)"),
            arguments);
    return Conversions.implicit(
        power,
        base.kind() == TypeKind.DECIMAL
            ? DataType.decimal(DataType.MAX_DIGITS, base.scale())
            : base);
  }
}
