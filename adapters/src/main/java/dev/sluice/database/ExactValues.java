package dev.sluice.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.math.LongMath;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.ColumnVector;
import dev.sluice.scan.FastValues;
import dev.sluice.scan.Layout;
import dev.sluice.type.DataType;
import dev.sluice.type.TextConverter;
import dev.sluice.type.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.temporal.Temporal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Puts a source's value into a vector unchanged, or fails. Unlike CAST, it never rounds, cuts or
 * supplies a default.
 */
final class ExactValues {
  /** Longer numbers fit no type, and parsing them takes quadratic time. */
  private static final int LONGEST_NUMBER = 2000;

  /** Decimals of up to this many digits all have different doubles. */
  private static final int DOUBLE_DIGITS = 15;

  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?\\d{1,3})?");

  private ExactValues() {}

  /** From the valid UTF-8 of the value's usual spelling. */
  static void setText(ColumnVector vector, int row, byte[] text, int start, int end) {
    if (vector.layout() == Layout.BYTES) {
      setBytes(vector, row, text, start, end);
    } else if (start == end || !FastValues.read(text, start, end, vector, row)) {
      vector.set(row, parse(new String(text, start, end - start, UTF_8), vector.type()));
    }
  }

  static void setLong(ColumnVector vector, int row, long value) {
    boolean fits =
        switch (vector.type().kind()) {
          case BIGINT -> true;
          case INT -> value == (int) value;
          case SMALLINT -> value == (short) value;
          case BIT -> value == 0 || value == 1;
          default -> false;
        };
    if (fits) {
      vector.setLong(row, value);
    } else {
      set(vector, row, Long.toString(value));
    }
  }

  static void setDouble(ColumnVector vector, int row, double value) {
    TypeKind kind = vector.type().kind();
    double held = kind == TypeKind.REAL ? (float) value : value;
    if (kind.isFloating() && Double.isFinite(held)) {
      vector.setDouble(row, held);
    } else if (!setShortDecimal(vector, row, value)) {
      set(vector, row, Double.toString(value));
    }
  }

  /**
   * Takes a double that is the nearest to a short decimal for that decimal, without spelling it.
   */
  private static boolean setShortDecimal(ColumnVector vector, int row, double value) {
    DataType type = vector.type();
    if (type.kind() != TypeKind.DECIMAL || vector.layout() != Layout.LONG) {
      return false;
    }
    double unit = (double) LongMath.pow(10, type.scale());
    long unscaled = Math.round(value * unit);
    long limit = LongMath.pow(10, Math.min(type.precision(), DOUBLE_DIGITS));
    if (unscaled <= -limit || unscaled >= limit || unscaled / unit != value) {
      return false;
    }
    vector.setLong(row, unscaled);
    return true;
  }

  /** From whatever a driver returns. */
  static void set(ColumnVector vector, int row, @Nullable Object value) {
    if (value == null) {
      vector.setNull(row);
    } else if (value instanceof String text) {
      byte[] bytes = text.getBytes(UTF_8);
      setText(vector, row, bytes, 0, bytes.length);
    } else if (value instanceof Integer || value instanceof Long) {
      setLong(vector, row, ((Number) value).longValue());
    } else if (value instanceof Double number) {
      setDouble(vector, row, number);
    } else if (value instanceof byte[] bytes) {
      if (!vector.type().kind().isBinary() && !Utf8.isWellFormed(bytes)) {
        throw new SluiceException(ErrorCode.CONVERSION, "A value is not UTF-8 text.");
      }
      setText(vector, row, bytes, 0, bytes.length);
    } else if (value instanceof Temporal moment && vector.type().kind().isTemporal()) {
      vector.set(row, ExactTimes.fit(moment, vector.type()));
    } else {
      set(
          vector,
          row,
          value instanceof BigDecimal number ? number.toPlainString() : value.toString());
    }
  }

  static SluiceException misfit(ErrorCode code, Object value, DataType type) {
    return new SluiceException(
        code,
        "%s cannot hold the value %s exactly."
            .formatted(type, TextConverter.quote(value.toString())));
  }

  private static void setBytes(ColumnVector vector, int row, byte[] bytes, int start, int end) {
    DataType type = vector.type();
    int length = end - start;
    while (type.kind().isPadded() && length > 0 && bytes[start + length - 1] == ' ') {
      length--;
    }
    if (length > type.precision()
        && (type.kind().isBinary() || characters(bytes, start, length) > type.precision())) {
      throw new SluiceException(ErrorCode.TEXT_TOO_LONG, "A value is too long for " + type + ".");
    }
    vector.setBytes(row, bytes, start, length);
  }

  private static int characters(byte[] utf8, int start, int length) {
    int count = 0;
    for (int at = start; at < start + length; at++) {
      count += (utf8[at] & 0xC0) == 0x80 ? 0 : 1;
    }
    return count;
  }

  private static Object parse(String text, DataType type) {
    TypeKind kind = type.kind();
    if (kind.isTemporal()) {
      return ExactTimes.parse(text, type);
    }
    if (kind == TypeKind.UNIQUEIDENTIFIER) {
      return TextConverter.convert(text, type);
    }
    if (kind == TypeKind.BIT && text.matches("t|f|true|false")) {
      return text.startsWith("t");
    }
    if (text.length() > LONGEST_NUMBER || !NUMBER.matcher(text).matches()) {
      throw misfit(ErrorCode.CONVERSION, text, type);
    }
    if (kind.isFloating()) {
      double number = kind == TypeKind.REAL ? Float.parseFloat(text) : Double.parseDouble(text);
      if (Double.isInfinite(number)) {
        throw misfit(ErrorCode.OVERFLOW, text, type);
      }
      return number;
    }
    return fixedPoint(text, type);
  }

  private static Object fixedPoint(String text, DataType type) {
    BigDecimal written = new BigDecimal(text);
    BigDecimal number = written.setScale(type.scale(), RoundingMode.DOWN);
    BigInteger unscaled = number.unscaledValue();
    boolean fits =
        switch (type.kind()) {
          case BIT -> unscaled.signum() >= 0 && unscaled.bitLength() <= 1;
          case TINYINT -> unscaled.signum() >= 0 && unscaled.bitLength() <= Byte.SIZE;
          case SMALLINT -> unscaled.bitLength() < Short.SIZE;
          case INT, SMALLMONEY -> unscaled.bitLength() < Integer.SIZE;
          case BIGINT, MONEY -> unscaled.bitLength() < Long.SIZE;
          default -> number.precision() <= type.precision();
        };
    if (!fits || number.compareTo(written) != 0) {
      throw misfit(fits ? ErrorCode.CONVERSION : ErrorCode.OVERFLOW, text, type);
    }
    return type.kind() == TypeKind.BIT ? Boolean.valueOf(number.signum() != 0) : number;
  }
}
