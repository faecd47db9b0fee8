package dev.sluice.sql.function;

import dev.sluice.error.ErrorCode;
import dev.sluice.sql.expr.Arithmetic;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.EngineSql;
import dev.sluice.sql.expr.HostFunction;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.sql.type.TypeRules;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;

/** Functions on numbers. */
final class MathFunctions {
  private static final int ANGLE_SCALE = 18;

  /** The first value of L'Ecuyer's combined generator, started as SQL Server starts it. */
  private static final ScalarOperator SEEDED_RANDOM =
      ScalarOperator.of(
          "RAND",
          "((CASE WHEN $0 = 0 OR abs($0) >= 2147483563 THEN 12345 ELSE abs($0) END * 40014 % 2147483563"
              + " - 67890 * CAST(40692 AS BIGINT) % 2147483399 + 2147483561) % 2147483562 + 1) * 4.656613e-10");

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
            "Rounded half away from zero, or cut if `cut` is not 0. A decimal keeps its type, so ROUND(9.6, 0) overflows.",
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
        floating("PI()", "3.14159...", "pi()"),
        floating("SIN(radians)", "The sine.", "sin($0)"),
        floating("COS(radians)", "The cosine.", "cos($0)"),
        floating("TAN(radians)", "The tangent.", "tan($0)"),
        floating(
            "COT(radians)",
            "The cotangent.",
            inDomain("$0 = 0", "COT is not defined for 0.", "cot($0)")),
        floating(
            "ASIN(number)",
            "The angle with this sine.",
            inDomain("abs($0) > 1", "ASIN takes -1 to 1.", "asin($0)")),
        floating(
            "ACOS(number)",
            "The angle with this cosine.",
            inDomain("abs($0) > 1", "ACOS takes -1 to 1.", "acos($0)")),
        floating("ATAN(number)", "The angle with this tangent.", "atan($0)"),
        floating(
            "ATN2(y, x)",
            "The angle of a point.",
            inDomain("$0 = 0 AND $1 = 0", "ATN2 is not defined for 0, 0.", "atan2($0, $1)")),
        define(
            "DEGREES(radians)",
            "In degrees, in the argument's type.",
            arguments -> angle("DEGREES", arguments)),
        define(
            "RADIANS(degrees)",
            "In radians, in the argument's type.",
            arguments -> angle("RADIANS", arguments)),
        define(
            "RAND([seed])",
            "A float from 0 to 1. Without a seed, each call has one value throughout the statement.",
            MathFunctions::random));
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
    RexNode digits = Conversions.implicit(arguments.integer(1, 0), DataType.INT);
    RexNode cut = arguments.integer(2, 0);
    return Literals.exactNumber(cut)
        .map(flag -> round(number, digits, flag.signum() != 0))
        .orElseGet(
            () ->
                Rex.caseOf(
                    List.of(Conversions.implicit(cut, DataType.BIT)),
                    List.of(round(number, digits, true), round(number, digits, false))));
  }

  private static RexNode round(RexNode number, RexNode digits, boolean cuts) {
    DataType type = Rex.type(number);
    String name = cuts ? "TRUNCATE" : "ROUND";
    if (type.kind().isFixedPoint() && Literals.exactNumber(digits).isEmpty()) {
      // The engine rounds a decimal only by a constant.
      String template = HostFunction.ROUND.call("$0", "$1", cuts ? "'DOWN'" : "'HALF_UP'");
      return Conversions.implicit(
          Rex.call(ScalarOperator.of(name + "_BY", template), roomy(type), number, digits), type);
    }
    ScalarOperator operator = ScalarOperator.of(name, cuts ? "trunc($0, $1)" : "round($0, $1)");
    return Conversions.implicit(
        Rex.call(operator, roomy(type), Conversions.implicit(number, roomy(type)), digits), type);
  }

  /** One more digit, so that 9.9 becomes 10.0 and only then fails to fit. */
  private static DataType roomy(DataType type) {
    return type.kind() == TypeKind.DECIMAL
        ? DataType.decimal(Math.min(type.precision() + 1, DataType.MAX_DIGITS), type.scale())
        : type;
  }

  private static RexNode angle(String function, Arguments arguments) {
    DataType type = Rex.type(promoted(arguments));
    return Conversions.implicit(
        floatCall(function, function + "($0)", arguments),
        type.kind() == TypeKind.DECIMAL
            ? DataType.decimal(DataType.MAX_DIGITS, ANGLE_SCALE)
            : type);
  }

  private static RexNode random(Arguments arguments) {
    return arguments.count() == 0
        ? Literals.of(ThreadLocalRandom.current().nextDouble())
        : Rex.call(
            SEEDED_RANDOM,
            DataType.FLOAT,
            Conversions.implicit(arguments.as(0, DataType.INT), DataType.BIGINT));
  }

  private static String inDomain(String outside, String message, String template) {
    return EngineSql.when(
        outside, EngineSql.fail(DataType.FLOAT, ErrorCode.INVALID_ARGUMENT, message), template);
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
