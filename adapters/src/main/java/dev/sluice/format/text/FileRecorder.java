package dev.sluice.format.text;

import dev.sluice.scan.ColumnVector;
import dev.sluice.scan.RejectedRow;
import java.util.BitSet;
import java.util.List;

/** Is shown all that one pass learns of a file: on any thread, and blocks in no fixed order. */
public interface FileRecorder extends Doubt.Sink {
  /**
   * Accepted rows, which are valid only during the call.
   *
   * @param columns all the table's, of which rows {@code from} to before {@code to} count
   * @param overlong the columns, by index, where NULL stands for text that did not fit
   */
  record Rows(List<ColumnVector> columns, int from, int to, BitSet overlong) {}

  /** Follows the doubts about these rows. */
  void add(Stretch stretch, List<RejectedRow> rejects, Rows accepted);
}
