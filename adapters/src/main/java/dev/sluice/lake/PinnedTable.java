package dev.sluice.lake;

import dev.sluice.need.Need;
import java.util.Set;

/**
 * One version of a table's files, held for one statement. Pin a table once, however often named.
 */
public sealed interface PinnedTable extends AutoCloseable permits PinnedText, PinnedParquet {
  /** Differs whenever a selected file is added, removed or changed. */
  String version();

  /** A digest for each file, which differs whenever the file's rows could. */
  Set<String> fileVersions();

  /** The table with just the files that have these versions. The caller closes it too. */
  PinnedTable only(Set<String> fileVersions);

  long estimatedRows();

  /** Ask only about a need that has been read. */
  Share shareOf(Need need);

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
