package dev.sluice.plan.pushdown;

import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.Scan;
import dev.sluice.type.DataType;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Counts the rows, bytes and time of a scan. */
record MeteredScan(Scan scan, Meter meter) implements Scan {
  /** The totals of all passes. */
  static final class Meter {
    private long rows;
    private long bytes;
    private long nanos;

    synchronized void add(RowBatch batch, long elapsedNanos) {
      rows += batch.size();
      bytes += batch.bytes();
      nanos += elapsedNanos;
    }

    synchronized void addWait(long elapsedNanos) {
      nanos += elapsedNanos;
    }

    @Override
    public synchronized String toString() {
      return "%s rows, %s bytes, %s ms"
          .formatted(rows, bytes, TimeUnit.NANOSECONDS.toMillis(nanos));
    }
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
  public int parallelism() {
    return scan.parallelism();
  }

  @Override
  public Pass start(List<Integer> columns) {
    Pass pass = scan.start(columns);
    return () -> metered(pass.newReader());
  }

  private RowReader metered(RowReader reader) {
    return new RowReader() {
      @Override
      public boolean read(RowBatch batch) {
        long start = System.nanoTime();
        boolean more = reader.read(batch);
        meter.add(batch, System.nanoTime() - start);
        return more;
      }

      @Override
      public void close() {
        reader.close();
      }
    };
  }
}
