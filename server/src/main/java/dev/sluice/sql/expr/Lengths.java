package dev.sluice.sql.expr;

import dev.sluice.error.ErrorCode;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;

/** Makes text and binary values fit the length of their type: by cutting, or by refusing them. */
public final class Lengths {
  private static final ScalarOperator CUT =
      ScalarOperator.of("CUT", call -> cutSql(Rex.type(call)));
  private static final ScalarOperator STAR = whenTooLong("STAR_IF_LONG", type -> "'*'");
  private static final ScalarOperator NULLIFY = whenTooLong("NULL_IF_LONG", type -> "NULL");
  private static final ScalarOperator OVERFLOW = whenTooLong("FAIL_IF_LONG", EngineSql::overflow);
  private static final ScalarOperator FIT =
      ScalarOperator.of("FIT", call -> fitSql(Rex.type(call)));
  private static final ScalarOperator NOT_NULL =
      ScalarOperator.of(
          "NOT_NULL",
          call ->
              "coalesce($0, "
                  + EngineSql.failWith(
                      Rex.type(call),
                      ErrorCode.NULL_NOT_ALLOWED,
                      "'Cannot store NULL in ' || $1 || ', which is NOT NULL.'")
                  + ")");

  private Lengths() {}

  /** What CAST does: text and dates are cut, an integer becomes "*", other numbers fail. */
  static RexNode cut(RexNode value, TypeKind source, boolean tolerant) {
    DataType type = Rex.type(value);
    if (alwaysFits(value)) {
      return value;
    }
    if (!type.kind().isText() || !(source.isNumeric() || source == TypeKind.UNIQUEIDENTIFIER)) {
      return Rex.call(CUT, type, value);
    }
    if (source.isInteger() && source != TypeKind.BIGINT && !type.kind().isNational()) {
      return Rex.call(STAR, type, value);
    }
    return tolerant
        ? Rex.call(NULLIFY, type, true, List.of(value))
        : Rex.call(OVERFLOW, type, value);
  }

  /**
   * Fails on a value that is longer than its type by more than blanks.
   *
   * @param place for the error, such as "column 'a' of t"
   */
  public static RexNode fit(RexNode value, boolean nullable, String place) {
    DataType type = Rex.type(value);
    RexNode fitted = alwaysFits(value) ? value : Rex.call(FIT, type, value, Literals.of(place));
    return nullable || !fitted.getType().isNullable()
        ? fitted
        : Rex.call(NOT_NULL, type, false, List.of(fitted, Literals.of(place)));
  }

  /** Only constants are trusted, since a Parquet file may hold more than its table declares. */
  private static boolean alwaysFits(RexNode value) {
    DataType type = Rex.type(value);
    if (!(type.kind().isText() || type.kind().isBinary()) || type.precision() == DataType.MAX) {
      return true;
    }
    return RexLiteral.isNullLiteral(value)
        || Literals.constant(value, String.class)
            .filter(text -> text.length() <= type.precision())
            .isPresent();
  }

  private static ScalarOperator whenTooLong(String name, Function<DataType, String> instead) {
    return ScalarOperator.of(
        name,
        call ->
            EngineSql.when(
                "length($0) > " + Rex.type(call).precision(), instead.apply(Rex.type(call)), "$0"));
  }

  private static String cutSql(DataType type) {
    int length = type.precision();
    return switch (type.kind()) {
      case BINARY -> "unhex(rpad(hex($0), " + 2 * length + ", '0'))";
      case VARBINARY -> "unhex(left(hex($0), " + 2 * length + "))";
      case CHAR, NCHAR -> "rtrim(left($0, " + length + "), ' ')";
      default -> "left($0, " + length + ")";
    };
  }

  private static String fitSql(DataType type) {
    boolean text = type.kind().isText();
    String message =
        "'The value ' || %s || ' is too long for ' || $1 || ', which is %s. Declare a longer type.'"
            .formatted(text ? "'''' || left($0, 100) || ''''" : "'0x' || left(hex($0), 100)", type);
    String failure = EngineSql.failWith(type, ErrorCode.TEXT_TOO_LONG, message);
    int length = type.precision();
    return text
        ? "CASE WHEN strlen($0) <= %s THEN $0 WHEN length(rtrim($0, ' ')) > %s THEN %s ELSE %s END"
            .formatted(length, length, failure, cutSql(type))
        : EngineSql.when("octet_length($0) > " + length, failure, cutSql(type));
  }
}
