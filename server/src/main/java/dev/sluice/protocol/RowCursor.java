package dev.sluice.protocol;

import dev.sluice.scan.ColumnVector;
import dev.sluice.scan.Layout;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.session.Result;
import java.util.stream.IntStream;

/** Cuts a result's batches into slices that fit a reply. */
final class RowCursor {
  /**
   * Rows {@code from} up to {@code to}, valid until the cursor moves on.
   *
   * @param usedAllBytes whether the next row would not have fitted
   */
  record Slice(RowBatch batch, int from, int to, boolean usedAllBytes) {
    int size() {
      return to - from;
    }
  }

  private final RowReader reader;
  private final RowBatch batch;
  private final ColumnVector[] variableColumns;
  private int position;
  private boolean ended;

  RowCursor(Result.Rows rows) {
    reader = rows.reader();
    batch = new RowBatch(rows.columns().stream().map(column -> column.column().type()).toList());
    variableColumns =
        IntStream.range(0, batch.columnCount())
            .mapToObj(batch::column)
            .filter(column -> column.layout() == Layout.BYTES)
            .toArray(ColumnVector[]::new);
  }

  /** Waits for a row or for the end. */
  boolean hasRows() {
    while (position == batch.size() && !ended) {
      batch.clear();
      position = 0;
      ended = !reader.read(batch);
    }
    return position < batch.size();
  }

  /** Takes at least one of the rows that {@link #hasRows} found. */
  Slice take(int maxRows, long maxBytes) {
    int from = position;
    int limit = from + Math.min(maxRows, batch.size() - from);
    long bytes = sizeOf(position++);
    while (position < limit) {
      bytes += sizeOf(position);
      if (bytes > maxBytes) {
        break;
      }
      position++;
    }
    return new Slice(batch, from, position, position < limit);
  }

  private long sizeOf(int row) {
    long bytes = (long) Long.BYTES * batch.columnCount();
    for (ColumnVector column : variableColumns) {
      bytes += column.isNull(row) ? 0 : column.length(row);
    }
    return bytes;
  }
}
