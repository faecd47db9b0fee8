package dev.sluice.sql.function;

import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.sql.expr.TemporalSql;
import dev.sluice.type.DataType;
import dev.sluice.type.TextConverter;
import dev.sluice.type.TypeKind;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** Functions on dates and times. The clock is UTC, as in Synapse. */
final class DateFunctions {
  static final DataType ZONED = DataType.temporal(TypeKind.DATETIMEOFFSET, DataType.MAX_TIME_SCALE);

  // With a datepart, these are the names of operators, by which TimeGrain knows them.
  static final String NAME_OF = "NAME_OF_";
  static final String ADD = "ADD_";
  static final String DIFFERENCE_IN = "DIFFERENCE_IN_";

  private DateFunctions() {}

  static List<Builtin> all() {
    return List.of(
        now("GETDATE", DataType.DATETIME),
        now("GETUTCDATE", DataType.DATETIME),
        now("CURRENT_TIMESTAMP", DataType.DATETIME),
        now("CURRENT_DATE", DataType.DATE),
        now("SYSDATETIME", DataType.DATETIME2),
        now("SYSUTCDATETIME", DataType.DATETIME2),
        now("SYSDATETIMEOFFSET", ZONED),
        define("YEAR(date)", "The year.", arguments -> part(DatePart.YEAR, arguments, 0)),
        define(
            "MONTH(date)", "The month, 1 to 12.", arguments -> part(DatePart.MONTH, arguments, 0)),
        define("DAY(date)", "The day of the month.", arguments -> part(DatePart.DAY, arguments, 0)),
        define(
            "DATEPART(datepart, date)",
            "A part as a number. Week and weekday follow DATEFIRST.",
            arguments -> part(arguments.datePart(), arguments, 1)),
        define(
            "DATENAME(datepart, date)",
            "A part as text, with English names for months and weekdays.",
            DateFunctions::name),
        define("DATEADD(datepart, count, date)", "Moved by so many units.", DateFunctions::add),
        define(
            "DATEDIFF(datepart, start, end)",
            "The unit boundaries crossed, as int.",
            arguments -> difference(arguments, DataType.INT)),
        define(
            "DATEDIFF_BIG(datepart, start, end)",
            "The unit boundaries crossed, as bigint.",
            arguments -> difference(arguments, DataType.BIGINT)),
        define(
            "EOMONTH(date[, months])",
            "The last day of the month, so many months on.",
            DateFunctions::endOfMonth));
  }

  private static Builtin define(
      String signature, String description, Function<Arguments, RexNode> body) {
    return new Builtin(signature, Builtin.Category.DATE, description, body);
  }

  private static Builtin now(String name, DataType type) {
    return define(
        name + "()",
        "The start of the statement in UTC, as " + type + ".",
        arguments -> {
          String now = arguments.context().now().truncatedTo(ChronoUnit.MICROS).toString();
          return Literals.of(TextConverter.convert(now.replace("Z", ""), type), type);
        });
  }

  private static RexNode part(DatePart part, Arguments arguments, int index) {
    if (part == DatePart.TZOFFSET) {
      return Rex.call(
          ScalarOperator.of("TZOFFSET", TemporalSql.offsetMinutes("$0")),
          DataType.INT,
          zoned(arguments));
    }
    RexNode date = arguments.temporal(index, DataType.DATETIME2);
    requirePart(part, date, arguments, index);
    ScalarOperator operator =
        ScalarOperator.of(
            part.name(),
            call ->
                part.of(
                    Rex.kind(call.getOperands().get(0)) == TypeKind.DATE ? "$0" : local(call, 0)));
    return Rex.call(
        part.withSourceTemplates(operator), DataType.INT, withDateFirst(part, date, arguments));
  }

