package dev.sluice.sql.function;

import com.google.common.math.LongMath;
import dev.sluice.error.ErrorCode;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.EngineSql;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Offsets;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.sql.expr.TemporalSql;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;

/** Functions that build a date or time from numbers, or give it an offset. */
final class DateConstructors {
  private static final ScalarOperator DATE =
      ScalarOperator.of("DATEFROMPARTS", "make_date($0, $1, $2)");
  private static final ScalarOperator JOIN =
      ScalarOperator.of(
          "DATE_AND_TIME", call -> TemporalSql.fromLocal("($0 + $1)", "0", Rex.type(call)));
  private static final ScalarOperator OFFSET =
      ScalarOperator.of(
          "OFFSET_FROM_PARTS",
          EngineSql.when(
              "sign($0) * sign($1) < 0 OR abs($1) > 59",
              EngineSql.fail(
                  DataType.INT,
                  ErrorCode.INVALID_ARGUMENT,
                  "The hours and minutes of an offset must have the same sign, and the minutes be below 60."),
              "$0 * 60 + $1"));

  private DateConstructors() {}

  static List<Builtin> all() {
    return List.of(
        define("DATEFROMPARTS(year, month, day)", "A date.", DateConstructors::date),
        define(
            "TIMEFROMPARTS(hour, minute, second, fraction, scale)",
            "A time. The fraction has `scale` digits, which is a constant.",
            arguments -> time(arguments, 0, scale(arguments))),
        define(
            "SMALLDATETIMEFROMPARTS(year, month, day, hour, minute)",
            "A smalldatetime.",
            arguments -> timestamp(arguments, DataType.SMALLDATETIME)),
        define(
            "DATETIMEFROMPARTS(year, month, day, hour, minute, second, millisecond)",
            "A datetime.",
            arguments -> timestamp(arguments, DataType.DATETIME)),
        define(
            "DATETIME2FROMPARTS(year, month, day, hour, minute, second, fraction, scale)",
            "A datetime2.",
            DateConstructors::datetime2),
        define(
            "DATETIMEOFFSETFROMPARTS(year, month, day, hour, minute, second, fraction, hours, minutes, scale)",
            "A datetimeoffset.",
            arguments ->
                Offsets.attach(
                    datetime2(arguments),
                    Rex.call(
                        OFFSET,
                        DataType.INT,
                        arguments.as(7, DataType.INT),
                        arguments.as(8, DataType.INT)))),
        define(
            "TODATETIMEOFFSET(date, offset)",
            "The same wall-clock time, with an offset in minutes or as '+05:30'.",
            arguments ->
                Offsets.attach(arguments.temporal(0, DataType.DATETIME2), arguments.get(1))),
        define(
            "SWITCHOFFSET(date, offset)",
            "The same instant at another offset.",
            arguments ->
                Offsets.switchTo(arguments.temporal(0, DateFunctions.ZONED), arguments.get(1))));
  }

  private static Builtin define(
      String signature, String description, Function<Arguments, RexNode> body) {
    return new Builtin(signature, Builtin.Category.DATE, description, body);
  }

  private static RexNode date(Arguments arguments) {
    RexNode date =
        Rex.call(
            DATE, DataType.DATE, Conversions.implicit(arguments.all().subList(0, 3), DataType.INT));
    return Rex.call(TemporalSql.IN_RANGE, DataType.DATE, date);
  }

  private static RexNode datetime2(Arguments arguments) {
    return timestamp(arguments, DataType.temporal(TypeKind.DATETIME2, scale(arguments)));
  }

  private static RexNode timestamp(Arguments arguments, DataType type) {
    return Rex.call(
        TemporalSql.IN_RANGE,
        type,
        Rex.call(JOIN, type, date(arguments), time(arguments, 3, type.scale())));
  }

  private static RexNode time(Arguments arguments, int first, int scale) {
    DataType type = DataType.temporal(TypeKind.TIME, scale);
    long perSecond = LongMath.pow(10, scale);
    String template =
        EngineSql.when(
            "least($0, $1, $2, $3) < 0 OR $0 > 23 OR $1 > 59 OR $2 > 59 OR $3 >= " + perSecond,
            EngineSql.fail(
                type,
                ErrorCode.INVALID_ARGUMENT,
                "An hour, minute, second or fraction is out of range."),
            "CAST(make_timestamp((($0 * 60 + $1) * 60 + $2) * 1000000 + $3 * 1000000 // "
                + perSecond
                + ") AS TIME)");
    List<RexNode> parts =
        IntStream.range(first, first + 4).mapToObj(index -> arguments.integer(index, 0)).toList();
    return Rex.call(
        ScalarOperator.of("TIMEFROMPARTS", template),
        type,
        Conversions.implicit(parts, DataType.BIGINT));
  }

  private static int scale(Arguments arguments) {
    int last = arguments.count() - 1;
    return Literals.constant(arguments.get(last), Integer.class)
        .filter(scale -> scale >= 0 && scale <= DataType.MAX_TIME_SCALE)
        .orElseThrow(() -> arguments.wrongType(last, "a constant from 0 to 7"));
  }
}
