package dev.sluice.scan;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.DataType;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Batches in a temporary file, which is read once and deleted on closing. */
final class BatchFile implements RowReader {
  private final FileChannel file;
  private final DataInputStream input;

  private BatchFile(FileChannel file) {
    this.file = file;
    this.input = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file)));
  }

  static BatchFile write(RowReader rows, List<DataType> types, Path folder) {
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

  private void fill(RowReader rows, RowBatch batch) throws IOException {
    DataOutputStream output =
        new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    for (; rows.read(batch); batch.clear()) {
      output.writeInt(batch.size());
      for (int i = 0; i < batch.columnCount(); i++) {
        for (int row = 0; row < batch.size(); row++) {
          writeCell(batch.column(i), row, output);
        }
      }
    }
    output.writeInt(0);
    output.flush();
    file.position(0);
  }

  private static void writeCell(ColumnVector column, int row, DataOutputStream output)
      throws IOException {
    output.writeBoolean(column.isNull(row));
    if (column.isNull(row)) {
      return;
    }
    if (column.layout() == Layout.BYTES) {
      output.writeInt(column.length(row));
      output.write(column.bytes(), column.offset(row), column.length(row));
    } else {
      output.writeLong(column.getLong(row));
      if (column.layout() == Layout.PAIR) {
        output.writeLong(column.getHigh(row));
      }
    }
  }

  private void readCell(ColumnVector column, int row) throws IOException {
    if (input.readBoolean()) {
      column.setNull(row);
    } else if (column.layout() == Layout.BYTES) {
      byte[] bytes = new byte[input.readInt()];
      input.readFully(bytes);
      column.setBytes(row, bytes, 0, bytes.length);
    } else if (column.layout() == Layout.PAIR) {
      column.setPair(row, input.readLong(), input.readLong());
    } else {
      column.setLong(row, input.readLong());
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
