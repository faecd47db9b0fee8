package dev.sluice.sql.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.error.ErrorCode;
import dev.sluice.scan.ColumnVector;
import dev.sluice.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The engine's spelling of types, values and failures. Local tables are stored in these types. */
public final class EngineSql {
  /** A datetimeoffset is one integer: UTC microseconds from 1970, then 11 bits for the offset. */
  public static final int OFFSET_BITS = ColumnVector.OFFSET_BITS;

  /** Added to the offset's minutes, so that those bits are never negative. */
  public static final int OFFSET_BIAS = ColumnVector.OFFSET_BIAS;

  private EngineSql() {}

  public static String type(DataType type) {
    return switch (type.kind()) {
      case BINARY, VARBINARY -> "BLOB";
      case CHAR, VARCHAR, NCHAR, NVARCHAR -> "VARCHAR";
      case UNIQUEIDENTIFIER -> "UUID";
      case BIT -> "BOOLEAN";
      case TINYINT -> "UTINYINT";
      case SMALLINT -> "SMALLINT";
      case INT -> "INTEGER";
      case BIGINT -> "BIGINT";
      case SMALLMONEY, MONEY, DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
      case REAL -> "FLOAT";
      case FLOAT -> "DOUBLE";
      case TIME -> "TIME";
      case DATE -> "DATE";
      case SMALLDATETIME, DATETIME, DATETIME2 -> "TIMESTAMP";
      case DATETIMEOFFSET -> "HUGEINT";
    };
  }

  public static String cast(String sql, DataType type) {
    return "CAST(" + sql + " AS " + type(type) + ")";
  }

  public static String literal(@Nullable Object value, DataType type) {
    if (value instanceof byte[] bytes) {
      return "unhex('" + HexFormat.of().formatHex(bytes) + "')";
    }
    return cast(value == null ? "NULL" : string(text(value)), type);
  }

  /** A string constant. The engine's parser would stop at a NUL. */
  public static String string(String text) {
    String quoted = "'" + text.replace("'", "''") + "'";
    return text.indexOf('\0') < 0
        ? quoted
        : "decode(unhex('" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'))";
  }

  /** Text that the engine casts to exactly this value. */
  static String text(Object value) {
    if (value instanceof BigDecimal number) {
      return number.toPlainString();
    }
    if (value instanceof LocalDateTime moment) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment);
    }
    if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
    if (value instanceof OffsetDateTime moment) {
      long micros = moment.toEpochSecond() * 1_000_000 + moment.getNano() / 1000;
      return packOffset(micros, moment.getOffset().getTotalSeconds() / 60).toString();
    }
    return value.toString();
  }

  public static BigInteger packOffset(long utcMicros, long offsetMinutes) {
    return BigInteger.valueOf(utcMicros)
        .shiftLeft(OFFSET_BITS)
        .add(BigInteger.valueOf(offsetMinutes + OFFSET_BIAS));
  }

  /** An expression that fails the statement when it is evaluated. */
  public static String fail(DataType type, ErrorCode code, String message) {
    return failWith(type, code, string(message));
  }

  /** As {@link #fail}, with a message that the engine computes. */
  public static String failWith(DataType type, ErrorCode code, String messageSql) {
    return cast(HostFunction.FAIL.call(string(code.name()), messageSql), type);
  }

  public static String overflow(DataType type) {
    return fail(type, ErrorCode.OVERFLOW, HostFunction.overflowMessage(type));
  }

  public static String when(String condition, String then, String otherwise) {
    return "CASE WHEN " + condition + " THEN " + then + " ELSE " + otherwise + " END";
  }
}
