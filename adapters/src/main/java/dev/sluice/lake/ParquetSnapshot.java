package dev.sluice.lake;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.parquet.Extent;
import dev.sluice.format.parquet.Footer;
import dev.sluice.format.parquet.Hindrances;
import dev.sluice.format.parquet.ParquetCache;
import dev.sluice.format.parquet.ParquetFile;
import dev.sluice.format.parquet.ParquetSchema;
import dev.sluice.format.parquet.RowScan;
import dev.sluice.format.parquet.Slices;
import dev.sluice.format.parquet.StoredColumn;
import dev.sluice.need.Need;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.FileCache;
import dev.sluice.store.LocalStore;
import dev.sluice.store.Parallel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One version of a table's Parquet files, and the leases on what was fetched of them. */
final class ParquetSnapshot implements PinnedParquet {
  private static final int SAMPLED_FOOTERS = 8;

  /** A file as the engine gets it: whole, or else a slice of some extent. */
  private record Local(FileChooser.Choice choice, Path path, Optional<Extent> extent) {
    Footer footer() {
      return choice.bound().file().footer();
    }

    Kind kind() {
      return new Kind(
          footer().schema(),
          extent.map(held -> held.columns().asList()),
          Map.copyOf(Maps.transformValues(choice.stored(), StoredColumn::position)),
          choice.deleted().length > 0,
          needsRowReader(choice, extent));
    }

    long[] deleted() {
      return extent
          .map(held -> held.positionsOf(choice.deleted(), footer()))
          .orElse(choice.deleted());
    }
  }

  /** What the files of a group share. */
  private record Kind(
      ParquetSchema schema,
      Optional<List<Integer>> sliced,
      Map<Integer, Integer> positions,
      boolean hasDeleted,
      boolean byRows) {}

  private final ParquetFiles files;
  private final ParquetCache footers;
  private final FileCache cache;
  private final ScanContext context;
  private final FileBinder binder;
  private final List<FileCache.Lease> leases = new ArrayList<>();
  private final Map<Path, String> names = new ConcurrentHashMap<>();
  private final Map<Need, List<FileChooser.Choice>> choices = new HashMap<>();
  private boolean closed;

  ParquetSnapshot(ParquetFiles files, ParquetCache footers, FileCache cache, ScanContext context) {
    this.files = files;
    this.footers = footers;
    this.cache = cache;
    this.context = context;
    this.binder = new FileBinder(files, footers, context);
  }

  @Override
  public List<FileGroup> groups(Need need) {
    List<FileChooser.Choice> chosen =
        new FileChooser(files, binder, footers, need, context).choose();
    choices.put(need, chosen);
    List<Local> fetched =
        files.store() instanceof LocalStore
            ? chosen.stream().map(this::fetch).toList()
            : Parallel.map(chosen, context, this::fetch);
    fetched.forEach(file -> names.put(file.path(), file.footer().file()));
    return fetched.stream()
        .collect(Collectors.groupingBy(Local::kind, LinkedHashMap::new, Collectors.toList()))
        .entrySet()
        .stream()
        .map(group -> group(group.getKey(), group.getValue(), need))
        .toList();
  }

  @Override
  public long listedBytes() {
    return files.volume().get().bytes();
  }

  @Override
  public ChosenFiles choose(Need need) {
    List<FileChooser.Choice> chosen =
        new FileChooser(files, binder, footers, need, context).choose();
    Share share = shareOf(need, chosen);
    long rows = share.rows().orElseThrow();
    boolean stopsEarly = chosen.stream().anyMatch(choice -> choice.lastRows() != Need.ALL_ROWS);
    double part = stopsEarly ? Math.min(1, (double) need.rows() / (double) rows) : 1;
    return new ChosenFiles(
        files.table(),
        files.store(),
        TableLocation.of(files.table()).get(0).base(),
        need.columns(),
        chosen.stream()
            .map(FileChooser.Choice::bound)
            .map(
                bound ->
                    new ChosenFiles.File(
                        bound.file().entry(),
                        bound.file().footer(),
                        bound.stored(),
                        bound.constants()))
            .toList(),
        (long) ((double) share.left().bytes() * part),
        rows);
  }

