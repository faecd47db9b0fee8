package dev.sluice.sql.expr;

import static java.util.stream.Collectors.joining;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.NameText;
import dev.sluice.sql.json.JsonRows;
import dev.sluice.type.DataType;
import dev.sluice.type.TextConverter;
import dev.sluice.type.TypeKind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What the engine calls back into Java for, because it cannot compute it exactly. Arguments and
 * results are text, and NULL in gives NULL out.
 */
public enum HostFunction {
  /** Arguments: an error code and a message. */
  FAIL(2),
  /** Arguments: those of {@link JsonRows#of}. */
  JSON_ROWS(3),
  /** Arguments: those of {@link JsonRows#column}. */
  JSON_COLUMN(4),
  /** Arguments: the text, a type's kind, precision and scale, and whether a failure is NULL. */
  PARSE(5),
  /** Arguments: an arithmetic operator, two numbers, and the result's precision and scale. */
  DECIMAL(5),
  /** Argument: a float. Gives its six leading digits, as CAST to text does. */
  FLOAT_TEXT(1),
  /** Argument: an object's name. Gives the spelling under which it is looked up. */
  NAME_KEY(1),
  /** Arguments: a LIKE pattern, and its escape character or nothing. Gives a regular expression. */
  LIKE_REGEX(2);

  private static final int FLOAT_DIGITS = 6;

  private final int arity;

  HostFunction(int arity) {
    this.arity = arity;
  }

  public int arity() {
    return arity;
  }

  public String sqlName() {
    return "sluice_" + name().toLowerCase(Locale.ROOT);
  }

  public String call(String... arguments) {
    return Arrays.stream(arguments)
        .map(argument -> "CAST(" + argument + " AS VARCHAR)")
        .collect(joining(", ", sqlName() + "(", ")"));
  }

  public @Nullable String apply(List<String> arguments) {
    return switch (this) {
      case FAIL -> throw new SluiceException(ErrorCode.valueOf(arguments.get(0)), arguments.get(1));
      case JSON_ROWS ->
          JsonRows.of(arguments.get(0), arguments.get(1), Boolean.parseBoolean(arguments.get(2)));
      case JSON_COLUMN ->
          JsonRows.column(
              arguments.get(0),
              Integer.parseInt(arguments.get(1)),
              arguments.get(2),
              Boolean.parseBoolean(arguments.get(3)));
      case PARSE -> parse(arguments);
      case DECIMAL -> decimal(arguments);
      case FLOAT_TEXT -> floatText(arguments.get(0));
      case NAME_KEY -> NameText.key(arguments.get(0));
      case LIKE_REGEX -> LikePattern.parse(arguments.get(0), arguments.get(1)).toRegex();
    };
  }

  static String overflowMessage(DataType type) {
    return "Arithmetic overflow: a value does not fit " + type + ". CAST to a wider type.";
  }

  private static @Nullable String parse(List<String> arguments) {
    DataType type =
        new DataType(
            TypeKind.valueOf(arguments.get(1)),
            Integer.parseInt(arguments.get(2)),
            Integer.parseInt(arguments.get(3)),
            null);
    try {
      return EngineSql.text(TextConverter.convert(arguments.get(0), type));
    } catch (SluiceException e) {
      if (Boolean.parseBoolean(arguments.get(4))) {
        return null;
      }
      throw e;
    }
  }

  private static String decimal(List<String> arguments) {
    DataType type =
        DataType.decimal(Integer.parseInt(arguments.get(3)), Integer.parseInt(arguments.get(4)));
    return Operation.valueOf(arguments.get(0))
        .exact(new BigDecimal(arguments.get(1)), new BigDecimal(arguments.get(2)), type)
        .toPlainString();
  }

  private static String floatText(String text) {
    if (text.endsWith("inf") || text.endsWith("nan")) {
      return text;
    }
    BigDecimal number =
        new BigDecimal(text).round(new MathContext(FLOAT_DIGITS)).stripTrailingZeros();
    int exponent = number.precision() - number.scale() - 1;
    return exponent >= -4 && exponent < FLOAT_DIGITS
        ? number.toPlainString()
        : String.format(
            Locale.ROOT, "%se%+04d", number.scaleByPowerOfTen(-exponent).toPlainString(), exponent);
  }
}
