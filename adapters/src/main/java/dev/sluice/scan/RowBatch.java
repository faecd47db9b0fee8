package dev.sluice.scan;

import com.google.common.collect.ObjectArrays;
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

  private RowBatch(ColumnVector[] columns, int size) {
    this.columns = columns;
    this.size = size;
  }

  /** A batch of this one's size that shares its vectors, and then the other's. */
  public RowBatch beside(RowBatch other) {
    return new RowBatch(ObjectArrays.concat(columns, other.columns, ColumnVector.class), size);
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

  /** Copies some columns of another batch into this one, which is empty. */
  public void fillFrom(RowBatch source, List<Integer> sourceColumns) {
    for (int i = 0; i < sourceColumns.size(); i++) {
      column(i).copy(source.column(sourceColumns.get(i)), source.size());
    }
    addRows(source.size());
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
