package dev.sluice.plan.pushdown;

import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.Scan;
import dev.sluice.type.DataType;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A scan whose first rows are awaited before the engine starts. The engine's calling thread spins
 * while another waits in a scan, which takes a processor from a source on the same machine, and
 * from other queries, for as long as the source needs to group or sort.
 */
final class StartedScan implements Scan {
  private final Scan scan;
  private final RowBatch ahead;
  private final AtomicReference<@Nullable RowReader> unclaimed = new AtomicReference<>();

  /** A reader that the engine never claims ends with the statement's lease. */
  StartedScan(Scan scan) {
    this.scan = scan;
    ahead = new RowBatch(scan.columnTypes());
    RowReader reader = scan.start(allColumns()).newReader();
    reader.read(ahead);
    unclaimed.set(reader);
  }

  @Override
  public List<DataType> columnTypes() {
    return scan.columnTypes();
  }

  @Override
  public long estimatedRows() {
    return scan.estimatedRows();
  }

  @Override
  public Pass start(List<Integer> columns) {
    RowReader started = unclaimed.getAndSet(null);
    return started == null ? scan.start(columns) : () -> resume(started, columns);
  }

  private List<Integer> allColumns() {
    return IntStream.range(0, ahead.columnCount()).boxed().toList();
  }

  /** The reader gives every column, so its batches are copied if the engine asks for others. */
  private RowReader resume(RowReader reader, List<Integer> columns) {
    boolean wantsAll = columns.equals(allColumns());
    return new RowReader() {
      private boolean isFirst = true;

      @Override
      public boolean read(RowBatch batch) {
        if (!isFirst && ahead.size() > 0) {
          if (wantsAll) {
            return reader.read(batch);
          }
          ahead.clear();
          reader.read(ahead);
        }
        isFirst = false;
        batch.fillFrom(ahead, columns);
        return batch.size() > 0;
      }

      @Override
      public void close() {
        reader.close();
      }
    };
  }
}
