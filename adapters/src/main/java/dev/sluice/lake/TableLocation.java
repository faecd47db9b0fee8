package dev.sluice.lake;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.Keys;
import dev.sluice.store.ObjectStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/**
 * A table's location, split at its first wildcard.
 *
 * @param base the key of the file or folder that is named outright
 * @param pattern the segments after it
 */
record TableLocation(FileTable table, String base, List<String> pattern, boolean endsInSlash) {
  static List<TableLocation> of(FileTable table) {
    return table.locations().stream().map(location -> of(table, location)).toList();
  }

  private static TableLocation of(FileTable table, String location) {
    if (location.contains("://")) {
      throw new SluiceException(
          ErrorCode.INVALID_OPTION,
          "The LOCATION of %s must be a path under its data source, not a URL."
              .formatted(table.name()));
    }
    List<String> segments = Keys.segments(Keys.normalize(location));
    List<String> plain = segments.stream().takeWhile(name -> !name.contains("*")).toList();
    return new TableLocation(
        table,
        Keys.join(table.root().path(), String.join("/", plain)),
        segments.subList(plain.size(), segments.size()),
        location.endsWith("/"));
  }

  /**
   * The table's files in key order. Empty ones hold no rows in any format, and are left out.
   *
   * @param wanted asked about each folder's key before the folder is listed
   */
  List<ObjectStore.Entry> select(ObjectStore store, Predicate<String> wanted, ScanContext context) {
    Optional<ObjectStore.Entry> named = pattern.isEmpty() ? store.find(base) : Optional.empty();
    if (named.isPresent() && named.get().size() > 0) {
      return List.of(named.get());
    }
    LocationPattern selected = selector(context);
    DeltaGuard guard = new DeltaGuard(table, store, base);
    AtomicBoolean narrowed = new AtomicBoolean();
    Optional<List<ObjectStore.Entry>> listed =
        store.list(
            base,
            new ObjectStore.Selector() {
              @Override
              public boolean enters(String folder) {
                guard.see(folder);
                if (!selected.enters(folder)) {
                  return false;
                }
                boolean isWanted = wanted.test(Keys.join(base, folder));
                narrowed.compareAndSet(false, !isWanted);
                return isWanted;
              }

              @Override
              public boolean takes(String file) {
                return selected.takes(file);
              }
            });
    if (listed.isEmpty() && named.isEmpty()) {
      throw notFound(store, "does not exist. Check its spelling: upper and lower case differ");
    }
    List<ObjectStore.Entry> files = withData(listed);
    guard.check(files);
    if (files.isEmpty() && listed.isPresent() && !narrowed.get()) {
      requireNoDataInSubfolders(store, context);
      if (listed.get().isEmpty()
          && !pattern.isEmpty()
          && !pattern.equals(List.of(LocationPattern.ANY_DEPTH))) {
        throw notFound(store, "matches no file. Check its spelling: upper and lower case differ");
      }
    }
    return files;
  }

  boolean selects(String file, ScanContext context) {
    return file.equals(base)
        ? pattern.isEmpty()
        : (base.isEmpty() || file.startsWith(base + "/"))
            && selector(context).takes(file.substring(base.length()));
  }

  /** What each wildcard matched in a selected file's key. */
  List<String> wildcardsOfFile(String file) {
    return Wildcards.inPath(pattern, Keys.segments(file.substring(base.length())), !endsInSlash);
  }

  /** What the first wildcards match in every selected file under a folder. */
  List<String> wildcardsOfFolder(String folder) {
    List<String> names = Keys.segments(folder.substring(base.length()));
    List<String> settled =
        pattern.stream()
            .takeWhile(segment -> !segment.equals(LocationPattern.ANY_DEPTH))
            .limit(names.size())
            .toList();
    return Wildcards.inPath(settled, names, false);
  }

  private LocationPattern selector(ScanContext context) {
    return new LocationPattern(pattern, table.recursive(), endsInSlash, context);
  }

  private void requireNoDataInSubfolders(ObjectStore store, ScanContext context) {
    List<String> deeper = new ArrayList<>(pattern);
    deeper.add(Math.max(0, pattern.size() - 1), LocationPattern.ANY_DEPTH);
    List<ObjectStore.Entry> unread =
        withData(store.list(base, new LocationPattern(deeper, true, false, context)));
    if (!unread.isEmpty()) {
      throw notFound(
          store,
          "has data only in subfolders, such as %s. To read subfolders, end LOCATION with /**"
              .formatted(store.describe(unread.get(0).key())));
    }
  }

  private static List<ObjectStore.Entry> withData(Optional<List<ObjectStore.Entry>> listed) {
    return listed.orElse(List.of()).stream().filter(file -> file.size() > 0).toList();
  }

  private SluiceException notFound(ObjectStore store, String problem) {
    return new SluiceException(
        ErrorCode.SOURCE_NOT_FOUND,
        "The location of %s, %s, %s."
            .formatted(
                table.name(), store.describe(Keys.join(base, String.join("/", pattern))), problem));
  }
}
