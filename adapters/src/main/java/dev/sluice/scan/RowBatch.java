package dev.sluice.scan;

import dev.sluice.type.DataType;
import java.util.List;

/** A reusable run of rows, held by column. */
public final class RowBatch {
  /** The engine's vector size. */
  public static final int CAPACITY = 2048;

  private static final long BYTE_BUDGET = 8L << 20;

  private final ColumnVector[] columns;
  private int size;

  public RowBatch(List<DataType> types) {
    columns = types.stream().map(ColumnVector::new).toArray(ColumnVector[]::new);
  }

  public int columnCount() {
    return columns.length;
  }

  public ColumnVector column(int index) {
    return columns[index];
  }

  /** The number of rows, and so the index of the next row to set. */
  public int size() {
    return size;
  }

  /** Counts rows whose columns have all been set. */
  public void addRows(int count) {
    size += count;
  }

  /** Whether a reader should stop adding: the rows are many, or their text is long. */
  public boolean isFull() {
    long bytes = 0;
    for (ColumnVector column : columns) {
      bytes += column.byteCount();
    }
    return size == CAPACITY || bytes >= BYTE_BUDGET;
  }

  /** What the values take in this form. */
  public long bytes() {
    long bytes = 0;
    for (ColumnVector column : columns) {
      int width = column.layout() == Layout.PAIR ? 2 * Long.BYTES : Long.BYTES;
      bytes += column.layout() == Layout.BYTES ? column.byteCount() : (long) size * width;
    }
    return bytes;
  }

  public void clear() {
    size = 0;
    for (ColumnVector column : columns) {
      column.clear();
    }
  }
}
