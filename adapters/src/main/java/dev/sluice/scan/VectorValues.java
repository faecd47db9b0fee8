package dev.sluice.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.sluice.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.UUID;

/** Moves Java objects into and out of a vector's {@link Layout}. */
final class VectorValues {
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final int NANOS_PER_MICRO = 1000;
  private static final CharMatcher BLANK = CharMatcher.is(' ');

  private VectorValues() {}

  static void set(ColumnVector vector, int row, Object value) {
    switch (vector.type().kind()) {
      case BINARY, VARBINARY -> setBytes(vector, row, (byte[]) value);
      case VARCHAR, NVARCHAR -> setBytes(vector, row, ((String) value).getBytes(UTF_8));
      case CHAR, NCHAR ->
          setBytes(vector, row, BLANK.trimTrailingFrom((String) value).getBytes(UTF_8));
      case UNIQUEIDENTIFIER -> {
        UUID id = (UUID) value;
        vector.setPair(row, id.getLeastSignificantBits(), id.getMostSignificantBits());
      }
      case BIT -> vector.setLong(row, (Boolean) value ? 1 : 0);
      case TINYINT, SMALLINT, INT, BIGINT -> vector.setLong(row, ((Number) value).longValue());
      case SMALLMONEY, MONEY, DECIMAL -> setDecimal(vector, row, (BigDecimal) value);
      case REAL, FLOAT -> vector.setDouble(row, ((Number) value).doubleValue());
      case TIME -> vector.setLong(row, ((LocalTime) value).toNanoOfDay() / NANOS_PER_MICRO);
      case DATE -> vector.setLong(row, ((LocalDate) value).toEpochDay());
      case SMALLDATETIME, DATETIME, DATETIME2 ->
          vector.setLong(row, epochMicros(((LocalDateTime) value).atOffset(ZoneOffset.UTC)));
      case DATETIMEOFFSET -> {
        OffsetDateTime moment = (OffsetDateTime) value;
        vector.setPair(row, epochMicros(moment), moment.getOffset().getTotalSeconds() / 60);
      }
    }
  }

  static Object get(ColumnVector vector, int row) {
    DataType type = vector.type();
    long low = vector.getLong(row);
    return switch (type.kind()) {
      case BINARY, VARBINARY ->
          Arrays.copyOfRange(
              vector.bytes(), vector.offset(row), vector.offset(row) + vector.length(row));
      case CHAR, VARCHAR, NCHAR, NVARCHAR ->
          new String(vector.bytes(), vector.offset(row), vector.length(row), UTF_8);
      case UNIQUEIDENTIFIER -> new UUID(vector.getHigh(row), low);
      case BIT -> Boolean.valueOf(low != 0);
      case TINYINT, SMALLINT -> Short.valueOf((short) low);
      case INT -> Integer.valueOf((int) low);
      case BIGINT -> Long.valueOf(low);
      case SMALLMONEY, MONEY, DECIMAL -> getDecimal(vector, row);
      case REAL -> Float.valueOf((float) vector.getDouble(row));
      case FLOAT -> Double.valueOf(vector.getDouble(row));
      case TIME -> LocalTime.ofNanoOfDay(low * NANOS_PER_MICRO);
      case DATE -> LocalDate.ofEpochDay(low);
      case SMALLDATETIME, DATETIME, DATETIME2 -> atOffset(low, ZoneOffset.UTC).toLocalDateTime();
      case DATETIMEOFFSET ->
          atOffset(low, ZoneOffset.ofTotalSeconds((int) vector.getHigh(row) * 60));
    };
  }

  private static void setBytes(ColumnVector vector, int row, byte[] value) {
    vector.setBytes(row, value, 0, value.length);
  }

  private static void setDecimal(ColumnVector vector, int row, BigDecimal value) {
    BigInteger unscaled = value.setScale(vector.type().scale()).unscaledValue();
    if (vector.layout() == Layout.LONG) {
      vector.setLong(row, unscaled.longValueExact());
    } else {
      vector.setPair(row, unscaled.longValue(), unscaled.shiftRight(Long.SIZE).longValueExact());
    }
  }

  private static BigDecimal getDecimal(ColumnVector vector, int row) {
    long low = vector.getLong(row);
    if (vector.layout() == Layout.LONG || vector.getHigh(row) == low >> (Long.SIZE - 1)) {
      return BigDecimal.valueOf(low, vector.type().scale());
    }
    ByteBuffer wide = ByteBuffer.allocate(2 * Long.BYTES).putLong(vector.getHigh(row)).putLong(low);
    return new BigDecimal(new BigInteger(wide.array()), vector.type().scale());
  }

  private static long epochMicros(OffsetDateTime moment) {
    return moment.toEpochSecond() * MICROS_PER_SECOND + moment.getNano() / NANOS_PER_MICRO;
  }

  private static OffsetDateTime atOffset(long epochMicros, ZoneOffset offset) {
    long seconds = Math.floorDiv(epochMicros, MICROS_PER_SECOND);
    int nanos = (int) Math.floorMod(epochMicros, MICROS_PER_SECOND) * NANOS_PER_MICRO;
    return LocalDateTime.ofEpochSecond(seconds, nanos, offset).atOffset(offset);
  }
}
