package dev.sluice.driver;

import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Moves between java.time, which the wire uses, and java.sql's dates and times. Field values are
 * kept, so 0001-01-01 stays 0001-01-01 though java.sql counts its days in the Julian calendar.
 */
@SuppressWarnings("JavaUtilDate")
final class Temporals {
  private static final int NANOS_PER_MILLI = 1_000_000;
  private static final Pattern TEXT =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)?[ T]?(\\d\\d:[\\d:.]+)? ?(Z|[+-]\\d\\d:\\d\\d)?");

  private Temporals() {}

  static Object to(Class<?> target, Object value) throws SQLException {
    if (target == LocalDate.class) {
      return toLocalDateTime(value, target).toLocalDate();
    } else if (target == LocalTime.class) {
      return toLocalDateTime(value, target).toLocalTime();
    } else if (target == LocalDateTime.class) {
      return toLocalDateTime(value, target);
    } else if (target == OffsetDateTime.class) {
      return toOffsetDateTime(value, target);
    } else if (target == ZonedDateTime.class) {
      return toOffsetDateTime(value, target).toZonedDateTime();
    } else if (target == Instant.class) {
      return toOffsetDateTime(value, target).toInstant();
    } else if (target == Date.class) {
      return toDate(value, null);
    } else if (target == Time.class) {
      return toTime(value, null);
    } else if (target == Timestamp.class || target == java.util.Date.class) {
      return toTimestamp(value, null);
    } else if (target == Calendar.class) {
      Calendar calendar = new GregorianCalendar();
      calendar.setTime(toTimestamp(value, null));
      return calendar;
    }
    throw Conversions.cannotConvert(value, target);
  }

  static Date toDate(Object value, @Nullable Calendar zone) throws SQLException {
    LocalDate date = toLocalDateTime(value, Date.class).toLocalDate();
    return zone == null ? Date.valueOf(date) : new Date(millis(date.atStartOfDay(), zone));
  }

  static Time toTime(Object value, @Nullable Calendar zone) throws SQLException {
    return toSqlTime(toLocalDateTime(value, Time.class).toLocalTime(), zone);
  }

  static Time toSqlTime(LocalTime time, @Nullable Calendar zone) {
    return new Time(millis(LocalDate.EPOCH.atTime(time), zone));
  }

  /** A value with an offset gives its instant, whatever the zone. */
  static Timestamp toTimestamp(Object value, @Nullable Calendar zone) throws SQLException {
    Object parsed = parseIfText(value, Timestamp.class);
    if (parsed instanceof OffsetDateTime) {
      return Timestamp.from(((OffsetDateTime) parsed).toInstant());
    }
    LocalDateTime fields = toLocalDateTime(parsed, Timestamp.class);
    Timestamp timestamp =
        zone == null ? Timestamp.valueOf(fields) : new Timestamp(millis(fields, zone));
    timestamp.setNanos(fields.get(ChronoField.NANO_OF_SECOND));
    return timestamp;
  }

  /** What a clock in the zone shows at that moment, as the java.time class that matches. */
  static Object fromSql(java.util.Date moment, @Nullable Calendar zone) {
    Calendar fields = calendar(zone);
    fields.setTimeInMillis(moment.getTime());
    int year = fields.get(Calendar.YEAR);
    // Adding days copes with a Julian leap day that the ISO calendar lacks.
    LocalDate date =
        LocalDate.of(
                fields.get(Calendar.ERA) == GregorianCalendar.AD ? year : 1 - year,
                fields.get(Calendar.MONTH) + 1,
                1)
            .plusDays(fields.get(Calendar.DAY_OF_MONTH) - 1L);
    int nanos =
        moment instanceof Timestamp
            ? ((Timestamp) moment).getNanos()
            : fields.get(Calendar.MILLISECOND) * NANOS_PER_MILLI;
    LocalTime time =
        LocalTime.of(
            fields.get(Calendar.HOUR_OF_DAY),
            fields.get(Calendar.MINUTE),
            fields.get(Calendar.SECOND),
            nanos);
    if (moment instanceof Date) {
      return date;
    }
    return moment instanceof Time ? time : date.atTime(time);
  }

  private static LocalDateTime toLocalDateTime(Object value, Class<?> target) throws SQLException {
    Object parsed = parseIfText(value, target);
    if (parsed instanceof LocalDateTime) {
      return (LocalDateTime) parsed;
    } else if (parsed instanceof OffsetDateTime) {
      return ((OffsetDateTime) parsed).toLocalDateTime();
    } else if (parsed instanceof LocalDate && target != Time.class && target != LocalTime.class) {
      return ((LocalDate) parsed).atStartOfDay();
    } else if (parsed instanceof LocalTime && target != Date.class && target != LocalDate.class) {
      return LocalDate.EPOCH.atTime((LocalTime) parsed);
    }
    throw Conversions.cannotConvert(value, target);
  }

  /** A value without an offset is taken as UTC, as T-SQL's cast takes it. */
  private static OffsetDateTime toOffsetDateTime(Object value, Class<?> target)
      throws SQLException {
    Object parsed = parseIfText(value, target);
    return parsed instanceof OffsetDateTime
        ? (OffsetDateTime) parsed
        : toLocalDateTime(parsed, target).atOffset(ZoneOffset.UTC);
  }

  private static Object parseIfText(Object value, Class<?> target) throws SQLException {
    if (!(value instanceof String)) {
      return value;
    }
    Matcher parts = TEXT.matcher(((String) value).trim());
    if (!parts.matches()
        || (parts.group(1) == null && (parts.group(2) == null || parts.group(3) != null))) {
      throw Conversions.cannotConvert(value, target);
    }
    try {
      LocalTime time =
          parts.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(2));
      if (parts.group(1) == null) {
        return time;
      }
      LocalDateTime timestamp = LocalDate.parse(parts.group(1)).atTime(time);
      return parts.group(3) == null ? timestamp : timestamp.atOffset(ZoneOffset.of(parts.group(3)));
    } catch (DateTimeException e) {
      throw Conversions.cannotConvert(value, target);
    }
  }

  private static long millis(LocalDateTime value, @Nullable Calendar zone) {
    Calendar fields = calendar(zone);
    fields.clear();
    fields.set(
        value.getYear(),
        value.getMonthValue() - 1,
        value.getDayOfMonth(),
        value.getHour(),
        value.getMinute(),
        value.getSecond());
    return fields.getTimeInMillis() + value.getNano() / NANOS_PER_MILLI;
  }

  /** Takes only the caller's zone: their calendar may be Buddhist, and is not ours to change. */
  private static Calendar calendar(@Nullable Calendar zone) {
    return new GregorianCalendar(
        zone == null ? TimeZone.getDefault() : zone.getTimeZone(), Locale.ROOT);
  }
}
