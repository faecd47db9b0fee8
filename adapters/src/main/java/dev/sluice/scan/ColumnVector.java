package dev.sluice.scan;

import dev.sluice.type.DataType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One column of a {@link RowBatch}, held as its {@link Layout} says. A row may be set again, which
 * is how a reader takes back a row that it rejects halfway.
 */
public final class ColumnVector {
  /** The engine's datetimeoffset is one integer: UTC microseconds, then 11 bits for the offset. */
  public static final int OFFSET_BITS = 11;

  /** Added to the offset's minutes, so that those bits are never negative. */
  public static final int OFFSET_BIAS = 1 << (OFFSET_BITS - 1);

  private final DataType type;
  private final Layout layout;
  private final boolean[] nulls = new boolean[RowBatch.CAPACITY];
  private final long[] lows = new long[RowBatch.CAPACITY];
  private final long[] highs;
  private byte[] bytes = new byte[0];
  private int byteCount;

  public ColumnVector(DataType type) {
    this.type = type;
    this.layout = Layout.of(type);
    this.highs = new long[layout == Layout.PAIR ? RowBatch.CAPACITY : 0];
  }

  public DataType type() {
    return type;
  }

  public Layout layout() {
    return layout;
  }

  public void setNull(int row) {
    nulls[row] = true;
    lows[row] = 0;
  }

  public void setLong(int row, long value) {
    nulls[row] = false;
    lows[row] = value;
  }

  public void setDouble(int row, double value) {
    setLong(row, Double.doubleToRawLongBits(value));
  }

  public void setPair(int row, long low, long high) {
    setLong(row, low);
    highs[row] = high;
  }

  public void setBytes(int row, byte[] source, int offset, int length) {
    if (length > bytes.length - byteCount) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(byteCount, length), 2 * bytes.length));
    }
    System.arraycopy(source, offset, bytes, byteCount, length);
    setLong(row, (long) byteCount << Integer.SIZE | length);
    byteCount += length;
  }

  /** Sets a value that fits the type, of the Java class that {@code TypeKind} names for it. */
  public void set(int row, @Nullable Object value) {
    if (value == null) {
      setNull(row);
    } else {
      VectorValues.set(this, row, value);
    }
  }

  /** Takes the first rows of a vector of the same type. */
  public void copy(ColumnVector source, int rows) {
    System.arraycopy(source.nulls, 0, nulls, 0, rows);
    System.arraycopy(source.lows, 0, lows, 0, rows);
    System.arraycopy(source.highs, 0, highs, 0, Math.min(rows, highs.length));
    bytes = Arrays.copyOf(source.bytes, source.byteCount);
    byteCount = source.byteCount;
  }

  public boolean isNull(int row) {
    return nulls[row];
  }

  /** A LONG, or the low half of a PAIR. */
  public long getLong(int row) {
    return lows[row];
  }

  public long getHigh(int row) {
    return highs[row];
  }

  /** The low half of a datetimeoffset as one integer: see {@link #OFFSET_BITS}. */
  public long packedLow(int row) {
    return lows[row] << OFFSET_BITS | (highs[row] + OFFSET_BIAS);
  }

  public long packedHigh(int row) {
    return lows[row] >> (Long.SIZE - OFFSET_BITS);
  }

  public double getDouble(int row) {
    return Double.longBitsToDouble(lows[row]);
  }

  /** The array that {@link #offset} and {@link #length} point into. */
  public byte[] bytes() {
    return bytes;
  }

  public int offset(int row) {
    return (int) (lows[row] >>> Integer.SIZE);
  }

  public int length(int row) {
    return (int) lows[row];
  }

  /** The value, of the Java class that {@code TypeKind} names for the type. */
  public @Nullable Object get(int row) {
    return nulls[row] ? null : VectorValues.get(this, row);
  }

  int byteCount() {
    return byteCount;
  }

  void clear() {
    byteCount = 0;
  }
}
