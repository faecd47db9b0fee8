package dev.sluice.lake;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.sluice.format.parquet.ColumnBinder;
import dev.sluice.format.parquet.Footer;
import dev.sluice.format.parquet.ParquetCache;
import dev.sluice.format.parquet.ParquetFile;
import dev.sluice.format.parquet.ParquetSchema;
import dev.sluice.format.parquet.StoredColumn;
import dev.sluice.need.Condition;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.LocalStore;
import dev.sluice.store.ObjectStore;
import dev.sluice.store.Parallel;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads the footers of a pinned table's files as they are asked for, and binds its columns. */
final class FileBinder {
  private static final int SEARCHED_AT_ONCE = 32;

  /** The given columns take the path's value even where the file holds them. */
  private record Kind(ParquetSchema schema, Set<Integer> fromPath, Set<Integer> given) {}

  private final ParquetFiles files;
  private final ParquetCache cache;
  private final ScanContext context;
  private final ColumnBinder columns;
  private final Set<Integer> folderKeys;
  private final Map<Kind, Map<Integer, StoredColumn>> bindings = new HashMap<>();
  private final IdentityHashMap<DataFile, BoundFile> bound = new IdentityHashMap<>();
  private final Set<Integer> found = new HashSet<>();

  FileBinder(ParquetFiles files, ParquetCache cache, ScanContext context) {
    this.files = files;
    this.cache = cache;
    this.context = context;
    FileTable table = files.table();
    Snapshot listing = files.listing();
    columns =
        new ColumnBinder(
            table.columns(), table.origins(), files.mapping(), table.hadoop() && listing != null);
    folderKeys = listing == null ? Set.of() : listing.partitions().keyColumns();
    found.addAll(folderKeys);
  }

  List<BoundFile> bind(List<DataFile> wanted) {
    List<DataFile> fresh = wanted.stream().filter(file -> !bound.containsKey(file)).toList();
    // A log gives no versions, so there each entry may take a request.
    List<ObjectStore.Entry> entries =
        files.listing() == null
            ? Parallel.map(fresh, context, file -> file.entry().get())
            : fresh.stream().map(file -> file.entry().get()).toList();
    List<ParquetFile> opened = cache.open(files.store(), entries, context);
    for (int i = 0; i < fresh.size(); i++) {
      bound.put(fresh.get(i), bind(fresh.get(i), opened.get(i)));
    }
    return wanted.stream().map(file -> requireNonNull(bound.get(file))).toList();
  }

  private BoundFile bind(DataFile data, ParquetFile file) {
    Snapshot listing = files.listing();
    Set<Integer> given =
        listing == null ? data.constants().keySet() : listing.keysGivenTo(file.entry());
    Map<Integer, StoredColumn> stored =
        bindings.computeIfAbsent(
            new Kind(
                file.footer().schema(), Sets.union(folderKeys, data.constants().keySet()), given),
            kind -> {
              Map<Integer, StoredColumn> held = columns.bind(file.footer(), kind.fromPath());
              found.addAll(held.keySet());
              return Map.copyOf(Maps.filterKeys(held, column -> !given.contains(column)));
            });
    Map<Integer, Optional<Object>> constants =
        Collections.disjoint(stored.keySet(), data.constants().keySet())
            ? data.constants()
            : Map.copyOf(Maps.filterKeys(data.constants(), column -> !stored.containsKey(column)));
    return new BoundFile(data, file, stored, constants);
  }

  /** See {@link Snapshot#forPaths}. */
  Condition forPaths(Condition condition) {
    Snapshot listing = files.listing();
    return listing == null ? condition : listing.forPaths(condition);
  }

  /** The columns that the first file holds. One without rows lacks none. */
  Set<Integer> columnsInFirstFile() {
    Footer footer = bind(files.files().subList(0, 1)).get(0).file().footer();
    return footer.rows() == 0 ? folderKeys : columns.bind(footer, folderKeys).keySet();
  }

  /**
   * Fails if no file has a column. More footers are read to find out only if the column is needed,
   * from the last, since new columns appear in late files.
   */
  void requireFound(Set<Integer> needed) {
    Snapshot listing = files.listing();
    if (listing == null || bound.isEmpty()) {
      return;
    }
    boolean sawAll = listing.whole() == null && files.files().stream().allMatch(bound::containsKey);
    Set<Integer> required =
        IntStream.range(0, files.table().columns().size())
            .filter(column -> columns.mustExist(column) && (sawAll || needed.contains(column)))
            .boxed()
            .collect(Collectors.toCollection(TreeSet::new));
    if (found.containsAll(required)) {
      return;
    }
    List<DataFile> all = ParquetFiles.of(listing.all()).files();
    for (List<DataFile> some : Lists.partition(Lists.reverse(all), SEARCHED_AT_ONCE)) {
      bind(some).forEach(file -> found.addAll(file.constants().keySet()));
      if (found.containsAll(required)) {
        return;
      }
    }
    required.removeAll(found);
    throw columns.inNoFile(
        files.table().name(),
        required.iterator().next(),
        bind(all.subList(0, 1)).get(0).file().footer());
  }

  /** Blobs need no second look: each read of one was conditional on its version. */
  void verifyUnchanged() {
    if (files.store() instanceof LocalStore local) {
      bound.values().forEach(file -> local.verifyUnchanged(file.file().entry()));
    }
  }
}
