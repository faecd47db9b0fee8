package dev.sluice.format.text;

import java.util.BitSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What became of a run of one block's rows.
 *
 * @param firstRow how many of the block's rows come before it
 * @param rejected by position in the run
 * @param firstRejection explains the first of those
 * @param unseenColumns as {@link RowParser#unseenColumns} gives them
 * @param endsFile whether its block is the file's last
 */
public record Stretch(
    Part part,
    int firstRow,
    int rows,
    BitSet rejected,
    @Nullable String firstRejection,
    Map<Integer, String> unseenColumns,
    boolean endsBlock,
    boolean endsFile) {
  /** A block of a table, by the numbers of its file and of itself in the file. */
  public record Part(int file, long block) implements Comparable<Part> {
    @Override
    public int compareTo(Part other) {
      return file != other.file
          ? Integer.compare(file, other.file)
          : Long.compare(block, other.block);
    }
  }
}