  private static RexNode name(Arguments arguments) {
    DatePart part = arguments.datePart();
    DataType type = DataType.nvarchar(30);
    if (part == DatePart.TZOFFSET) {
      return Rex.call(
          ScalarOperator.of("TZOFFSET_NAME", TemporalSql.offsetText("$0")), type, zoned(arguments));
    }
    if (part != DatePart.MONTH && part != DatePart.WEEKDAY) {
      return Conversions.implicit(part(part, arguments, 1), type);
    }
    RexNode date = arguments.temporal(1, DataType.DATETIME2);
    requirePart(part, date, arguments, 1);
    String function = part == DatePart.MONTH ? "monthname" : "dayname";
    return Rex.call(
        ScalarOperator.of(NAME_OF + part, call -> function + "(" + local(call, 0) + ")"),
        type,
        date);
  }

  private static RexNode add(Arguments arguments) {
    DatePart part = arguments.datePart();
    RexNode date = arguments.temporal(2, DataType.DATETIME);
    requirePart(part, date, arguments, 2);
    String interval = part.interval("$1");
    DataType type = Rex.type(date);
    ScalarOperator operator =
        ScalarOperator.of(
            ADD + part,
            call ->
                TemporalSql.fromLocal(
                    "(" + local(call, 0) + " + " + interval + ")",
                    TemporalSql.offsetMinutes("$0"),
                    Rex.type(call)));
    return inRange(Rex.call(operator, type, date, arguments.integer(1)));
  }

  private static RexNode difference(Arguments arguments, DataType type) {
    DatePart part = arguments.datePart();
    RexNode start = arguments.temporal(1, ZONED);
    RexNode end = arguments.temporal(2, ZONED);
    String template =
        part.unitNumber(TemporalSql.utc("$1", Rex.type(end)))
            + " - "
            + part.unitNumber(TemporalSql.utc("$0", Rex.type(start)));
    return Rex.call(ScalarOperator.of(DIFFERENCE_IN + part, template), type, start, end);
  }

  private static RexNode endOfMonth(Arguments arguments) {
    RexNode date = Conversions.implicit(arguments.temporal(0, DataType.DATE), DataType.DATE);
    ScalarOperator operator = ScalarOperator.of("EOMONTH", "last_day($0 + to_months($1))");
    return Rex.call(
        TemporalSql.IN_RANGE,
        DataType.DATE,
        Rex.call(operator, DataType.DATE, date, arguments.integer(1, 0)));
  }

  /** The result, checked against the range of its type. A time wraps around instead. */
  static RexNode inRange(RexNode date) {
    return Rex.kind(date) == TypeKind.TIME
        ? date
        : Rex.call(TemporalSql.IN_RANGE, Rex.type(date), date);
  }

  /** The operands for the SQL of {@link DatePart#of}. */
  static List<RexNode> withDateFirst(DatePart part, RexNode date, Arguments arguments) {
    return part == DatePart.WEEK || part == DatePart.WEEKDAY
        ? List.of(date, Literals.of(arguments.context().dateFirst()))
        : List.of(date);
  }

  /** The operand of tzoffset, which only the newer types have. */
  private static RexNode zoned(Arguments arguments) {
    TypeKind kind = Rex.kind(arguments.get(1));
    if (!Rex.isUntyped(arguments.get(1))
        && !kind.isText()
        && kind != TypeKind.DATETIME2
        && kind != TypeKind.DATETIMEOFFSET) {
      throw arguments.wrongType(1, "a datetimeoffset or datetime2");
    }
    return arguments.as(1, ZONED);
  }

  private static String local(RexCall call, int index) {
    return TemporalSql.local("$" + index, Rex.type(call.getOperands().get(index)));
  }

  static void requirePart(DatePart part, RexNode date, Arguments arguments, int index) {
    if (Rex.kind(date) == (part.isTimeOfDay() ? TypeKind.DATE : TypeKind.TIME)) {
      throw arguments.wrongType(index, "a type that has a " + part.sqlName());
    }
  }
}
