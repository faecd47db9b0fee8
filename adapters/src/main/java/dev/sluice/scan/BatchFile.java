package dev.sluice.scan;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.DataType;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;

/** Reads batches from a file that a {@link BatchWriter} wrote. */
public final class BatchFile implements RowReader {

  private final FileChannel file;
  private final DataInputStream input;
  private ByteBuffer cells = ByteBuffer.allocate(0);

  private BatchFile(FileChannel file) {
    this.file = file;
    this.input = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file)));
  }

  /** Empty if the file is gone. */
  public static Optional<BatchFile> open(Path path) {
    try {
      return Optional.of(new BatchFile(FileChannel.open(path)));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** The rows in a temporary file, which closing deletes. */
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
      cells = cells.capacity() < bytes ? ByteBuffer.allocate(bytes) : cells.clear();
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

  private void fill(RowReader rows, RowBatch batch) throws IOException {
    BatchWriter writer = new BatchWriter(Channels.newOutputStream(file));
    for (; rows.read(batch); batch.clear()) {
      writer.write(batch);
    }
    writer.finish();
    file.position(0);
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

  static SluiceException failure(IOException cause) {
    return new SluiceException(
        ErrorCode.OUT_OF_RESOURCES,
        "An open result could not be kept on disk (%s). Free some space in the data folder."
            .formatted(cause.getMessage()),
        cause);
  }
}
