package dev.sluice.wire;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.UUID;

/** Values as text, spelt as SQL Server's clients spell them. */
public final class TextForms {
  /** The scale that shows as many digits of a second as the value has. */
  public static final int ANY_SCALE = -1;

  private static final int NANO_DIGITS = 9;
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT);
  private static final DateTimeFormatter OFFSET = DateTimeFormatter.ofPattern(" xxx", Locale.ROOT);
  private static final String HEX_DIGITS = "0123456789ABCDEF";

  private TextForms() {}

  /**
   * @param value of a class that {@link Values} lists
   * @param scale how many digits of a second to show
   */
  public static String of(Object value, int scale) {
    if (value instanceof String) {
      return (String) value;
    } else if (value instanceof BigDecimal) {
      return ((BigDecimal) value).toPlainString();
    } else if (value instanceof Boolean) {
      return (Boolean) value ? "1" : "0";
    } else if (value instanceof byte[]) {
      return hex((byte[]) value);
    } else if (value instanceof UUID) {
      return value.toString().toUpperCase(Locale.ROOT);
    } else if (value instanceof LocalTime) {
      return time((LocalTime) value, scale);
    } else if (value instanceof LocalDateTime) {
      LocalDateTime timestamp = (LocalDateTime) value;
      return timestamp.toLocalDate() + " " + time(timestamp.toLocalTime(), scale);
    } else if (value instanceof OffsetDateTime) {
      OffsetDateTime moment = (OffsetDateTime) value;
      return of(moment.toLocalDateTime(), scale) + OFFSET.format(moment);
    }
    return value.toString();
  }

  /** Adds blanks up to a length in code points. */
  public static String pad(String text, int length) {
    int missing = length - text.codePointCount(0, text.length());
    return missing > 0 ? text + " ".repeat(missing) : text;
  }

  private static String time(LocalTime time, int scale) {
    if (scale == ANY_SCALE) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
    String digits = Integer.toString(time.get(ChronoField.NANO_OF_SECOND));
    String fraction = "0".repeat(NANO_DIGITS - digits.length()) + digits;
    return SECONDS.format(time) + (scale == 0 ? "" : "." + fraction.substring(0, scale));
  }

  private static String hex(byte[] bytes) {
    StringBuilder text = new StringBuilder(2 * bytes.length);
    for (byte value : bytes) {
      text.append(HEX_DIGITS.charAt((value >> 4) & 0xf)).append(HEX_DIGITS.charAt(value & 0xf));
    }
    return text.toString();
  }
}
