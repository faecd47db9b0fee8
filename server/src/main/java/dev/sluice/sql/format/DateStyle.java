package dev.sluice.sql.format;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.DataType;
import dev.sluice.type.TextConverter;
import dev.sluice.type.TypeKind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A style of CONVERT for dates and times. The patterns are strftime's, but for {@code %e} and
 * {@code %l}, a day and an hour padded with a blank, and {@code %f}, the fraction with its mark.
 *
 * @param date empty if the style shows none; likewise {@code time}
 */
public record DateStyle(int number, String date, String time) {
  private static final int WITH_CENTURY = 100;
  private static final Pattern NUMERIC_DATE =
      Pattern.compile(" *+(\\d{1,4})[-/.](\\d\\d?)[-/.](\\d{1,4})(?!\\d)(.*)", Pattern.DOTALL);

  public static DateStyle of(int number) {
    String year = number < WITH_CENTURY ? "%y" : "%Y";
    return switch (number) {
      case 0, 100 -> new DateStyle(number, "%b %e %Y", "%l:%M%p");
      case 1, 101 -> new DateStyle(number, "%m/%d/" + year, "");
      case 2, 102 -> new DateStyle(number, year + ".%m.%d", "");
      case 3, 103 -> new DateStyle(number, "%d/%m/" + year, "");
      case 4, 104 -> new DateStyle(number, "%d.%m." + year, "");
      case 5, 105 -> new DateStyle(number, "%d-%m-" + year, "");
      case 6, 106 -> new DateStyle(number, "%d %b " + year, "");
      case 7, 107 -> new DateStyle(number, "%b %d, " + year, "");
      case 8, 24, 108 -> new DateStyle(number, "", "%H:%M:%S");
      case 9, 109 -> new DateStyle(number, "%b %e %Y", "%l:%M:%S%f%p");
      case 10, 110 -> new DateStyle(number, "%m-%d-" + year, "");
      case 11, 111 -> new DateStyle(number, year + "/%m/%d", "");
      case 12, 112 -> new DateStyle(number, year + "%m%d", "");
      case 13, 113 -> new DateStyle(number, "%d %b %Y", "%H:%M:%S%f");
      case 14, 114 -> new DateStyle(number, "", "%H:%M:%S%f");
      case 20, 120 -> new DateStyle(number, "%Y-%m-%d", "%H:%M:%S");
      case 21, 25, 121, 126, 127 -> new DateStyle(number, "%Y-%m-%d", "%H:%M:%S%f");
      case 22 -> new DateStyle(number, "%m/%d/%y", "%l:%M:%S %p");
      case 23 -> new DateStyle(number, "%Y-%m-%d", "");
      case 130, 131 ->
          throw new SluiceException(
              ErrorCode.NOT_SUPPORTED,
              "The Hijri style " + number + " of CONVERT is not supported.");
      default ->
          throw new SluiceException(
              ErrorCode.INVALID_ARGUMENT,
              number
                  + " is not a style of CONVERT for dates. Use one such as 23, 101, 112 or 121.");
    };
  }

  /** Whether a T joins date and time, and a fraction of zero is left out. */
  public boolean isIso() {
    return number == 126 || number == 127;
  }

  /** Whether it is in UTC that a datetimeoffset is written. */
  public boolean isUtc() {
    return number == 127;
  }

  /** Text as CAST reads it, except that the style gives the order of an all-number date. */
  public Object parse(String text, DataType type) {
    Matcher parts = NUMERIC_DATE.matcher(text);
    if (!parts.matches() || date.isEmpty() || date.contains("%b")) {
      return TextConverter.convert(text, type);
    }
    boolean beginsWithYear = parts.group(1).length() == 4;
    boolean hasCentury = beginsWithYear || parts.group(3).length() == 4;
    boolean isOldType = type.kind() == TypeKind.DATETIME || type.kind() == TypeKind.SMALLDATETIME;
    String order =
        switch (date.charAt(1)) {
          case 'd' ->
              !beginsWithYear || parts.group(4).startsWith("T")
                  ? dayFirst(beginsWithYear)
                  : isOldType ? "$1-$3-$2" : "";
          case 'm' -> "$1/$2/$3";
          case 'y' -> "$2/$3/$1";
          default -> beginsWithYear || isOldType ? "$1/$2/$3" : "";
        };
    SluiceException mismatch = null;
    if (!order.isEmpty() && hasCentury == date.contains("%Y")) {
      try {
        return TextConverter.convert(parts.replaceFirst(order + "$4"), type);
      } catch (SluiceException e) {
        // Its message would show the parts in an order that the user did not write.
        mismatch = e;
      }
    }
    throw new SluiceException(
        ErrorCode.CONVERSION,
        "Cannot convert %s to %s in style %s.".formatted(TextConverter.quote(text), type, number),
        mismatch);
  }

  private static String dayFirst(boolean isIsoTimestamp) {
    return isIsoTimestamp ? "$1-$2-$3" : "$2/$1/$3";
  }
}
