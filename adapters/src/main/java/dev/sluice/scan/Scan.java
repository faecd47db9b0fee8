package dev.sluice.scan;

import dev.sluice.type.DataType;
import java.util.List;

/** Rows that Java reads for the engine: one mention of one table in one statement. */
public interface Scan {
  List<DataType> columnTypes();

  /** A guess for ordering joins. */
  long estimatedRows();

  /** How many readers of one pass can work at once. */
  default int parallelism() {
    return 1;
  }

  /**
   * Begins a pass over all rows. The engine may make several, or none.
   *
   * @param columns indexes into {@link #columnTypes}, in the order of the batches' columns
   */
  Pass start(List<Integer> columns);

  /** One pass. Its readers share the rows between them; a lone reader gets them all, in order. */
  interface Pass {
    RowReader newReader();
  }
}
