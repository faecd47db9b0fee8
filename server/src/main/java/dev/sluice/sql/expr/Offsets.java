package dev.sluice.sql.expr;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** Gives dates and times an offset from UTC. */
public final class Offsets {
  private static final int WIDEST_MINUTES = 14 * 60;
  private static final String INVALID =
      EngineSql.fail(
          DataType.BIGINT,
          ErrorCode.INVALID_ARGUMENT,
          "A time zone offset is minutes, or text such as '+05:30', from -14:00 to +14:00.");

  private static final ScalarOperator FROM_TEXT =
      ScalarOperator.of(
          "OFFSET_MINUTES",
          EngineSql.when(
              "NOT regexp_full_match($0, '[+-][0-9]{2}:[0-5][0-9]')",
              INVALID,
              "CAST(left($0, 3) AS BIGINT) * 60 + CAST(left($0, 1) || right($0, 2) AS BIGINT)"));
  private static final ScalarOperator CHECKED =
      ScalarOperator.of(
          "VALID_OFFSET", EngineSql.when("abs($0) > " + WIDEST_MINUTES, INVALID, "$0"));
  private static final ScalarOperator ATTACH =
      ScalarOperator.of(
          "TODATETIMEOFFSET",
          call ->
              TemporalSql.fromLocal(
                  TemporalSql.local("$0", operandType(call)), "$1", Rex.type(call)));
  private static final ScalarOperator SWITCH =
      ScalarOperator.of(
          "SWITCHOFFSET",
          call ->
              TemporalSql.fromLocal(
                  "(" + TemporalSql.utc("$0", operandType(call)) + " + to_minutes($1))",
                  "$1",
                  Rex.type(call)));
  private static final ScalarOperator AT_TIME_ZONE =
      ScalarOperator.of(
          "AT_TIME_ZONE",
          call ->
              HostFunction.AT_TIME_ZONE.call(
                  "epoch_us(" + TemporalSql.utc("$0", operandType(call)) + ")",
                  Boolean.toString(operandType(call).kind() == TypeKind.DATETIMEOFFSET),
                  "$1"));

  private Offsets() {}

  /** The same wall-clock time, with this offset. */
  public static RexNode attach(RexNode moment, RexNode offset) {
    return zoned(ATTACH, moment, minutes(offset));
  }

  /** The same instant, seen at this offset. */
  public static RexNode switchTo(RexNode moment, RexNode offset) {
    return zoned(SWITCH, moment, minutes(offset));
  }

  public static RexNode atTimeZone(RexNode value, RexNode zone) {
    RexNode moment = Rex.isUntyped(value) ? Conversions.implicit(value, DataType.DATETIME2) : value;
    if (!Rex.kind(moment).isTimestamp() && Rex.kind(moment) != TypeKind.DATETIMEOFFSET) {
      throw new SluiceException(
          ErrorCode.TYPE_MISMATCH,
          "AT TIME ZONE does not apply to "
              + Rex.type(moment)
              + ". CAST it to datetime2 or datetimeoffset.");
    }
    return zoned(AT_TIME_ZONE, moment, Conversions.toText(zone));
  }

  private static RexNode zoned(ScalarOperator operator, RexNode moment, RexNode zone) {
    DataType type = DataType.temporal(TypeKind.DATETIMEOFFSET, Rex.type(moment).scale());
    return Rex.call(TemporalSql.IN_RANGE, type, Rex.call(operator, type, moment, zone));
  }

  private static RexNode minutes(RexNode offset) {
    RexNode minutes =
        Rex.kind(offset).isText()
            ? Rex.call(FROM_TEXT, DataType.BIGINT, offset)
            : Conversions.implicit(offset, DataType.BIGINT);
    return Rex.call(CHECKED, DataType.BIGINT, minutes);
  }

  private static DataType operandType(RexCall call) {
    return Rex.type(call.getOperands().get(0));
  }
}
