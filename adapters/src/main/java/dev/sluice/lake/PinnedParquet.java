package dev.sluice.lake;

import java.nio.file.Path;
import java.util.List;

/** A pinned table of Parquet files, which the engine reads. */
public non-sealed interface PinnedParquet extends PinnedTable {
  /** The files, which the first call downloads. Empty if the table's folder is. */
  List<FileGroup> groups();

  /** The user's name for one of the groups' files. */
  String describe(Path file);
}
