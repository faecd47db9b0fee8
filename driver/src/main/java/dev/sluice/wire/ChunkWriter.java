package dev.sluice.wire;

import org.jspecify.annotations.Nullable;

/** Writes a {@link Chunk}: one call for each column, in order. */
public final class ChunkWriter {
  private final WireOutput out;
  private final int rows;

  public ChunkWriter(WireOutput out, int rows, int columns) {
    this.out = out.writeInt(rows).writeInt(columns);
    this.rows = rows;
  }

  /**
   * Writes a column's numbers. Its bytes, if it has any, must follow through {@link
   * WireOutput#writeRaw}.
   *
   * @param nulls 1 for a null row, else 0
   * @param highs null unless the type needs two numbers
   */
  public void column(long[] nulls, long[] lows, long @Nullable [] highs, int byteCount) {
    PackedLongs.write(out, nulls, rows);
    PackedLongs.write(out, lows, rows);
    PackedLongs.write(out, highs == null ? lows : highs, highs == null ? 0 : rows);
    out.writeInt(byteCount);
  }
}
