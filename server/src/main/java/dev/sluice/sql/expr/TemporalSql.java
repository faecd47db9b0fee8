package dev.sluice.sql.expr;

import dev.sluice.error.ErrorCode;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.math.BigInteger;
import java.time.LocalDate;
import org.apache.calcite.rex.RexNode;

/** Engine SQL for dates and times, which are reckoned as microseconds from 1970. */
public final class TemporalSql {
  public static final long MICROS_PER_MINUTE = 60_000_000L;
  public static final long MICROS_PER_DAY = 24 * 60 * MICROS_PER_MINUTE;

  /** Day zero of datetime, and the date of a bare time. */
  static final long YEAR_1900 = micros(1900, 1, 1);

  /** Counting from here keeps values positive, so that integer division rounds down. */
  public static final long YEAR_0 = micros(0, 1, 1);

  /** A timestamp, cut to the call's type: rounded to its scale and checked against its range. */
  private static final ScalarOperator ROUND =
      ScalarOperator.of("ROUND_TIME", call -> round("epoch_us($0)", Rex.type(call)));

  public static final ScalarOperator IN_RANGE =
      ScalarOperator.of("IN_RANGE", call -> rangeCheck(Rex.type(call), false));
  static final ScalarOperator IN_RANGE_OR_NULL =
      ScalarOperator.of("IN_RANGE_OR_NULL", call -> rangeCheck(Rex.type(call), true));

  /** The instant of a datetimeoffset, by which it compares. */
  static final ScalarOperator INSTANT = ScalarOperator.of("INSTANT", utcMicros("$0"));

  private static final ScalarOperator PLUS =
      ScalarOperator.of("DATETIME_PLUS", "$0 + to_microseconds(" + sinceDayZero("$1") + ")");
  private static final ScalarOperator MINUS =
      ScalarOperator.of("DATETIME_MINUS", "$0 - to_microseconds(" + sinceDayZero("$1") + ")");

  private TemporalSql() {}

  /** The wall-clock value of any temporal type, as a TIMESTAMP. */
  public static String local(String sql, DataType type) {
    return switch (type.kind()) {
      case TIME -> "(DATE '1900-01-01' + " + sql + ")";
      case DATE -> "CAST(" + sql + " AS TIMESTAMP)";
      case DATETIMEOFFSET -> "make_timestamp(" + localMicros(sql) + ")";
      default -> sql;
    };
  }

  /** As {@link #local}, but a datetimeoffset is read in UTC. */
  public static String utc(String sql, DataType type) {
    return type.kind() == TypeKind.DATETIMEOFFSET
        ? "make_timestamp(" + utcMicros(sql) + ")"
        : local(sql, type);
  }

  public static String offsetMinutes(String sql) {
    return "(CAST(%s & %s AS BIGINT) - %s)"
        .formatted(sql, (1 << EngineSql.OFFSET_BITS) - 1, EngineSql.OFFSET_BIAS);
  }

  /** The offset in minutes of a value of any temporal type. */
  public static String offsetOrZero(String sql, DataType type) {
    return type.kind() == TypeKind.DATETIMEOFFSET ? offsetMinutes(sql) : "CAST(0 AS BIGINT)";
  }

  /** A value of the type from a wall-clock TIMESTAMP; the offset matters to datetimeoffset only. */
  public static String fromLocal(String timestamp, String offsetMinutes, DataType type) {
    return switch (type.kind()) {
      case DATE -> "CAST(" + timestamp + " AS DATE)";
      case TIME -> "CAST(" + round("epoch_us(" + timestamp + ")", type) + " AS TIME)";
      case DATETIMEOFFSET ->
          "CAST(epoch_us(%s) - %s * %s AS HUGEINT) * %s + %s + %s"
              .formatted(
                  round("epoch_us(" + timestamp + ")", type),
                  offsetMinutes,
                  MICROS_PER_MINUTE,
                  1 << EngineSql.OFFSET_BITS,
                  offsetMinutes,
                  EngineSql.OFFSET_BIAS);
      default -> round("epoch_us(" + timestamp + ")", type);
    };
  }

  /** Converts between temporal types. */
  static String convert(DataType from, DataType to) {
    boolean sameForm =
        EngineSql.type(from).equals(EngineSql.type(to))
            || (from.kind() == TypeKind.DATE && to.kind().isTimestamp());
    if (sameForm && isLossless(from, to)) {
      return "$0";
    }
    return fromLocal(local("$0", from), offsetOrZero("$0", from), to);
  }

