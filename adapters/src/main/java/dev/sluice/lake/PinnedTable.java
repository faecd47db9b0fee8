package dev.sluice.lake;

/**
 * One version of a table's files, held for one statement. Pin a table once, however often named.
 */
public sealed interface PinnedTable extends AutoCloseable permits PinnedText, PinnedParquet {
  /** Differs whenever a selected file is added, removed or changed. */
  String version();

  long estimatedRows();

  /** Fails with SOURCE_CHANGED if a local file is no longer the one pinned. */
  void verifyUnchanged();

  /**
   * Counts and warns about the rows rejected so far. Only the first call does anything. Fails if a
   * query that stopped early read more bad rows than the table allows.
   */
  void reportRejects();

  /** Reports rejects, if that is still to do, and gives up the files. */
  @Override
  void close();
}
