package dev.sluice.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.UUID;
import java.util.regex.Pattern;

/** Text to value, as T-SQL's CAST does it: the one definition for files and for SQL. */
public final class TextConverter {
  private static final CharMatcher BLANKS = CharMatcher.anyOf(" \t");
  private static final int LONGEST_QUOTED = 100;

  /** No number, time or identifier is longer, and parsing long numbers takes quadratic time. */
  public static final int LONGEST_VALUE = 1000;

  private static final String DIGITS = "(?:\\d++\\.?+\\d*+|\\.\\d++)";
  private static final Pattern INTEGER = Pattern.compile("[+-]?\\d++");
  private static final Pattern DECIMAL = Pattern.compile("[+-]?" + DIGITS);
  private static final Pattern FLOATING = Pattern.compile("[+-]?" + DIGITS + "([eEdD][+-]?\\d++)?");
  private static final Pattern CURRENCY = Pattern.compile("^([+-]?) *\\p{Sc} *");
  private static final Pattern IDENTIFIER =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private TextConverter() {}

  /**
   * The value, of the Java class that {@link TypeKind} names. Text comes back whole, and a binary
   * type gets the text's UTF-8 bytes: what does not fit is the caller's to cut or refuse.
   *
   * @throws SluiceException CONVERSION or OVERFLOW
   */
  public static Object convert(String text, DataType type) {
    if (type.kind().isText()) {
      return text;
    }
    if (type.kind().isBinary()) {
      return text.getBytes(UTF_8);
    }
    String value = BLANKS.trimFrom(text);
    if (value.length() > LONGEST_VALUE) {
      throw invalid(value, type);
    }
    return switch (type.kind()) {
      case BIT -> toBit(value);
      case TINYINT -> Short.valueOf((short) toInteger(value, type, 0, 255));
      case SMALLINT ->
          Short.valueOf((short) toInteger(value, type, Short.MIN_VALUE, Short.MAX_VALUE));
      case INT ->
          Integer.valueOf((int) toInteger(value, type, Integer.MIN_VALUE, Integer.MAX_VALUE));
      case BIGINT -> Long.valueOf(toInteger(value, type, Long.MIN_VALUE, Long.MAX_VALUE));
      case SMALLMONEY -> toMoney(value, type, Integer.SIZE);
      case MONEY -> toMoney(value, type, Long.SIZE);
      case DECIMAL -> toDecimal(value, type);
      case REAL, FLOAT -> toFloating(value, type);
      case UNIQUEIDENTIFIER -> toIdentifier(value);
      default -> TemporalText.parse(value, type);
    };
  }

  /** A value as messages show it: in quotes, on one line, and cut short if it is long. */
  public static String quote(String value) {
    String shown =
        value.length() > LONGEST_QUOTED ? value.substring(0, LONGEST_QUOTED) + "..." : value;
    String escaped = shown.replace("\t", "\\t").replace("\n", "\\n").replace("\r", "\\r");
    return "'" + CharMatcher.javaIsoControl().replaceFrom(escaped, '?') + "'";
  }

  static SluiceException invalid(String value, DataType type) {
    return new SluiceException(
        ErrorCode.CONVERSION, "Cannot convert %s to %s.".formatted(quote(value), type));
  }

  static SluiceException overflow(String value, DataType type) {
    return new SluiceException(
        ErrorCode.OVERFLOW, "%s is out of range for %s.".formatted(quote(value), type));
  }

  private static Boolean toBit(String value) {
    if (Ascii.equalsIgnoreCase(value, "true")) {
      return true;
    }
    if (value.isEmpty() || Ascii.equalsIgnoreCase(value, "false")) {
      return false;
    }
    if (!INTEGER.matcher(value).matches()) {
      throw invalid(value, DataType.BIT);
    }
    return new BigInteger(value).signum() != 0;
  }

  private static long toInteger(String value, DataType type, long lowest, long highest) {
    if (value.isEmpty()) {
      return 0;
    }
    if (!INTEGER.matcher(value).matches()) {
      throw invalid(value, type);
    }
    BigInteger number = new BigInteger(value);
    long small = number.longValue();
    if (number.bitLength() >= Long.SIZE || small < lowest || small > highest) {
      throw overflow(value, type);
    }
    return small;
  }

  private static BigDecimal toDecimal(String value, DataType type) {
    BigDecimal number = rounded(value, value, type);
    if (number.precision() > type.precision()) {
      throw overflow(value, type);
    }
    return number;
  }

  /** The money kinds are integers of ten-thousandths, and have those integers' ranges. */
  private static BigDecimal toMoney(String value, DataType type, int bits) {
    String plain = CURRENCY.matcher(value).replaceFirst("$1").replace(",", "");
    BigDecimal number = rounded(value.isEmpty() ? "0" : plain, value, type);
    if (number.unscaledValue().bitLength() >= bits) {
      throw overflow(value, type);
    }
    return number;
  }

  private static BigDecimal rounded(String digits, String value, DataType type) {
    if (!DECIMAL.matcher(digits).matches()) {
      throw invalid(value, type);
    }
    return new BigDecimal(digits).setScale(type.scale(), RoundingMode.HALF_UP);
  }

  private static Number toFloating(String value, DataType type) {
    String digits = value.isEmpty() ? "0" : CharMatcher.anyOf("dD").replaceFrom(value, 'e');
    if (!FLOATING.matcher(digits).matches()) {
      throw invalid(value, type);
    }
    Number number =
        type.kind() == TypeKind.REAL ? (Number) Float.valueOf(digits) : Double.valueOf(digits);
    if (Double.isInfinite(number.doubleValue())) {
      throw overflow(value, type);
    }
    return number;
  }

  private static UUID toIdentifier(String value) {
    boolean braced = value.startsWith("{") && value.endsWith("}");
    String bare = braced ? value.substring(1, value.length() - 1) : value;
    if (!IDENTIFIER.matcher(bare).matches()) {
      throw invalid(value, DataType.UNIQUEIDENTIFIER);
    }
    return UUID.fromString(bare);
  }
}
