package dev.sluice.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Some rows, held by column in the reply that brought them and decoded only when asked for.
 *
 * <p>A column is three runs of numbers (null flags, low halves, high halves) and a run of bytes.
 *
 * <ul>
 *   <li>Integers and bit are the low half; real and float its bits as a double.
 *   <li>Fixed-point numbers are unscaled; those of over 18 digits use both halves.
 *   <li>Dates are days, and times and timestamps microseconds, from 1970 or midnight.
 *   <li>datetimeoffset is the instant, with the offset in minutes as its high half.
 *   <li>For text and binary the low half is where the value's bytes end. char and nchar travel
 *       without their padding.
 * </ul>
 */
public final class Chunk {
  private static final int LONG_DIGITS = 18;
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final int NANOS_PER_MICRO = 1000;

  private final byte[] data;
  private final int size;
  private final Vector[] vectors;

  public Chunk(WireInput in) {
    data = in.array();
    size = in.readInt();
    vectors = new Vector[in.readCount()];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = new Vector(in, size);
    }
  }

  public int size() {
    return size;
  }

  /** A value, of one of the classes that {@link Values} lists. */
  public @Nullable Object get(int columnIndex, int row, ColumnInfo column) {
    Vector vector = vectors[columnIndex];
    if (vector.nulls.get(row) != 0) {
      return null;
    }
    long low = vector.lows.get(row);
    switch (column.type()) {
      case BINARY:
      case VARBINARY:
        return Arrays.copyOfRange(data, vector.startOf(row), vector.startOf(row + 1));
      case CHAR:
      case NCHAR:
        return TextForms.pad(text(vector, row), column.declaredPrecision());
      case VARCHAR:
      case NVARCHAR:
        return text(vector, row);
      case UNIQUEIDENTIFIER:
        return new UUID(vector.highs.get(row), low);
      case BIT:
        return low != 0;
      case TINYINT:
      case SMALLINT:
        return (short) low;
      case INT:
        return (int) low;
      case BIGINT:
        return low;
      case SMALLMONEY:
      case MONEY:
      case DECIMAL:
        return decimal(low, vector.highs.get(row), column);
      case REAL:
        return (float) Double.longBitsToDouble(low);
      case FLOAT:
        return Double.longBitsToDouble(low);
      case TIME:
        return LocalTime.ofNanoOfDay(low * NANOS_PER_MICRO);
      case DATE:
        return LocalDate.ofEpochDay(low);
      case SMALLDATETIME:
      case DATETIME:
      case DATETIME2:
        return wallClock(low, ZoneOffset.UTC);
      case DATETIMEOFFSET:
        ZoneOffset offset = ZoneOffset.ofTotalSeconds((int) vector.highs.get(row) * 60);
        return wallClock(low, offset).atOffset(offset);
    }
    throw new IllegalArgumentException("Unknown type " + column.type());
  }

  private String text(Vector vector, int row) {
    int start = vector.startOf(row);
    return new String(data, start, vector.startOf(row + 1) - start, UTF_8);
  }

  private static BigDecimal decimal(long low, long high, ColumnInfo column) {
    if (column.declaredPrecision() <= LONG_DIGITS || high == low >> (Long.SIZE - 1)) {
      return BigDecimal.valueOf(low, column.scale());
    }
    byte[] wide = ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array();
    return new BigDecimal(new BigInteger(wide), column.scale());
  }

  private static LocalDateTime wallClock(long epochMicros, ZoneOffset offset) {
    int nanos = (int) Math.floorMod(epochMicros, MICROS_PER_SECOND) * NANOS_PER_MICRO;
    return LocalDateTime.ofEpochSecond(
        Math.floorDiv(epochMicros, MICROS_PER_SECOND), nanos, offset);
  }

  private static final class Vector {
    final PackedLongs nulls;
    final PackedLongs lows;
    final PackedLongs highs;
    final int bytesStart;

    Vector(WireInput in, int rows) {
      nulls = new PackedLongs(in, rows);
      lows = new PackedLongs(in, rows);
      highs = new PackedLongs(in, rows);
      bytesStart = in.skip(in.readInt());
    }

    int startOf(int row) {
      return row == 0 ? bytesStart : bytesStart + (int) lows.get(row - 1);
    }
  }
}
