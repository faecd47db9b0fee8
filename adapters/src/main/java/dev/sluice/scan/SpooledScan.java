package dev.sluice.scan;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** All the rows of another scan, in a temporary file that closing deletes. */
public final class SpooledScan implements Scan, AutoCloseable {
  private final List<DataType> types;
  private final Path file;
  private long rows;

  private SpooledScan(List<DataType> types, Path file) {
    this.types = types;
    this.file = file;
  }

  public static SpooledScan of(Scan source, Path folder) {
    try {
      SpooledScan spool =
          new SpooledScan(source.columnTypes(), Files.createTempFile(folder, "rows", null));
      try {
        spool.fill(source);
        return spool;
      } catch (IOException | RuntimeException e) {
        spool.close();
        throw e;
      }
    } catch (IOException e) {
      throw BatchFile.failure(e);
    }
  }

  @Override
  public List<DataType> columnTypes() {
    return types;
  }

  @Override
  public long estimatedRows() {
    return rows;
  }

  @Override
  public Pass start(List<Integer> columns) {
    return () -> {
      BatchFile stored =
          BatchFile.open(file)
              .orElseThrow(
                  () -> new SluiceException(ErrorCode.CANCELLED, "The statement was closed."));
      RowBatch whole = new RowBatch(types);
      return new RowReader() {
        @Override
        public boolean read(RowBatch batch) {
          whole.clear();
          boolean more = stored.read(whole);
          batch.fillFrom(whole, columns);
          return more;
        }

        @Override
        public void close() {
          stored.close();
        }
      };
    };
  }

  @Override
  public void close() {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw BatchFile.failure(e);
    }
  }

  private void fill(Scan source) throws IOException {
    List<Integer> all = IntStream.range(0, types.size()).boxed().toList();
    try (RowReader reader = source.start(all).newReader();
        BatchWriter writer = new BatchWriter(Files.newOutputStream(file))) {
      for (RowBatch batch = new RowBatch(types); reader.read(batch); batch.clear()) {
        writer.write(batch);
        rows += batch.size();
      }
      writer.finish();
    }
  }
}
