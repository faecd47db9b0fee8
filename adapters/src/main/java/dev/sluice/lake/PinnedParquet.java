package dev.sluice.lake;

import dev.sluice.need.Need;
import java.util.List;

/** A pinned table of Parquet files, which the engine reads. */
public non-sealed interface PinnedParquet extends PinnedTable {
  /**
   * Fetches what one mention of the table needs, which lies within what the table was pinned for.
   * Empty if no row can matter.
   */
  List<FileGroup> groups(Need need);

  /** The size of all the files that were pinned. It takes no request. */
  long listedBytes();

  /** As {@link #groups}, but only footers are fetched. Not for Delta tables. */
  ChosenFiles choose(Need need);

  /** The engine's message about a file, with the user's name for it in place of a copy's. */
  String withFileNames(String message);
}
