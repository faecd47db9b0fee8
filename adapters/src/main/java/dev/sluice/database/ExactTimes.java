package dev.sluice.database;

import com.google.common.base.Strings;
import com.google.common.math.LongMath;
import dev.sluice.error.ErrorCode;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalQueries;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and times that a type holds as they are, with no rounding and no change of zone. */
final class ExactTimes {
  private static final int LAST_YEAR = 9999;
  private static final int NANO_DIGITS = 9;
  private static final String TIME = "(\\d\\d):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9}))?)?";
  private static final Pattern TIME_OF_DAY = Pattern.compile(TIME);
  private static final Pattern MOMENT =
      Pattern.compile(
          "(?:(?<year>\\d{4})-(?<month>\\d\\d)-(?<day>\\d\\d))(?:[ T]"
              + TIME
              + " ?(?<offset>Z|[+-]\\d\\d(?::\\d\\d)?)?)?");
  private static final int HOUR_IN_MOMENT = 4;

  private ExactTimes() {}

  static Object parse(String text, DataType type) {
    boolean timeOnly = type.kind() == TypeKind.TIME;
    Matcher parts = (timeOnly ? TIME_OF_DAY : MOMENT).matcher(text);
    if (!parts.matches()) {
      throw ExactValues.misfit(ErrorCode.CONVERSION, text, type);
    }
    try {
      if (timeOnly) {
        return fit(time(parts, 1), type);
      }
      LocalDateTime local =
          LocalDate.of(
                  number(parts.group("year")),
                  number(parts.group("month")),
                  number(parts.group("day")))
              .atTime(time(parts, HOUR_IN_MOMENT));
      String offset = parts.group("offset");
      return fit(offset == null ? local : local.atOffset(ZoneOffset.of(offset)), type);
    } catch (DateTimeException e) {
      throw ExactValues.misfit(ErrorCode.CONVERSION, text, type);
    }
  }

  /** A value without an offset counts as UTC, which is the zone of the sessions. */
  static Object fit(Temporal value, DataType type) {
    LocalDate date = value.query(TemporalQueries.localDate());
    LocalTime time =
        Objects.requireNonNullElse(value.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
    ZoneOffset offset =
        Objects.requireNonNullElse(value.query(TemporalQueries.offset()), ZoneOffset.UTC);
    TypeKind kind = type.kind();
    boolean fits =
        time.toNanoOfDay() % LongMath.pow(10, NANO_DIGITS - type.scale()) == 0
            && (kind == TypeKind.DATETIMEOFFSET || offset.equals(ZoneOffset.UTC))
            && (kind != TypeKind.DATE || time.equals(LocalTime.MIDNIGHT))
            && (kind == TypeKind.TIME) == (date == null)
            && (date == null || (date.getYear() >= 1 && date.getYear() <= LAST_YEAR));
    if (!fits) {
      throw ExactValues.misfit(ErrorCode.CONVERSION, value, type);
    }
    if (date == null) {
      return time;
    }
    return switch (kind) {
      case DATE -> date;
      case DATETIMEOFFSET -> OffsetDateTime.of(date, time, offset);
      default -> date.atTime(time);
    };
  }

  private static LocalTime time(Matcher parts, int hourGroup) {
    String fraction = Strings.nullToEmpty(parts.group(hourGroup + 3));
    return LocalTime.of(
        number(parts.group(hourGroup)),
        number(parts.group(hourGroup + 1)),
        number(parts.group(hourGroup + 2)),
        number(Strings.padEnd(fraction, NANO_DIGITS, '0')));
  }

  private static int number(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }
}
