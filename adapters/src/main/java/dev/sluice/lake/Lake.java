package dev.sluice.lake;

import dev.sluice.copy.CopyStore;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.delta.DeltaFolder;
import dev.sluice.format.delta.DeltaLogs;
import dev.sluice.format.parquet.ColumnInference;
import dev.sluice.format.parquet.ParquetCache;
import dev.sluice.need.Condition;
import dev.sluice.need.Need;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.FileCache;
import dev.sluice.store.LocalStore;
import dev.sluice.store.StoreCredential;
import dev.sluice.store.StoreLocation;
import dev.sluice.store.Stores;
import dev.sluice.store.WritableStore;
import dev.sluice.type.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads file tables for every session of a gateway. Thread-safe. */
public final class Lake implements AutoCloseable {
  private final Stores stores;
  private final FileCache cache;
  private final CopyStore copies;
  private final DeltaLogs deltaLogs = new DeltaLogs();
  private final HeldKeys heldKeys = new HeldKeys();
  private final ParquetCache footers;
  private final TextInferences inferences;

  public Lake(LakeSettings settings) {
    LocalStore local =
        new LocalStore(
            settings.allowedDirectories(),
            List.of(settings.dataFolder(), settings.cacheFolder(), settings.spillFolder()));
    stores = new Stores(local, settings.endpoints());
    cache = new FileCache(settings.cacheFolder(), settings.spillFolder(), settings.cacheBytes());
    copies = new CopyStore(cache);
    footers = new ParquetCache(cache);
    inferences = new TextInferences(cache);
  }

  /** Pins all of a table. */
  public PinnedTable pin(FileTable table, ScanContext context) {
    return pin(table, Need.everything(table.columns().size()), new Listings(), context);
  }

  /**
   * Lists the files that may hold what the statement needs of a table, wherever it names it, unless
   * it has listed them already. The caller closes the result.
   */
  public PinnedTable pin(FileTable table, Need need, Listings listings, ScanContext context) {
    if (table.format() instanceof FileEncoding.Delta) {
      return pin(delta(table, listings, context).files(need), context);
    }
    Snapshot snapshot = snapshot(table, need.condition(), listings, context);
    Set<Integer> held = heldKeys.of(snapshot, oneFile -> columnsIn(oneFile, context), context);
    snapshot = snapshot.withHeldKeys(held);
    Condition onPaths = snapshot.forPaths(need.condition());
    if (snapshot.whole() != null && !onPaths.equals(need.condition())) {
      snapshot = snapshot(table, onPaths, listings, context).withHeldKeys(held);
    }
    return table.format() instanceof FileEncoding.Parquet
        ? pin(ParquetFiles.of(snapshot), context)
        : new TextSnapshot(snapshot, cache, copies, context);
  }

  private Set<Integer> columnsIn(Snapshot oneFile, ScanContext context) {
    return oneFile.table().format() instanceof FileEncoding.Parquet
        ? new FileBinder(ParquetFiles.of(oneFile), footers, context).columnsInFirstFile()
        : new TextSnapshot(oneFile, cache, copies, context).columnsInFirstFile();
  }

  private ParquetSnapshot pin(ParquetFiles files, ScanContext context) {
    return new ParquetSnapshot(files, footers, cache, context);
  }

  /** The keys of the table's key=value folders, in types that keep each value as it is spelt. */
  public List<Column> partitionKeys(FileTable table, Listings listings, ScanContext context) {
    return PartitionKeys.of(snapshot(table, Condition.always(), listings, context));
  }

  /** By column index, the values that a folder's own key=value names give to any file in it. */
  public Map<Integer, Optional<Object>> valuesOfFolder(
      FileTable table, String folder, ScanContext context) {
    return new Partitions(table, open(table.root(), table.credential(), context), context)
        .parse(folder);
  }

  /** The columns of all a Parquet table's files. Partition keys are not among them. */
  public List<Column> inferColumns(FileTable table, ScanContext context) {
    return inferColumns(table, new Listings(), context);
  }

  /** Leaves the listing with the statement, for its scan. */
  public List<Column> inferColumns(FileTable table, Listings listings, ScanContext context) {
    if (table.format() instanceof FileEncoding.Delta) {
      return delta(table, listings, context).columns();
    }
    if (table.format() instanceof FileEncoding.Text) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "The columns of delimited text are not inferred. Declare the columns of %s."
              .formatted(table.name()));
    }
    Snapshot snapshot = snapshot(table, Condition.always(), listings, context);
    ColumnInference inference = new ColumnInference(table.hadoop());
    footers
        .open(snapshot.store(), snapshot.files(), context)
        .forEach(file -> inference.add(file.footer()));
    if (inference.columns().isEmpty()) {
      throw new SluiceException(
          ErrorCode.SOURCE_NOT_FOUND,
          "The location of %s has no file to infer columns from. Declare the columns."
              .formatted(table.name()));
    }
    return inference.columns();
  }

  /**
   * Completes a text or JSON table from a sample of its files: its columns, if it has none, and
   * what OPENROWSET left unsaid about how values are written.
   *
   * @param detectDialect whether unstated separators, title rows and the header are detected too
   */
  public InferredText inferText(
      FileTable table, boolean detectDialect, Listings listings, ScanContext context) {
    return inferences.infer(
        snapshot(table, Condition.always(), listings, context), detectDialect, context);
  }

  /** The format that the names of the table's files show. Its own is not looked at. */
  public FormatName detectFormat(FileTable table, Listings listings, ScanContext context) {
    return new FormatDetection(
            table,
            open(table.root(), table.credential(), context),
            () -> snapshot(table, Condition.always(), listings, context).files())
        .format();
  }

  /** Fails unless the store answers and accepts the credential. The folder need not exist yet. */
  public void checkReachable(FileTable table, ScanContext context) {
    open(table.root(), table.credential(), context)
        .checkAccess(TableLocation.of(table).get(0).base());
  }

  private DeltaTable delta(FileTable table, Listings listings, ScanContext context) {
    DeltaFolder folder =
        DeltaTable.requireFolder(table, open(table.root(), table.credential(), context));
    FileEncoding.Delta asOf = (FileEncoding.Delta) table.format();
    return new DeltaTable(
        table,
        folder,
        listings.delta(table, () -> deltaLogs.read(folder, asOf.version(), asOf.time(), context)),
        context);
  }

  private Snapshot snapshot(
      FileTable table, Condition condition, Listings listings, ScanContext context) {
    return Snapshot.of(
        table, open(table.root(), table.credential(), context), condition, listings, context);
  }

  /** The store that the root is in. */
  public WritableStore open(
      StoreLocation root, @Nullable StoreCredential credential, ScanContext context) {
    return stores.open(root, credential, context);
  }

  @Override
  public void close() {
    footers.clear();
  }
}
