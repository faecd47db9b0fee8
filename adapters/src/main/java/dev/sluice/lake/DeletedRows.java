package dev.sluice.lake;

import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.Scan;
import dev.sluice.type.DataType;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The deleted rows of a group of files, as the file's index and the row's position. */
final class DeletedRows implements Scan {
  private final List<long[]> byFile;

  DeletedRows(List<long[]> byFile) {
    this.byFile = byFile;
  }

  @Override
  public List<DataType> columnTypes() {
    return List.of(DataType.BIGINT, DataType.BIGINT);
  }

  @Override
  public long estimatedRows() {
    return byFile.stream().mapToLong(rows -> rows.length).sum();
  }

  @Override
  public Pass start(List<Integer> columns) {
    AtomicInteger nextFile = new AtomicInteger();
    return () ->
        new RowReader() {
          private int file = nextFile.getAndIncrement();
          private int next;

          @Override
          public boolean read(RowBatch batch) {
            while (file < byFile.size() && batch.size() < RowBatch.CAPACITY) {
              if (next == byFile.get(file).length) {
                file = nextFile.getAndIncrement();
                next = 0;
                continue;
              }
              for (int i = 0; i < columns.size(); i++) {
                batch
                    .column(i)
                    .setLong(batch.size(), columns.get(i) == 0 ? file : byFile.get(file)[next]);
              }
              batch.addRows(1);
              next++;
            }
            return batch.size() > 0;
          }

          @Override
          public void close() {
            // It holds nothing.
          }
        };
  }
}
