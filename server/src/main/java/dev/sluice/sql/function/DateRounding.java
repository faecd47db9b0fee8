package dev.sluice.sql.function;

import dev.sluice.error.ErrorCode;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.EngineSql;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.sql.expr.TemporalSql;
import dev.sluice.type.DataType;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** Functions that move a date back to the start of a period. */
final class DateRounding {
  /** With a datepart, the name of DATETRUNC's operator. */
  static final String START_OF = "START_OF_";

  private static final ScalarOperator POSITIVE =
      ScalarOperator.of(
          "BUCKET_WIDTH",
          EngineSql.when(
              "$0 <= 0",
              EngineSql.fail(
                  DataType.BIGINT,
                  ErrorCode.INVALID_ARGUMENT,
                  "The width passed to DATE_BUCKET must be positive."),
              "$0"));

  private DateRounding() {}

  static List<Builtin> all() {
    return List.of(
        new Builtin(
            "DATETRUNC(datepart, date)",
            Builtin.Category.DATE,
            "The start of the unit. Weeks follow DATEFIRST.",
            DateRounding::truncate),
        new Builtin(
            "DATE_BUCKET(datepart, width, date[, origin])",
            Builtin.Category.DATE,
            "The start of the bucket of so many units, counted from 1900-01-01 or `origin`.",
            DateRounding::bucket));
  }

  private static RexNode truncate(Arguments arguments) {
    DatePart part = arguments.datePart();
    RexNode date = arguments.temporal(1, DataType.DATETIME2);
    DateFunctions.requirePart(part, date, arguments, 1);
    DataType type = Rex.type(date);
    if ((part == DatePart.MILLISECOND && type.scale() < 3)
        || (part == DatePart.MICROSECOND && type.scale() < 6)) {
      throw arguments.wrongType(1, "a type that has a " + part.sqlName());
    }
    String local = TemporalSql.local("$0", type);
    String start =
        switch (part) {
          case WEEKDAY, NANOSECOND, TZOFFSET -> throw part.notFor("DATETRUNC");
          case WEEK ->
              "(date_trunc('day', %s) - to_days(CAST(%s - 1 AS INTEGER)))"
                  .formatted(local, DatePart.WEEKDAY.of(local));
          case ISO_WEEK -> "date_trunc('week', " + local + ")";
          case DAYOFYEAR -> "date_trunc('day', " + local + ")";
          default -> "date_trunc('" + part.sqlName() + "', " + local + ")";
        };
    String template =
        TemporalSql.fromLocal(
            "CAST(" + start + " AS TIMESTAMP)", TemporalSql.offsetOrZero("$0", type), type);
    return DateFunctions.inRange(
        Rex.call(
            ScalarOperator.of(START_OF + part, template),
            type,
            DateFunctions.withDateFirst(part, date, arguments)));
  }

  private static RexNode bucket(Arguments arguments) {
    DatePart part = arguments.datePart();
    RexNode date = arguments.temporal(2, DataType.DATETIME2);
    DateFunctions.requirePart(part, date, arguments, 2);
    DataType type = Rex.type(date);
    RexNode dayZero = Conversions.implicit(Literals.of("1900-01-01 00:00"), type);
    RexNode origin =
        arguments.count() > 3 ? Rex.coalesce(List.of(arguments.as(3, type), dayZero)) : dayZero;
    String moment = TemporalSql.utc("$0", type);
    String from = TemporalSql.utc("$2", type);
    String start =
        switch (part) {
          case YEAR -> monthBucket(moment, from, "($1 * 12)");
          case QUARTER -> monthBucket(moment, from, "($1 * 3)");
          case MONTH -> monthBucket(moment, from, "$1");
          case WEEK, DAY, HOUR, MINUTE, SECOND, MILLISECOND ->
              "%s + to_microseconds(%s)"
                  .formatted(
                      from,
                      floor(
                          "(epoch_us(%s) - epoch_us(%s))".formatted(moment, from),
                          "($1 * " + part.micros() + ")"));
          default -> throw part.notFor("DATE_BUCKET");
        };
    String offset = TemporalSql.offsetOrZero("$0", type);
    String template =
        TemporalSql.fromLocal("(" + start + " + to_minutes(" + offset + "))", offset, type);
    RexNode width = Rex.call(POSITIVE, DataType.BIGINT, arguments.as(1, DataType.BIGINT));
    return DateFunctions.inRange(
        Rex.call(ScalarOperator.of("BUCKET_OF_" + part, template), type, date, width, origin));
  }

  /** The last month does not count until the origin's day and time have come in it. */
  private static String monthBucket(String moment, String origin, String width) {
    String months =
        "(" + DatePart.MONTH.unitNumber(moment) + " - " + DatePart.MONTH.unitNumber(origin) + ")";
    String whole =
        "(%1$s - CAST(%2$s + to_months(CAST(%1$s AS INTEGER)) > %3$s AS INTEGER))"
            .formatted(months, origin, moment);
    return origin + " + to_months(CAST(" + floor(whole, width) + " AS INTEGER))";
  }

  /** The greatest multiple of the width that is not above the number, which may be negative. */
  private static String floor(String number, String width) {
    return "(%1$s - (%1$s %% %2$s + %2$s) %% %2$s)".formatted(number, width);
  }
}
