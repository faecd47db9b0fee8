package dev.sluice.sql.expr;

import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.EnumSet;
import org.apache.calcite.rex.RexCall;

/** Which types convert to which, and the engine SQL for it. Lengths are applied apart. */
final class ConversionSql {
  private ConversionSql() {}

  static boolean isPossible(TypeKind from, TypeKind to) {
    if (from.isText() || to.isText() || from == to) {
      return true;
    }
    if (from.isTemporal() && to.isTemporal()) {
      return !EnumSet.of(from, to).equals(EnumSet.of(TypeKind.DATE, TypeKind.TIME));
    }
    if (from.isBinary() || to.isBinary()) {
      return BinarySql.converts(from) && BinarySql.converts(to);
    }
    return countsAsNumber(from) && countsAsNumber(to);
  }

  static String template(RexCall call, boolean tolerant) {
    DataType from = Rex.type(call.getOperands().get(0));
    DataType to = Rex.type(call);
    String value;
    if (to.kind().isText()) {
      value = toText(from, to);
    } else if (to.kind().isBinary()) {
      value =
          from.kind().isText()
              ? BinarySql.fromText(padded(from), from)
              : BinarySql.fromValue(from, to);
    } else if (from.kind().isBinary()) {
      value = BinarySql.toValue(to);
    } else if (from.kind().isText()) {
      value = fromText(to, tolerant);
    } else if (to.kind().isTemporal()) {
      value = from.kind().isTemporal() ? TemporalSql.convert(from, to) : TemporalSql.fromDays(to);
    } else {
      value = toNumber(from, to);
    }
    return tolerant ? "TRY_CAST(" + value + " AS " + EngineSql.type(to) + ")" : value;
  }

  /** The most characters that a value of this type has as text. */
  static int textLength(DataType type) {
    return switch (type.kind()) {
      case BINARY, VARBINARY, CHAR, VARCHAR, NCHAR, NVARCHAR -> type.precision();
      case BIT, TINYINT, SMALLINT, INT, BIGINT -> type.precision() + 1;
      case SMALLMONEY, MONEY, DECIMAL -> type.precision() + 3;
      default -> 40;
    };
  }

  private static boolean countsAsNumber(TypeKind kind) {
    return kind.isNumeric()
        || kind == TypeKind.BIT
        || kind == TypeKind.DATETIME
        || kind == TypeKind.SMALLDATETIME;
  }

  private static String toNumber(DataType from, DataType to) {
    String value = from.kind().isTemporal() ? TemporalSql.toDays() : "$0";
    if (to.kind() == TypeKind.BIT) {
      return from.kind() == TypeKind.BIT ? value : value + " <> 0";
    }
    if (from.kind().isFixedPoint() && from.precision() > 15 && to.kind().isFloating()) {
      // The engine's direct cast of a long decimal can miss the nearest float.
      return "CAST($0 AS VARCHAR)";
    }
    // The engine's cast rounds, as T-SQL does for money and datetime alone.
    boolean cuts =
        to.kind().isInteger() && (from.kind() == TypeKind.DECIMAL || from.kind().isFloating());
    return cuts ? "trunc($0)" : value;
  }

  private static String toText(DataType from, DataType to) {
    if (from.kind().isPadded() && to.kind().isPadded()) {
      return "$0";
    }
    String text =
        switch (from.kind()) {
          case BINARY, VARBINARY -> BinarySql.toText(to);
          case CHAR, VARCHAR, NCHAR, NVARCHAR -> padded(from);
          case UNIQUEIDENTIFIER -> "upper(CAST($0 AS VARCHAR))";
          case BIT -> "CAST(CAST($0 AS INTEGER) AS VARCHAR)";
          case TINYINT, SMALLINT, INT, BIGINT -> "CAST($0 AS VARCHAR)";
          case SMALLMONEY, MONEY -> "CAST(CAST($0 AS DECIMAL(19,2)) AS VARCHAR)";
          // Without room for a whole digit, the engine writes .5 for 0.5.
          case DECIMAL ->
              from.precision() == from.scale()
                  ? "replace(CAST($0 AS VARCHAR), '.', '0.')"
                  : "CAST($0 AS VARCHAR)";
          case REAL, FLOAT -> HostFunction.FLOAT_TEXT.call("$0");
          default -> TemporalSql.text(from);
        };
    return to.kind().isPadded() ? "rtrim(" + text + ", ' ')" : text;
  }

  /** rpad would cut a value that a file holds beyond its declared length. */
  private static String padded(DataType type) {
    return type.kind().isPadded()
        ? "($0 || repeat(' ', " + type.precision() + " - length($0)))"
        : "$0";
  }

  /** The plainest spellings convert in the engine; all others, and all failures, in Java. */
  private static String fromText(DataType to, boolean tolerant) {
    String inJava = HostFunction.PARSE.parseCall(to, tolerant);
    String plain =
        switch (to.kind()) {
          case TINYINT, SMALLINT, INT, BIGINT -> "[0-9]+|-[1-9][0-9]*";
          case DECIMAL -> "-?[0-9]+" + (to.scale() == 0 ? "" : "(\\.[0-9]{1," + to.scale() + "})?");
          case DATE -> "[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}";
          default -> "";
        };
    return plain.isEmpty()
        ? inJava
        : "coalesce(CASE WHEN regexp_full_match($0, '%s') THEN TRY_CAST($0 AS %s) END, %s)"
            .formatted(plain, EngineSql.type(to), inJava);
  }
}
