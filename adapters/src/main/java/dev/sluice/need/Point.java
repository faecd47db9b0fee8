package dev.sluice.need;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.UnsignedBytes;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.UUID;

/**
 * A value in the order that the engine gives it, whatever its exact type: all numbers are on one
 * line, dates lie among timestamps, and text is its UTF-8 bytes.
 */
public final class Point implements Comparable<Point> {
  private static final BigDecimal INFINITY = new BigDecimal("1e400");

  /** The engine sorts NaN above everything. */
  private static final BigDecimal NOT_A_NUMBER = new BigDecimal("1e401");

  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private final Object value;
  private final BigDecimal number;
  private final byte[] bytes;

  private Point(Object value, BigDecimal number, byte[] bytes) {
    this.value = value;
    this.number = number;
    this.bytes = bytes;
  }

  /** The value is of a Java class that {@code TypeKind} names. */
  public static Point of(Object value) {
    if (value instanceof String || value instanceof UUID) {
      return new Point(value, BigDecimal.ZERO, value.toString().getBytes(UTF_8));
    }
    return value instanceof byte[] bytes
        ? new Point(value, BigDecimal.ZERO, bytes)
        : new Point(value, numberOf(value), new byte[0]);
  }

  private static BigDecimal numberOf(Object value) {
    if (value instanceof BigDecimal exact) {
      return exact;
    }
    if (value instanceof Double || value instanceof Float) {
      double floating = ((Number) value).doubleValue();
      if (Double.isFinite(floating)) {
        return new BigDecimal(floating);
      }
      return Double.isNaN(floating) ? NOT_A_NUMBER : floating > 0 ? INFINITY : INFINITY.negate();
    }
    if (value instanceof Boolean bit) {
      return bit ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    if (value instanceof LocalDate date) {
      return numberOf(date.atStartOfDay());
    }
    if (value instanceof LocalDateTime moment) {
      return numberOf(moment.atOffset(ZoneOffset.UTC));
    }
    if (value instanceof OffsetDateTime moment) {
      return BigDecimal.valueOf(moment.toEpochSecond())
          .add(BigDecimal.valueOf(moment.getNano(), 9));
    }
    return value instanceof LocalTime time
        ? BigDecimal.valueOf(time.toNanoOfDay()).divide(BigDecimal.valueOf(NANOS_PER_SECOND))
        : BigDecimal.valueOf(((Number) value).longValue());
  }

  /** As it was given. */
  public Object value() {
    return value;
  }

  /** A number itself; seconds from 1970 for a date or timestamp, and from midnight for a time. */
  public BigDecimal number() {
    return number;
  }

  /** Of text or binary. */
  public byte[] bytes() {
    return bytes.clone();
  }

  @Override
  public int compareTo(Point other) {
    int order = number.compareTo(other.number);
    return order != 0
        ? order
        : UnsignedBytes.lexicographicalComparator().compare(bytes, other.bytes);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Point point && compareTo(point) == 0;
  }

  @Override
  public int hashCode() {
    return 31 * number.stripTrailingZeros().hashCode() + Arrays.hashCode(bytes);
  }
}
