package dev.sluice.lake;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.delta.DeltaFolder;
import dev.sluice.store.Keys;
import dev.sluice.store.ObjectStore;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps one listing from taking a Delta table's files for plain Parquet: its folder also holds
 * deleted rows, and files that were never committed.
 */
final class DeltaGuard {
  private final FileTable table;
  private final ObjectStore store;
  private final String base;
  private final Set<String> deltaTables = ConcurrentHashMap.newKeySet();

  DeltaGuard(FileTable table, ObjectStore store, String base) {
    this.table = table;
    this.store = store;
    this.base = base;
  }

  /** Takes each folder that the listing meets, by its path under the base. */
  void see(String folder) {
    String key = Keys.join(base, folder);
    if (nameOf(key).equals(DeltaFolder.LOG)) {
      deltaTables.add(parentOf(key));
    }
  }

  void check(List<ObjectStore.Entry> selected) {
    if (!(table.format() instanceof FileEncoding.Parquet) || selected.isEmpty()) {
      return;
    }
    // A listing that starts in a partition folder does not pass the log.
    String above = base;
    while (above.length() > table.root().path().length()
        && Partitions.isPartitionFolder(nameOf(above))) {
      above = parentOf(above);
    }
    if (!above.equals(base) && hasLog(above)) {
      throw refusal(above);
    }
    for (ObjectStore.Entry file : deltaTables.isEmpty() ? List.<ObjectStore.Entry>of() : selected) {
      for (String folder = file.key();
          !folder.isEmpty() && !nameOf(folder).equals(DeltaFolder.LOG);
          folder = parentOf(folder)) {
        if (deltaTables.contains(parentOf(folder))) {
          throw refusal(parentOf(folder));
        }
      }
    }
  }

  /** Rights to a partition need not reach the folder above it. */
  private boolean hasLog(String folder) {
    try {
      return new DeltaFolder(store, table.root(), folder).exists();
    } catch (SluiceException e) {
      if (e.code() == ErrorCode.SOURCE_DENIED) {
        return false;
      }
      throw e;
    }
  }

  private SluiceException refusal(String folder) {
    return new SluiceException(
        ErrorCode.INVALID_OPTION,
        "%s is a Delta table, whose Parquet files also hold deleted rows. Read that folder with the DELTA format, or name each file outright."
            .formatted(store.describe(folder)));
  }

  private static String nameOf(String key) {
    return key.substring(key.lastIndexOf('/') + 1);
  }

  private static String parentOf(String key) {
    return key.substring(0, Math.max(0, key.lastIndexOf('/')));
  }
}
