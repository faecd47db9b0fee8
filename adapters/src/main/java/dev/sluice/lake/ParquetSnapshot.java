package dev.sluice.lake;

import com.google.common.base.Suppliers;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.parquet.ColumnBinder;
import dev.sluice.format.parquet.ColumnSource;
import dev.sluice.format.parquet.Footer;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.FileCache;
import dev.sluice.store.LocalStore;
import dev.sluice.store.ObjectStore;
import dev.sluice.store.Parallel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** A Parquet table's files, bound to its columns, and the leases on those that were downloaded. */
final class ParquetSnapshot implements PinnedParquet {
  private record Kind(String shape, Map<Integer, Optional<Object>> partition) {}

  private record Bound(List<ObjectStore.Entry> files, List<ColumnSource> columns) {}

  private final Snapshot snapshot;
  private final FileCache cache;
  private final ScanContext context;
  private final long rows;
  private final Map<Kind, Bound> bound = new LinkedHashMap<>();
  private final List<FileCache.Lease> leases = new ArrayList<>();
  private final Map<Path, String> names = new ConcurrentHashMap<>();
  private final Supplier<List<FileGroup>> groups = Suppliers.memoize(this::fetch);
  private boolean closed;

  ParquetSnapshot(Snapshot snapshot, List<Footer> footers, FileCache cache, ScanContext context) {
    this.snapshot = snapshot;
    this.cache = cache;
    this.context = context;
    this.rows = footers.stream().mapToLong(Footer::rows).sum();
    FileTable table = snapshot.table();
    Partitions partitions = snapshot.partitions();
    ColumnBinder binder = new ColumnBinder(table.columns(), table.hadoop());
    for (int i = 0; i < footers.size(); i++) {
      ObjectStore.Entry file = snapshot.files().get(i);
      Footer footer = footers.get(i);
      bound
          .computeIfAbsent(
              new Kind(footer.shape(), partitions.valuesOf(file)),
              kind ->
                  new Bound(
                      new ArrayList<>(),
                      binder.bind(snapshot.describe(file), footer, kind.partition())))
          .files()
          .add(file);
    }
    if (!footers.isEmpty()) {
      binder.requireAllFound(
          table.name(), snapshot.describe(snapshot.files().get(0)), footers.get(0));
    }
  }

  @Override
  public List<FileGroup> groups() {
    return groups.get();
  }

  private List<FileGroup> fetch() {
    List<ObjectStore.Entry> files =
        bound.values().stream().flatMap(group -> group.files().stream()).toList();
    List<Path> paths =
        snapshot.store() instanceof LocalStore local
            ? files.stream().map(file -> local.resolve(file.key())).toList()
            : Parallel.map(
                files, context, file -> hold(cache.lease(snapshot.store(), file, context)));
    for (int i = 0; i < files.size(); i++) {
      names.put(paths.get(i), snapshot.describe(files.get(i)));
    }
    List<FileGroup> fetched = new ArrayList<>();
    int start = 0;
    for (Bound group : bound.values()) {
      fetched.add(
          new FileGroup(paths.subList(start, start + group.files().size()), group.columns()));
      start += group.files().size();
    }
    return List.copyOf(fetched);
  }

  private synchronized Path hold(FileCache.Lease lease) {
    if (closed) {
      lease.close();
      throw new SluiceException(ErrorCode.CANCELLED, "The statement was closed.");
    }
    leases.add(lease);
    return lease.path();
  }

  @Override
  public String describe(Path file) {
    return names.getOrDefault(file, file.toString());
  }

  @Override
  public String version() {
    return snapshot.version();
  }

  @Override
  public long estimatedRows() {
    return rows;
  }

  @Override
  public void verifyUnchanged() {
    snapshot.verifyUnchanged();
  }

  @Override
  public void reportRejects() {
    // Parquet rows are never rejected.
  }

  @Override
  public synchronized void close() {
    closed = true;
    leases.forEach(FileCache.Lease::close);
  }
}
