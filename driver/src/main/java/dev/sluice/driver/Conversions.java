package dev.sluice.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.wire.TextForms;
import dev.sluice.wire.WireType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Locale;
import java.util.UUID;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;

/** JDBC's conversions, from the classes that {@code Values} lists to those a caller asks for. */
final class Conversions {
  /** More than any value of a column has, a float included. */
  private static final int MAX_DIGITS = 400;

  private Conversions() {}

  /** What {@code getObject} gives. */
  static Object toObject(Object value, WireType type) {
    switch (type) {
      case DATE:
        return Date.valueOf((LocalDate) value);
      case TIME:
        return Temporals.toSqlTime((LocalTime) value, null);
      case SMALLDATETIME:
      case DATETIME:
      case DATETIME2:
        return Timestamp.valueOf((LocalDateTime) value);
      case UNIQUEIDENTIFIER:
        return TextForms.of(value, 0);
      default:
        return value;
    }
  }

  /** Converts to any class that {@code getObject(column, Class)} accepts. */
  static Object to(Class<?> target, Object value) throws SQLException {
    if (target.isInstance(value)) {
      return value;
    } else if (target == String.class) {
      return TextForms.of(value, TextForms.ANY_SCALE);
    } else if (target == Boolean.class) {
      return toBoolean(value);
    } else if (Number.class.isAssignableFrom(target)) {
      return toNumber(target, value);
    } else if (target == byte[].class) {
      return toBytes(value);
    } else if (target == UUID.class) {
      return toUuid(value);
    } else if (target == Blob.class) {
      return new SerialBlob(toBytes(value));
    } else if (target == Clob.class) {
      return new SerialClob(TextForms.of(value, TextForms.ANY_SCALE).toCharArray());
    }
    return Temporals.to(target, value);
  }

  private static Object toNumber(Class<?> target, Object value) throws SQLException {
    if (target == Byte.class) {
      return (byte) toLong(value, Byte.MIN_VALUE, Byte.MAX_VALUE);
    } else if (target == Short.class) {
      return (short) toLong(value, Short.MIN_VALUE, Short.MAX_VALUE);
    } else if (target == Integer.class) {
      return (int) toLong(value, Integer.MIN_VALUE, Integer.MAX_VALUE);
    } else if (target == Long.class) {
      return toLong(value, Long.MIN_VALUE, Long.MAX_VALUE);
    } else if (target == Float.class) {
      return toFloat(value);
    } else if (target == Double.class) {
      return toDouble(value);
    } else if (target == BigDecimal.class) {
      return toDecimal(value);
    } else if (target == BigInteger.class) {
      return rescale(toDecimal(value), 0, RoundingMode.DOWN).toBigInteger();
    }
    throw cannotConvert(value, target);
  }

  static boolean toBoolean(Object value) throws SQLException {
    if (value instanceof Boolean) {
      return (Boolean) value;
    }
    String word = value instanceof String ? ((String) value).trim().toLowerCase(Locale.ROOT) : "";
    return word.equals("true") || (!word.equals("false") && toDecimal(value).signum() != 0);
  }

  /** Drops a fraction, as a cast does, but refuses a number that does not fit. */
  static long toLong(Object value, long min, long max) throws SQLException {
    long result;
    if (value instanceof Integer || value instanceof Long || value instanceof Short) {
      result = ((Number) value).longValue();
    } else {
      BigInteger whole = rescale(toDecimal(value), 0, RoundingMode.DOWN).toBigInteger();
      if (whole.bitLength() >= Long.SIZE) {
        throw outOfRange(value);
      }
      result = whole.longValue();
    }
    if (result < min || result > max) {
      throw outOfRange(value);
    }
    return result;
  }

  static double toDouble(Object value) throws SQLException {
    if (value instanceof Double || value instanceof Float) {
      return ((Number) value).doubleValue();
    }
    double result = (value instanceof Number ? (Number) value : toDecimal(value)).doubleValue();
    if (Double.isInfinite(result)) {
      throw outOfRange(value);
    }
    return result;
  }

  static float toFloat(Object value) throws SQLException {
    double wide = toDouble(value);
    if (Float.isInfinite((float) wide) && !Double.isInfinite(wide)) {
      throw outOfRange(value);
    }
    return (float) wide;
  }

  static BigDecimal toDecimal(Object value) throws SQLException {
    if (value instanceof BigDecimal) {
      return (BigDecimal) value;
    } else if (value instanceof Boolean) {
      return (Boolean) value ? BigDecimal.ONE : BigDecimal.ZERO;
    } else if (!(value instanceof Number || value instanceof String)) {
      throw cannotConvert(value, Number.class);
    }
    try {
      return new BigDecimal(value.toString().trim());
    } catch (NumberFormatException e) {
      throw cannotConvert(value, Number.class);
    }
  }

  /** Sets a scale without ever spelling out a number such as 1E999999999. */
  static BigDecimal rescale(BigDecimal value, int scale, RoundingMode rounding)
      throws SQLException {
    long wholeDigits = value.signum() == 0 ? 0 : (long) value.precision() - value.scale();
    if (wholeDigits > MAX_DIGITS || scale < 0 || scale > MAX_DIGITS) {
      throw outOfRange(value);
    }
    return (wholeDigits < -MAX_DIGITS ? BigDecimal.ZERO : value).setScale(scale, rounding);
  }

  static byte[] toBytes(Object value) throws SQLException {
    if (value instanceof byte[]) {
      return (byte[]) value;
    } else if (value instanceof String) {
      return ((String) value).getBytes(UTF_8);
    }
    throw cannotConvert(value, byte[].class);
  }

  private static UUID toUuid(Object value) throws SQLException {
    try {
      return UUID.fromString(value.toString().trim());
    } catch (IllegalArgumentException e) {
      throw cannotConvert(value, UUID.class);
    }
  }

  static SQLException cannotConvert(Object value, Class<?> target) {
    return Errors.of(
        "Cannot convert this "
            + value.getClass().getSimpleName()
            + " to "
            + target.getSimpleName()
            + ".",
        "22018");
  }

  private static SQLException outOfRange(Object value) {
    return Errors.of(
        "This "
            + value.getClass().getSimpleName()
            + " is out of range for the type asked for. Use a wider one.",
        "22003");
  }
}