  /** Whether every value of one type is, within the range of the other, a value of it too. */
  static boolean isLossless(DataType from, DataType to) {
    return switch (to.kind()) {
      case DATE -> from.kind() == TypeKind.DATE;
      case SMALLDATETIME -> from.kind() == TypeKind.DATE || from.kind() == TypeKind.SMALLDATETIME;
      case DATETIME -> from.kind() == TypeKind.DATETIME || from.scale() <= 2;
      default -> to.scale() >= Math.min(from.scale(), 6);
    };
  }

  static String fromDays(DataType to) {
    return round(
        "(%s + CAST(CAST($0 AS DOUBLE) * %s AS BIGINT))".formatted(YEAR_1900, MICROS_PER_DAY), to);
  }

  static String toDays() {
    return "CAST(" + sinceDayZero("$0") + " AS DOUBLE) / " + MICROS_PER_DAY;
  }

  /** CAST to text. */
  static String text(DataType type) {
    String local = local("$0", type);
    int digits = type.scale() == 0 ? 0 : type.scale() + 1;
    String time = "left(strftime(%s, '%%H:%%M:%%S.%%f0'), %s)".formatted(local, 8 + digits);
    String date = "strftime(%s, '%%Y-%%m-%%d')".formatted(local);
    return switch (type.kind()) {
      case DATE -> date;
      case TIME -> time;
      case DATETIME2 -> date + " || ' ' || " + time;
      case DATETIMEOFFSET -> date + " || ' ' || " + time + " || ' ' || " + offsetText("$0");
      default ->
          "printf('%s %2d %04d %2d:%s', strftime($0, '%b'), day($0), year($0),"
              + " (hour($0) + 11) % 12 + 1, strftime($0, '%M%p'))";
    };
  }

  public static String offsetText(String sql) {
    String minutes = offsetMinutes(sql);
    return "printf('%s%02d:%02d', "
        + EngineSql.when(minutes + " < 0", "'-'", "'+'")
        + ", abs(%s) // 60, abs(%s) %% 60)".formatted(minutes, minutes);
  }

  static RexNode addDatetimes(Operation operation, RexNode left, RexNode right, DataType type) {
    RexNode exact =
        Rex.call(operation == Operation.ADD ? PLUS : MINUS, DataType.DATETIME2, left, right);
    return Rex.call(IN_RANGE, type, Rex.call(ROUND, type, exact));
  }

  /** A TIMESTAMP from microseconds, rounded half up to what the type can hold. */
  private static String round(String micros, DataType type) {
    String positive = "(" + micros + " - (" + YEAR_0 + "))";
    String rounded;
    if (type.kind() == TypeKind.DATETIME) {
      // Ticks of 1/300 s, shown as the nearest millisecond.
      rounded = "((%s * 3 + 5000) // 10000 * 10 + 1) // 3 * 1000".formatted(positive);
    } else {
      long unit =
          type.kind() == TypeKind.SMALLDATETIME
              ? MICROS_PER_MINUTE
              : BigInteger.TEN.pow(Math.max(6 - type.scale(), 0)).longValue();
      rounded = "(%s + %s) // %s * %s".formatted(positive, unit / 2, unit, unit);
    }
    return "make_timestamp(" + rounded + " + (" + YEAR_0 + "))";
  }

  private static String rangeCheck(DataType type, boolean tolerant) {
    String range =
        switch (type.kind()) {
          case SMALLDATETIME -> "'1900-01-01' AND TIMESTAMP '2079-06-06 23:59:00'";
          case DATETIME -> "'1753-01-01' AND TIMESTAMP '9999-12-31 23:59:59.999999'";
          default -> "'0001-01-01' AND TIMESTAMP '9999-12-31 23:59:59.999999'";
        };
    String failure =
        tolerant
            ? "NULL"
            : EngineSql.fail(
                type, ErrorCode.OVERFLOW, "A date lies outside the range of " + type + ".");
    return EngineSql.when(local("$0", type) + " NOT BETWEEN TIMESTAMP " + range, failure, "$0");
  }

  private static String utcMicros(String sql) {
    return "CAST(" + sql + " >> " + EngineSql.OFFSET_BITS + " AS BIGINT)";
  }

  private static String localMicros(String sql) {
    return utcMicros(sql) + " + " + offsetMinutes(sql) + " * " + MICROS_PER_MINUTE;
  }

  private static String sinceDayZero(String timestamp) {
    return "epoch_us(" + timestamp + ") - (" + YEAR_1900 + ")";
  }

  private static long micros(int year, int month, int day) {
    return LocalDate.of(year, month, day).toEpochDay() * MICROS_PER_DAY;
  }
}
