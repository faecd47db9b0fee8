package dev.sluice.copy;

import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.Scan;
import dev.sluice.type.DataType;
import java.util.List;

/**
 * Has no rows, and replays copies' journals when it is read. A statement that never gets to the
 * files then hears nothing of their rejects, as with the text.
 */
record ReplayScan(List<DataType> columnTypes, Runnable replay) implements Scan {
  @Override
  public long estimatedRows() {
    return 1;
  }

  @Override
  public Pass start(List<Integer> columns) {
    return () ->
        new RowReader() {
          @Override
          public boolean read(RowBatch batch) {
            replay.run();
            return false;
          }

          @Override
          public void close() {}
        };
  }
}
