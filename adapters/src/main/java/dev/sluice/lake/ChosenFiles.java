package dev.sluice.lake;

import dev.sluice.format.parquet.Footer;
import dev.sluice.format.parquet.StoredColumn;
import dev.sluice.store.ObjectStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The files of a pinned table that pruning left, for somebody else to read.
 *
 * @param base the key of the file or folder that the table's location names outright
 * @param columns the needed ones, by index
 * @param bytes the stored size of the needed columns in the row groups that are left, or of their
 *     first rows where those are enough
 * @param rows in those row groups
 */
public record ChosenFiles(
    FileTable table,
    ObjectStore store,
    String base,
    Set<Integer> columns,
    List<File> files,
    long bytes,
    long rows) {
  /** See {@link BoundFile}. */
  public record File(
      ObjectStore.Entry entry,
      Footer footer,
      Map<Integer, StoredColumn> stored,
      Map<Integer, Optional<Object>> constants) {}
}