  private Local fetch(FileChooser.Choice choice) {
    ParquetFile file = choice.bound().file();
    if (file.store() instanceof LocalStore local && file.isReadWhole(choice.extent().columns())) {
      return new Local(choice, local.resolve(file.entry().key()), Optional.empty());
    }
    // The row reader, unlike the engine, refuses a row group that was cut short.
    long lastRows =
        needsRowReader(choice, Optional.of(choice.extent())) ? Need.ALL_ROWS : choice.lastRows();
    Slices.Slice slice = new Slices(file, cache, context).get(choice.extent(), lastRows);
    return new Local(choice, hold(slice.lease()), slice.extent());
  }

  private FileGroup group(Kind kind, List<Local> members, Need need) {
    List<Integer> held =
        kind.sliced()
            .orElseGet(() -> IntStream.range(0, kind.schema().columns().size()).boxed().toList());
    SortedMap<Integer, StoredColumn> stored =
        ImmutableSortedMap.copyOf(
            Maps.transformValues(
                members.get(0).choice().stored(),
                column -> column.at(held.indexOf(column.position()))));
    return new FileGroup(
        members.stream().map(Local::path).toList(),
        Math.max(1, held.size()),
        stored,
        members.stream()
            .map(
                file ->
                    Maps.filterKeys(file.choice().bound().constants(), need.columns()::contains))
            .toList(),
        kind.hasDeleted() ? new DeletedRows(members.stream().map(Local::deleted).toList()) : null,
        kind.byRows()
            ? new RowScan(
                members.stream()
                    .map(file -> new RowScan.Source(file.path(), file.footer()))
                    .toList(),
                List.copyOf(stored.values()),
                context)
            : null);
  }

  private static boolean needsRowReader(FileChooser.Choice choice, Optional<Extent> slice) {
    Hindrances hindrances = choice.bound().file().footer().hindrances();
    return hindrances.refused().stream()
            .anyMatch(column -> slice.isEmpty() || slice.get().columns().contains(column))
        || !Collections.disjoint(hindrances.undecodable(), choice.extent().columns())
        || choice.stored().values().stream().anyMatch(column -> column.renaming() != null);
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
  public String withFileNames(String message) {
    String named = message;
    for (Map.Entry<Path, String> file : names.entrySet()) {
      if (message.contains(file.getKey().toString())) {
        named = named.replace(file.getKey().toString(), file.getValue());
      }
    }
    return named;
  }

  @Override
  public String version() {
    return files.version();
  }

  @Override
  public Set<String> fileVersions() {
    return files.files().stream().map(file -> file.version().get()).collect(Collectors.toSet());
  }

  @Override
  public PinnedTable only(Set<String> fileVersions) {
    return new ParquetSnapshot(files.only(fileVersions), footers, cache, context);
  }

  /** From the footers of a few files, evenly spread. */
  @Override
  public long estimatedRows() {
    int count = files.files().size();
    int sampled = Math.min(count, SAMPLED_FOOTERS);
    List<DataFile> sample =
        IntStream.range(0, sampled)
            .mapToObj(i -> files.files().get((int) ((long) i * count / sampled)))
            .toList();
    long rows = binder.bind(sample).stream().mapToLong(file -> file.file().footer().rows()).sum();
    return sampled == count ? rows : rows / sampled * count;
  }

  @Override
  public Share shareOf(Need need) {
    return shareOf(need, choices.getOrDefault(need, List.of()));
  }

  private Share shareOf(Need need, List<FileChooser.Choice> chosen) {
    FileChooser chooser = new FileChooser(files, binder, footers, need, context);
    long bytes = 0;
    long rows = 0;
    for (FileChooser.Choice choice : chosen) {
      Extent extent = chooser.extentOf(choice);
      bytes += extent.bytesIn(choice.bound().file().footer());
      rows += extent.rowsIn(choice.bound().file().footer());
    }
    return new Share(
        files.volume().get(), new Volume(chosen.size(), bytes, true), OptionalLong.of(rows));
  }

  @Override
  public void verifyUnchanged() {
    binder.verifyUnchanged();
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
