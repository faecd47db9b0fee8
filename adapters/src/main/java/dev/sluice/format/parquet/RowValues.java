package dev.sluice.format.parquet;

import com.google.common.math.LongMath;
import com.google.common.primitives.UnsignedLong;
import dev.sluice.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.io.api.Binary;

/** The single values of parquet-java's rows, in the Java classes that {@code TypeKind} names. */
final class RowValues {
  private RowValues() {}

  /** One value of a group's field, whose type as a single value is this. */
  static Object get(Group group, int field, int index, SchemaElement element, DataType type) {
    return switch (element.getType()) {
      case BOOLEAN -> Boolean.valueOf(group.getBoolean(field, index));
      case FLOAT -> Float.valueOf(group.getFloat(field, index));
      case DOUBLE -> Double.valueOf(group.getDouble(field, index));
      case INT32 -> {
        int value = group.getInteger(field, index);
        yield whole(
            ParquetTypes.isUnsigned(element) ? Integer.toUnsignedLong(value) : value,
            element,
            type);
      }
      case INT64 -> whole(group.getLong(field, index), element, type);
      case INT96 -> timestamp(NanoTime.fromBinary(group.getInt96(field, index)));
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> bytes(group.getBinary(field, index), type);
    };
  }

  /** Spark's sum wraps around for its latest years, and this one wraps back. */
  private static LocalDateTime timestamp(NanoTime time) {
    long days = time.getJulianDay() - JulianFields.JULIAN_DAY.getFrom(LocalDate.EPOCH);
    long micros = days * TimeUnit.DAYS.toMicros(1) + time.getTimeOfDayNanos() / 1000;
    return LocalDate.EPOCH.atStartOfDay().plus(micros, ChronoUnit.MICROS);
  }

  private static Object whole(long value, SchemaElement element, DataType type) {
    return switch (type.kind()) {
      case DECIMAL ->
          ParquetTypes.isUnsigned(element)
              ? new BigDecimal(UnsignedLong.fromLongBits(value).bigIntegerValue())
              : BigDecimal.valueOf(value, type.scale());
      case DATE -> LocalDate.ofEpochDay(value);
      case TIME -> LocalTime.MIDNIGHT.plus(duration(value, element));
      case DATETIME2 -> LocalDate.EPOCH.atStartOfDay().plus(duration(value, element));
      default -> Long.valueOf(value);
    };
  }

  private static Duration duration(long value, SchemaElement element) {
    return switch (ParquetTypes.fractionDigits(element)) {
      case 3 -> Duration.ofMillis(value);
      case 6 -> Duration.of(value, ChronoUnit.MICROS);
      // The engine rounds too.
      default -> Duration.of(LongMath.divide(value, 1000, RoundingMode.HALF_UP), ChronoUnit.MICROS);
    };
  }

  private static Object bytes(Binary value, DataType type) {
    return switch (type.kind()) {
      case VARCHAR -> value.toStringUsingUTF8();
      case DECIMAL -> new BigDecimal(new BigInteger(value.getBytes()), type.scale());
      case REAL -> Float.valueOf(half(value.get2BytesLittleEndian()));
      case UNIQUEIDENTIFIER -> {
        ByteBuffer bytes = ByteBuffer.wrap(value.getBytes());
        yield new UUID(bytes.getLong(), bytes.getLong());
      }
      default -> value.getBytes();
    };
  }

  /** FLOAT16: a sign, five bits of exponent and ten of fraction. */
  private static float half(short bits) {
    int exponent = (bits >> 10) & 0x1f;
    int fraction = bits & 0x3ff;
    float size =
        switch (exponent) {
          case 0 -> Math.scalb((float) fraction, -24);
          case 0x1f -> fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
          default -> Math.scalb((float) (fraction | 0x400), exponent - 25);
        };
    return bits < 0 ? -size : size;
  }
}
