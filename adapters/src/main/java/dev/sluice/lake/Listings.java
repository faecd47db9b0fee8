package dev.sluice.lake;

import dev.sluice.format.delta.DeltaVersion;
import dev.sluice.store.ObjectStore;
import dev.sluice.store.StoreCredential;
import dev.sluice.store.StoreLocation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The complete listings that one statement has made, so that its scan reads the very files from
 * which its columns were inferred. A listing that a condition narrowed does not belong here.
 */
public final class Listings {
  private record Selection(
      StoreLocation root,
      @Nullable StoreCredential credential,
      List<String> locations,
      boolean recursive) {
    static Selection of(FileTable table) {
      return new Selection(table.root(), table.credential(), table.locations(), table.recursive());
    }
  }

  /** Whether the tables are read from the same files, whatever they make of them. */
  public static boolean selectAlike(FileTable first, FileTable second) {
    return Selection.of(first).equals(Selection.of(second));
  }

  private final Map<Selection, List<ObjectStore.Entry>> files = new HashMap<>();

  private final Map<List<Object>, DeltaVersion> deltaVersions = new HashMap<>();

  /** The version of a Delta table that the first call read. */
  DeltaVersion delta(FileTable table, Supplier<DeltaVersion> read) {
    return deltaVersions.computeIfAbsent(
        List.of(Selection.of(table), table.format()), key -> read.get());
  }

  void keep(FileTable table, List<ObjectStore.Entry> allFiles) {
    files.put(Selection.of(table), allFiles);
  }

  /** All the table's files, if the statement has listed them. */
  Optional<List<ObjectStore.Entry>> known(FileTable table) {
    return Optional.ofNullable(files.get(Selection.of(table)));
  }
}
