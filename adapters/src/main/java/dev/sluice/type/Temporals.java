package dev.sluice.type;

import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import com.google.common.base.Strings;
import com.google.common.math.LongMath;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a written date or time, and each type's rounding and range. A part that makes no
 * sense throws {@link DateTimeException}.
 */
final class Temporals {
  static final LocalDate DAY_ZERO = LocalDate.of(1900, 1, 1);

  private static final LocalDate FIRST_DAY = LocalDate.of(1, 1, 1);
  private static final LocalDate LAST_DAY = LocalDate.of(9999, 12, 31);
  private static final LocalDate FIRST_DATETIME = LocalDate.of(1753, 1, 1);
  private static final LocalDate LAST_SMALLDATETIME = LocalDate.of(2079, 6, 6);
  private static final int NANO_DIGITS = 9;
  private static final int MICRO_DIGITS = 6;
  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final long DATETIME_TICKS_PER_SECOND = 300;
  private static final int WIDEST_OFFSET_SECONDS = 14 * 3600;

  private Temporals() {}

  /** The moment as a value of the type. Types without an offset keep the wall clock. */
  static Object fit(OffsetDateTime moment, DataType type, String text) {
    LocalDateTime local = moment.toLocalDateTime();
    Bounds bounds = new Bounds(type, text);
    return switch (type.kind()) {
      case DATE -> bounds.check(local, FIRST_DAY, LAST_DAY).toLocalDate();
      case TIME -> roundToScale(local, type, local.toLocalDate()).toLocalTime();
      case SMALLDATETIME ->
          bounds.check(
              roundToTick(local).plusSeconds(30).withSecond(0).withNano(0),
              DAY_ZERO,
              LAST_SMALLDATETIME);
      case DATETIME -> bounds.check(roundToTick(local), FIRST_DATETIME, LAST_DAY);
      case DATETIME2 -> bounds.check(roundToScale(local, type, LAST_DAY), FIRST_DAY, LAST_DAY);
      default -> {
        LocalDateTime rounded =
            bounds.check(roundToScale(local, type, LAST_DAY), FIRST_DAY, LAST_DAY);
        bounds.check(
            rounded.minusSeconds(moment.getOffset().getTotalSeconds()), FIRST_DAY, LAST_DAY);
        yield rounded.atOffset(moment.getOffset());
      }
    };
  }

  private record Bounds(DataType type, String text) {
    LocalDateTime check(LocalDateTime value, LocalDate first, LocalDate last) {
      if (value.toLocalDate().isBefore(first) || value.toLocalDate().isAfter(last)) {
        throw TextConverter.overflow(text, type);
      }
      return value;
    }
  }

  /**
   * Rounds to the type's scale, but never past the end of {@code lastDay}. A seventh digit, which
   * is not held, is dropped rather than rounded: 23:59:59.9999999 must stay in its day.
   */
  private static LocalDateTime roundToScale(LocalDateTime value, DataType type, LocalDate lastDay) {
    long unit = LongMath.pow(10, NANO_DIGITS - type.scale());
    LocalDateTime rounded =
        value.withNano(0).plusNanos((value.get(NANO_OF_SECOND) + unit / 2) / unit * unit);
    LocalDateTime kept = rounded.toLocalDate().isAfter(lastDay) ? value : rounded;
    long held = LongMath.pow(10, NANO_DIGITS - Math.min(type.scale(), MICRO_DIGITS));
    return kept.minusNanos(kept.get(NANO_OF_SECOND) % held);
  }

  /** datetime counts in 300ths of a second, which show as .000, .003 and .007. */
  private static LocalDateTime roundToTick(LocalDateTime value) {
    long ticks =
        (value.get(NANO_OF_SECOND) * DATETIME_TICKS_PER_SECOND + NANOS_PER_SECOND / 2)
            / NANOS_PER_SECOND;
    long millis = (ticks * 10 + 1) / 3;
    return value.withNano(0).plusNanos(millis * 1_000_000);
  }

  static int number(@Nullable String digits, int absent) {
    return digits == null || digits.isEmpty() ? absent : Integer.parseInt(digits);
  }

  /** Two digits mean 1950 to 2049. */
  static int year(String digits) {
    int year = Integer.parseInt(digits);
    return digits.length() > 2 ? year : year + (year < 50 ? 2000 : 1900);
  }

  /** A number, or an upper-case English name in full or in three letters. */
  static int month(@Nullable String text) {
    if (text == null || text.isEmpty() || Character.isDigit(text.charAt(0))) {
      return number(text, 1);
    }
    for (Month month : Month.values()) {
      if (month.name().equals(text) || (text.length() == 3 && month.name().startsWith(text))) {
        return month.getValue();
      }
    }
    throw new DateTimeException("Not a month");
  }

  static int hour(int hour, @Nullable String half) {
    if (half == null) {
      return hour;
    }
    boolean morning = half.equals("AM");
    if (morning ? hour > 12 : hour == 0) {
      throw new DateTimeException("The hour contradicts AM or PM");
    }
    return morning ? hour % 12 : hour < 12 ? hour + 12 : hour;
  }

  static int nanos(@Nullable String fraction) {
    return fraction == null ? 0 : Integer.parseInt(Strings.padEnd(fraction, NANO_DIGITS, '0'));
  }

  static ZoneOffset offset(@Nullable String text) {
    if (text == null) {
      return ZoneOffset.UTC;
    }
    ZoneOffset offset =
        ZoneOffset.of(text.indexOf(':') == 2 ? text.charAt(0) + "0" + text.substring(1) : text);
    if (Math.abs(offset.getTotalSeconds()) > WIDEST_OFFSET_SECONDS) {
      throw new DateTimeException("The offset is too wide");
    }
    return offset;
  }
}
