package dev.sluice.driver;

import dev.sluice.wire.Protocol;
import dev.sluice.wire.WireType;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns what a caller binds to a parameter into one of the classes that {@code Values} lists. */
final class Bindings {
  /** The length of a stream that is to be read to its end. */
  static final long WHOLE = Long.MAX_VALUE;

  private Bindings() {}

  static Object of(Object value) throws SQLException {
    if (value instanceof String
        || value instanceof Boolean
        || value instanceof Short
        || value instanceof Integer
        || value instanceof Long
        || value instanceof BigDecimal
        || value instanceof Float
        || value instanceof Double
        || value instanceof UUID
        || value instanceof LocalDate
        || value instanceof LocalTime
        || value instanceof LocalDateTime
        || value instanceof OffsetDateTime) {
      return value;
    } else if (value instanceof byte[]) {
      return ((byte[]) value).clone();
    } else if (value instanceof Byte) {
      return ((Byte) value).shortValue();
    } else if (value instanceof BigInteger) {
      return new BigDecimal((BigInteger) value);
    } else if (value instanceof Character
        || value instanceof CharSequence
        || value instanceof URL) {
      return value.toString();
    } else if (value instanceof java.util.Date) {
      return Temporals.fromSql((java.util.Date) value, null);
    } else if (value instanceof Calendar) {
      return Temporals.fromSql(((Calendar) value).getTime(), (Calendar) value);
    } else if (value instanceof ZonedDateTime) {
      return ((ZonedDateTime) value).toOffsetDateTime();
    } else if (value instanceof Instant) {
      return atUtc((Instant) value);
    } else if (value instanceof Blob) {
      return read(((Blob) value).getBinaryStream(), WHOLE);
    } else if (value instanceof Clob) {
      return read(((Clob) value).getCharacterStream(), WHOLE);
    } else if (value instanceof InputStream) {
      return read((InputStream) value, WHOLE);
    } else if (value instanceof Reader) {
      return read((Reader) value, WHOLE);
    }
    throw Errors.unsupported("A parameter of " + value.getClass());
  }

  /** Binds as a JDBC type. */
  static Object of(Object value, int jdbcType) throws SQLException {
    WireType type = typeOf(jdbcType);
    if (type == null) {
      if (jdbcType != Types.OTHER && jdbcType != Types.JAVA_OBJECT && jdbcType != Types.NULL) {
        throw Errors.unsupported("JDBC type " + jdbcType);
      }
      return of(value);
    }
    switch (type) {
      case DATE:
        return Conversions.to(LocalDate.class, of(value));
      case TIME:
        return Conversions.to(LocalTime.class, of(value));
      case DATETIME2:
        return Conversions.to(LocalDateTime.class, of(value));
      case DATETIMEOFFSET:
        return value instanceof Timestamp
            ? atUtc(((Timestamp) value).toInstant())
            : Conversions.to(OffsetDateTime.class, of(value));
      default:
        return Conversions.to(type.objectClass(), of(value));
    }
  }

  /** The type that holds a JDBC type's values; null if there is none. */
  static @Nullable WireType typeOf(int jdbcType) {
    switch (jdbcType) {
      case Types.BIT:
      case Types.BOOLEAN:
        return WireType.BIT;
      case Types.TINYINT:
        return WireType.TINYINT;
      case Types.SMALLINT:
        return WireType.SMALLINT;
      case Types.INTEGER:
        return WireType.INT;
      case Types.BIGINT:
        return WireType.BIGINT;
      case Types.DECIMAL:
      case Types.NUMERIC:
        return WireType.DECIMAL;
      case Types.REAL:
        return WireType.REAL;
      case Types.FLOAT:
      case Types.DOUBLE:
        return WireType.FLOAT;
      case Types.CHAR:
      case Types.VARCHAR:
      case Types.LONGVARCHAR:
      case Types.CLOB:
        return WireType.VARCHAR;
      case Types.NCHAR:
      case Types.NVARCHAR:
      case Types.LONGNVARCHAR:
      case Types.NCLOB:
        return WireType.NVARCHAR;
      case Types.BINARY:
      case Types.VARBINARY:
      case Types.LONGVARBINARY:
      case Types.BLOB:
        return WireType.VARBINARY;
      case Types.DATE:
        return WireType.DATE;
      case Types.TIME:
        return WireType.TIME;
      case Types.TIMESTAMP:
        return WireType.DATETIME2;
      case Types.TIMESTAMP_WITH_TIMEZONE:
        return WireType.DATETIMEOFFSET;
      default:
        return null;
    }
  }

  static byte[] read(InputStream stream, long length) throws SQLException {
    try {
      byte[] bytes = stream.readNBytes(limit(length));
      checkLength(bytes.length, length);
      return bytes;
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  static String read(Reader reader, long length) throws SQLException {
    int limit = limit(length);
    StringBuilder text = new StringBuilder();
    char[] buffer = new char[8192];
    try {
      int count = 0;
      while (count >= 0 && text.length() < limit) {
        count = reader.read(buffer, 0, Math.min(buffer.length, limit - text.length()));
        text.append(buffer, 0, Math.max(0, count));
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
    checkLength(text.length(), length);
    return text.toString();
  }

  private static int limit(long length) throws SQLException {
    Errors.checkNotNegative(length, "length");
    return (int) Math.min(length, Protocol.MAX_REQUEST_BYTES + 1L);
  }

  private static void checkLength(int actual, long declared) throws SQLException {
    if (actual > Protocol.MAX_REQUEST_BYTES) {
      throw Errors.of(
          "A parameter may take at most " + (Protocol.MAX_REQUEST_BYTES >> 20) + " MB.", "54000");
    } else if (declared != WHOLE && actual < declared) {
      throw Errors.of(
          "The stream ended after " + actual + " of the " + declared + " declared.", "22026");
    }
  }

  private static SQLException unreadable(IOException cause) {
    return Errors.of("Cannot read the parameter's stream: " + cause.getMessage(), "HY000", cause);
  }

  private static OffsetDateTime atUtc(Instant instant) throws SQLException {
    try {
      return instant.atOffset(ZoneOffset.UTC);
    } catch (DateTimeException e) {
      throw Conversions.cannotConvert(instant, OffsetDateTime.class);
    }
  }
}
