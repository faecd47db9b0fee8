package dev.sluice.protocol;

import dev.sluice.scan.ColumnVector;
import dev.sluice.scan.Layout;
import dev.sluice.wire.ChunkWriter;
import dev.sluice.wire.WireOutput;

/** Writes a slice of a batch as a {@code Chunk}, with no object made for any value. */
final class ChunkEncoder {
  private final WireOutput out;
  private final ChunkWriter chunk;
  private final int from;
  private final long[] nulls;
  private final long[] lows;
  private final long[] highs;

  private ChunkEncoder(WireOutput out, RowCursor.Slice slice) {
    this.out = out;
    chunk = new ChunkWriter(out, slice.size(), slice.batch().columnCount());
    from = slice.from();
    nulls = new long[slice.size()];
    lows = new long[slice.size()];
    highs = new long[slice.size()];
  }

  static void write(WireOutput out, RowCursor.Slice slice) {
    ChunkEncoder encoder = new ChunkEncoder(out, slice);
    for (int i = 0; i < slice.batch().columnCount(); i++) {
      encoder.write(slice.batch().column(i));
    }
  }

  private void write(ColumnVector column) {
    for (int i = 0; i < nulls.length; i++) {
      nulls[i] = column.isNull(from + i) ? 1 : 0;
    }
    if (column.layout() == Layout.BYTES) {
      writeBytes(column);
    } else {
      writeNumbers(column);
    }
  }

  private void writeNumbers(ColumnVector column) {
    for (int i = 0; i < lows.length; i++) {
      lows[i] = column.getLong(from + i);
    }
    boolean isPair = column.layout() == Layout.PAIR;
    for (int i = 0; isPair && i < highs.length; i++) {
      highs[i] = nulls[i] == 0 ? column.getHigh(from + i) : 0;
    }
    chunk.column(nulls, lows, isPair ? highs : null, 0);
  }

  private void writeBytes(ColumnVector column) {
    int end = 0;
    for (int i = 0; i < lows.length; i++) {
      end += column.length(from + i);
      lows[i] = end;
    }
    chunk.column(nulls, lows, null, end);
    // Values mostly lie end to end, and are then copied in one run.
    int runStart = 0;
    int runEnd = 0;
    for (int row = from; row < from + lows.length; row++) {
      if (column.length(row) > 0 && column.offset(row) != runEnd) {
        out.writeRaw(column.bytes(), runStart, runEnd - runStart);
        runStart = column.offset(row);
        runEnd = runStart;
      }
      runEnd += column.length(row);
    }
    out.writeRaw(column.bytes(), runStart, runEnd - runStart);
  }
}
