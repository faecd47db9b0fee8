package dev.sluice.sql.format;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers as FORMAT, STR and CONVERT write them. */
public final class NumberFormats {
  private static final Pattern STANDARD = Pattern.compile("([A-Za-z])(\\d{0,2})");
  private static final int FLOAT_DIGITS = 15;
  private static final int REAL_DIGITS = 7;
  private static final int MOST_STR_DECIMALS = 16;

  /** Enough digits to tell any two floats apart. */
  private static final MathContext DISTINCT = new MathContext(17);

  private NumberFormats() {}

  /** FORMAT; null if .NET would reject the pattern. */
  public static @Nullable String format(
      BigDecimal exact, TypeKind kind, String pattern, Culture culture) {
    int floatDigits = kind == TypeKind.REAL ? REAL_DIGITS : FLOAT_DIGITS;
    BigDecimal number = kind.isFloating() ? exact.round(new MathContext(floatDigits)) : exact;
    Matcher standard = STANDARD.matcher(pattern.isEmpty() ? "G" : pattern);
    if (!standard.matches()) {
      return PatternToken.split(pattern)
          .map(tokens -> CustomNumberPattern.format(number, tokens, culture))
          .orElse(null);
    }
    char letter = standard.group(1).charAt(0);
    OptionalInt digits =
        standard.group(2).isEmpty()
            ? OptionalInt.empty()
            : OptionalInt.of(Integer.parseInt(standard.group(2)));
    String mark = Ascii.isUpperCase(letter) ? "E" : "e";
    return switch (Ascii.toUpperCase(letter)) {
      case 'F' -> fixed(number, digits.orElse(2), false, culture);
      case 'N' -> fixed(number, digits.orElse(2), true, culture);
      case 'P' ->
          fixed(number.movePointRight(2), digits.orElse(2), true, culture) + culture.percent();
      case 'C' -> {
        BigDecimal amount = number.setScale(digits.orElse(2), RoundingMode.HALF_UP);
        yield culture
            .currency()
            .get(amount.signum() < 0 ? 1 : 0)
            .replace("n", fixed(amount.abs(), amount.scale(), true, culture));
      }
      case 'E' ->
          scientific(digits.orElse(6) < floatDigits ? number : exact, digits.orElse(6), mark, 3)
              .replace('.', culture.point());
      case 'G' -> {
        int significant =
            digits.orElse(0) == 0 && kind.isFloating() ? floatDigits : digits.orElse(0);
        yield (significant == 0 ? exact.toPlainString() : general(exact, significant, mark, 2))
            .replace('.', culture.point());
      }
      case 'R' ->
          kind.isFloating()
              ? general(exact, number.compareTo(exact) == 0 ? floatDigits : floatDigits + 2, "E", 2)
                  .replace('.', culture.point())
              : null;
      case 'D' ->
          kind.isInteger()
              ? (number.signum() < 0 ? "-" : "")
                  + Strings.padStart(number.abs().toPlainString(), digits.orElse(0), '0')
              : null;
      case 'X' ->
          kind.isInteger()
              ? hexadecimal(number.longValue(), kind, digits.orElse(0), letter == 'X')
              : null;
      default -> null;
    };
  }

  /** STR, which gives up decimals before it gives up. */
  public static @Nullable String rightAligned(double number, int length, int decimals) {
    if (length <= 0 || length > DataType.longestLength(TypeKind.VARCHAR) || decimals < 0) {
      return null;
    }
    BigDecimal exact = new BigDecimal(number).round(DISTINCT);
    for (int scale = Math.min(decimals, MOST_STR_DECIMALS); scale >= 0; scale--) {
      String text = exact.setScale(scale, RoundingMode.HALF_UP).toPlainString();
      if (text.length() <= length) {
        return Strings.padStart(text, length, ' ');
      }
    }
    return "*".repeat(length);
  }

  /** With an exponent, and exactly so many digits after the point. */
  public static String scientific(
      BigDecimal number, int decimals, String mark, int exponentDigits) {
    BigDecimal rounded = number.round(new MathContext(decimals + 1));
    int exponent = exponent(rounded);
    return rounded
            .scaleByPowerOfTen(-exponent)
            .setScale(decimals, RoundingMode.HALF_UP)
            .toPlainString()
        + mark
        + (exponent < 0 ? "-" : "+")
        + Strings.padStart(Integer.toString(Math.abs(exponent)), exponentDigits, '0');
  }

  /** At most so many digits, with an exponent only if the number is very large or small. */
  public static String general(BigDecimal number, int digits, String mark, int exponentDigits) {
    BigDecimal rounded = number.round(new MathContext(digits)).stripTrailingZeros();
    int exponent = exponent(rounded);
    return exponent >= -4 && exponent < digits
        ? rounded.toPlainString()
        : scientific(rounded, rounded.precision() - 1, mark, exponentDigits);
  }

  static int exponent(BigDecimal number) {
    return number.signum() == 0 ? 0 : number.precision() - number.scale() - 1;
  }

  private static String fixed(BigDecimal number, int decimals, boolean grouped, Culture culture) {
    String pattern = "%" + (grouped ? "," : "") + "." + decimals + "f";
    return String.format(Locale.ROOT, pattern, number.setScale(decimals, RoundingMode.HALF_UP))
        .replace(',', '_')
        .replace('.', culture.point())
        .replace('_', culture.group());
  }

  private static String hexadecimal(long number, TypeKind kind, int digits, boolean upperCase) {
    long bits =
        switch (kind) {
          case SMALLINT -> Short.toUnsignedLong((short) number);
          case INT -> Integer.toUnsignedLong((int) number);
          default -> number;
        };
    String text = Strings.padStart(Long.toHexString(bits), digits, '0');
    return upperCase ? Ascii.toUpperCase(text) : text;
  }
}
