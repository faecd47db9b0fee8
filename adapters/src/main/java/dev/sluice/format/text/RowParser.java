package dev.sluice.format.text;

import dev.sluice.scan.RowBatch;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Converts the rows of one file's blocks, on one thread. */
public interface RowParser {
  /**
   * Begins a block.
   *
   * @param first whether it is the file's first
   */
  void start(Block block, boolean first);

  /** Moves to the block's next row that counts as one. */
  boolean next();

  /** Adds the row to the batch, or returns why it is rejected. */
  @Nullable Fault add(RowBatch batch);

  /** Where the row is, and its text. */
  RowFinder row();

  Fields fields();

  /** A sentence that names the likely cause of the row's fault, if one is known. */
  Optional<String> likelyCause(Fault fault);

  /** By column index, a phrase such as "has a field for column b" that no row has yet made true. */
  Map<Integer, String> unseenColumns();
}
