package dev.sluice.format.text;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.DataType;
import dev.sluice.type.DatePattern;
import dev.sluice.type.TextConverter;
import dev.sluice.type.TypeKind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts text as a format spells numbers and dates. */
public final class ValueReader {
  /** CAST drops every comma from money, which would make a decimal comma's 3,50 into 350. */
  private static final Pattern STRAY_COMMA = Pattern.compile(",(?!\\d{3}(?!\\d))|\\..*,|\\d{4},");

  /** A leading zero or plus belongs to a code or a telephone number, and 12E3 may be a code. */
  private static final Pattern NUMBER =
      Pattern.compile("-?+(?!0\\d|\\d++[eE]\\d)(\\d++(\\.\\d++)?|\\.\\d++)([eE][+-]?\\d{1,3})?");

  private static final Pattern TRUTH = Pattern.compile("(?i)true|false");
  private static final Pattern CLEAR_DATE =
      Pattern.compile(
          "\\d{4}([-/.])\\d\\d?\\1\\d\\d?(?![\\d.])|\\d\\d?[- ]\\p{Alpha}{3,9}[- ]\\d{4}|\\p{Alpha}{3,9} \\d\\d?, \\d{4}");
  private static final Pattern THREE_NUMBERS =
      Pattern.compile("\\d{1,4}([-/.])\\d{1,4}\\1\\d{2,4}(?![\\d.])");
  private static final Pattern TIME_OF_DAY = Pattern.compile("\\d\\d:\\d\\d:\\d\\d(\\.\\d++)?");
  private static final Pattern OFFSET = Pattern.compile(":\\d\\d[^-+Zz]*+([Zz]|[+-][\\d:]++)$");
  private static final Pattern BELOW_MICROSECONDS = Pattern.compile("\\d[.,]\\d{6}0*+[1-9]");

  private final NumberStyle numbers;
  private final @Nullable DatePattern dates;

  public ValueReader(TextFormat format) {
    numbers = format.numberStyle();
    dates = format.datePattern().orElse(null);
  }

  /** Whether the type's values are spelled as CAST expects. */
  boolean isPlain(DataType type) {
    return type.kind().isTemporal()
        ? dates == null
        : !type.kind().isNumeric() || numbers.equals(NumberStyle.PLAIN);
  }

  /** Like {@link TextConverter#convert}. */
  Object convert(String text, DataType type) {
    if (dates != null && type.kind().isTemporal()) {
      return dates.convert(text, type);
    }
    if (isPlain(type)) {
      Object value = TextConverter.convert(text, type);
      if (type.kind().isMoney() && STRAY_COMMA.matcher(text).find()) {
        throw misspelled("The comma in %s does not separate thousands.", text);
      }
      return value;
    }
    return TextConverter.convert(
        plainNumber(text)
            .orElseThrow(
                () -> misspelled("%s is not a number with the declared separators.", text)),
        type);
  }

  /** As CAST spells it, if its separators are the format's. */
  public Optional<String> plainNumber(String text) {
    return numbers.toPlain(text);
  }

  /**
   * Whether the text plainly is a value of the type, and loses nothing by becoming one. Inference
   * chooses types by this rule, and holds later rows to it.
   */
  public boolean holds(DataType type, String text) {
    try {
      if (type.kind() == TypeKind.BIT) {
        return TRUTH.matcher(text).matches();
      }
      return type.kind().isTemporal()
          ? holdsMoment(type, text)
          : !type.kind().isNumeric()
              || plainNumber(text).filter(plain -> holdsNumber(type, plain)).isPresent();
    } catch (SluiceException e) {
      return false;
    }
  }

  private static boolean holdsNumber(DataType type, String plain) {
    if (!NUMBER.matcher(plain).matches()) {
      return false;
    }
    Object value = TextConverter.convert(plain, type);
    if (value instanceof Double approximate) {
      BigDecimal written = new BigDecimal(plain).stripTrailingZeros();
      // Zeros before the point are digits of the number, unless an exponent stands for them.
      int digits =
          written.precision() - (plain.matches("[-\\d.]+") ? Math.min(0, written.scale()) : 0);
      return BigDecimal.valueOf(approximate).compareTo(written) == 0
          || new BigDecimal(approximate)
                  .round(new MathContext(digits, RoundingMode.HALF_EVEN))
                  .compareTo(written)
              == 0;
    }
    return !(value instanceof BigDecimal rounded) || rounded.compareTo(new BigDecimal(plain)) == 0;
  }

  private boolean holdsMoment(DataType type, String text) {
    if (text.length() > TextConverter.LONGEST_VALUE || BELOW_MICROSECONDS.matcher(text).find()) {
      return false;
    }
    if (type.kind() == TypeKind.TIME) {
      return TIME_OF_DAY.matcher(text).matches() && convert(text, type) instanceof LocalTime;
    }
    boolean recognised =
        CLEAR_DATE.matcher(text).lookingAt()
            || (dates != null && (!dates.isOrder() || THREE_NUMBERS.matcher(text).lookingAt()));
    if (!recognised || OFFSET.matcher(text).find() != (type.kind() == TypeKind.DATETIMEOFFSET)) {
      return false;
    }
    LocalDateTime moment = (LocalDateTime) convert(text, DataType.DATETIME2);
    return type.kind() != TypeKind.DATE
        || (!text.contains(":") && moment.toLocalTime().equals(LocalTime.MIDNIGHT));
  }

  private static SluiceException misspelled(String problem, String text) {
    return new SluiceException(ErrorCode.CONVERSION, problem.formatted(TextConverter.quote(text)));
  }
}
