package dev.sluice.format.delta;

import dev.sluice.store.ObjectStore;
import java.util.List;
import java.util.Optional;

/**
 * What a Delta table's log says at one version.
 *
 * @param commit the version's own file, which differs in a table that was deleted and made again
 * @param next the commit after it, if there was one
 */
public record DeltaVersion(
    long number,
    ObjectStore.Entry commit,
    Optional<ObjectStore.Entry> next,
    List<DeltaColumn> columns,
    List<DeltaFile> files) {
  public DeltaVersion {
    columns = List.copyOf(columns);
    files = List.copyOf(files);
  }

  /** Differs whenever the rows could. */
  public String identity() {
    return number + ":" + commit.version() + ":" + commit.modifiedMillis();
  }
}
