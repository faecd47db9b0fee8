package dev.sluice.scan;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.DataType;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Batches in a temporary file, which is read once and deleted on closing. */
public final class BatchFile implements RowReader {
  private static final int LONGEST_FIXED_CELL = 1 + 2 * Long.BYTES;

  private final FileChannel file;
  private final DataInputStream input;
  private ByteBuffer cells = ByteBuffer.allocate(0);

  private BatchFile(FileChannel file) {
    this.file = file;
    this.input = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file)));
  }

  public static BatchFile write(RowReader rows, List<DataType> types, Path folder) {
    try {
      Path path = Files.createTempFile(folder, "result", null);
      BatchFile spool =
          new BatchFile(
              FileChannel.open(
                  path,
                  StandardOpenOption.READ,
                  StandardOpenOption.WRITE,
                  StandardOpenOption.DELETE_ON_CLOSE));
      try {
        spool.fill(rows, new RowBatch(types));
        return spool;
      } catch (IOException | RuntimeException e) {
        spool.close();
        throw e;
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public boolean read(RowBatch batch) {
    try {
      int rows = input.readInt();
      int bytes = input.readInt();
      clearCells(bytes);
      input.readFully(cells.array(), 0, bytes);
      for (int i = 0; i < batch.columnCount(); i++) {
        for (int row = 0; row < rows; row++) {
          readCell(batch.column(i), row);
        }
      }
      batch.addRows(rows);
      return rows > 0;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Each batch is its row count, its size in bytes, and its cells column by column. */
  private void fill(RowReader rows, RowBatch batch) throws IOException {
    DataOutputStream output =
        new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    for (; rows.read(batch); batch.clear()) {
      long longest = 0;
      for (int i = 0; i < batch.columnCount(); i++) {
        longest += (long) batch.size() * LONGEST_FIXED_CELL + batch.column(i).byteCount();
      }
      clearCells(Math.toIntExact(longest));
      for (int i = 0; i < batch.columnCount(); i++) {
        for (int row = 0; row < batch.size(); row++) {
          writeCell(batch.column(i), row);
        }
      }
      output.writeInt(batch.size());
      output.writeInt(cells.position());
      output.write(cells.array(), 0, cells.position());
    }
    output.writeInt(0);
    output.writeInt(0);
    output.flush();
    file.position(0);
  }

  private void clearCells(int capacity) {
    cells = cells.capacity() < capacity ? ByteBuffer.allocate(capacity) : cells.clear();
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

  private void readCell(ColumnVector column, int row) {
    if (cells.get() != 0) {
      column.setNull(row);
    } else if (column.layout() == Layout.BYTES) {
      int length = cells.getInt();
      column.setBytes(row, cells.array(), cells.position(), length);
      cells.position(cells.position() + length);
    } else if (column.layout() == Layout.PAIR) {
      column.setPair(row, cells.getLong(), cells.getLong());
    } else {
      column.setLong(row, cells.getLong());
    }
  }

  private static SluiceException failure(IOException cause) {
    return new SluiceException(
        ErrorCode.OUT_OF_RESOURCES,
        "An open result could not be kept on disk (%s). Free some space in the data folder."
            .formatted(cause.getMessage()),
        cause);
  }
}
