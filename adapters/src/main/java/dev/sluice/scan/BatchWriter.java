package dev.sluice.scan;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Writes what {@link BatchFile} reads: for each batch its rows, its size, and its cells. */
public final class BatchWriter implements Closeable {
  private static final int LONGEST_FIXED_CELL = 1 + 2 * Long.BYTES;

  private final DataOutputStream output;
  private ByteBuffer cells = ByteBuffer.allocate(0);
  private long bytes;

  public BatchWriter(OutputStream output) {
    this.output = new DataOutputStream(new BufferedOutputStream(output));
  }

  public void write(RowBatch batch) throws IOException {
    long longest = 0;
    for (int i = 0; i < batch.columnCount(); i++) {
      longest += (long) batch.size() * LONGEST_FIXED_CELL + batch.column(i).byteCount();
    }
    cells =
        cells.capacity() < longest ? ByteBuffer.allocate(Math.toIntExact(longest)) : cells.clear();
    for (int i = 0; i < batch.columnCount(); i++) {
      for (int row = 0; row < batch.size(); row++) {
        writeCell(batch.column(i), row);
      }
    }
    output.writeInt(batch.size());
    output.writeInt(cells.position());
    output.write(cells.array(), 0, cells.position());
    bytes += 2 * Integer.BYTES + cells.position();
  }

  /** Marks the end, without which a reader fails. */
  public void finish() throws IOException {
    output.writeInt(0);
    output.writeInt(0);
    output.flush();
    bytes += 2 * Integer.BYTES;
  }

  public long bytes() {
    return bytes;
  }

  @Override
  public void close() throws IOException {
    output.close();
  }

  private void writeCell(ColumnVector column, int row) {
    cells.put((byte) (column.isNull(row) ? 1 : 0));
    if (column.isNull(row)) {
      return;
    }
    if (column.layout() == Layout.BYTES) {
      cells.putInt(column.length(row)).put(column.bytes(), column.offset(row), column.length(row));
    } else {
      cells.putLong(column.getLong(row));
      if (column.layout() == Layout.PAIR) {
        cells.putLong(column.getHigh(row));
      }
    }
  }
}
