package dev.sluice.lake;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.parquet.ColumnInference;
import dev.sluice.format.parquet.Footer;
import dev.sluice.format.parquet.FooterCache;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.AzureClients;
import dev.sluice.store.FileCache;
import dev.sluice.store.LocalStore;
import dev.sluice.store.ObjectStore;
import dev.sluice.store.StoreLocation;
import dev.sluice.type.Column;
import java.util.List;
import java.util.function.LongConsumer;

/** Reads file tables for every session of a gateway. Thread-safe. */
public final class Lake implements AutoCloseable {
  private final LocalStore local;
  private final AzureClients azure;
  private final FileCache cache;
  private final FooterCache footers = new FooterCache();

  public Lake(LakeSettings settings) {
    local =
        new LocalStore(
            settings.allowedDirectories(),
            List.of(settings.dataFolder(), settings.cacheFolder(), settings.spillFolder()));
    azure = new AzureClients(settings.endpoints());
    cache = new FileCache(settings.cacheFolder(), settings.spillFolder(), settings.cacheBytes());
  }

  /** Lists the table's files, and binds a Parquet table's columns. The caller closes the result. */
  public PinnedTable pin(FileTable table, ScanContext context) {
    return pin(table, new Listings(), context);
  }

  /** Pins the files that the statement has already listed, if it has. */
  public PinnedTable pin(FileTable table, Listings listings, ScanContext context) {
    Snapshot snapshot = snapshot(table, listings, context);
    return table.format() instanceof FileEncoding.Text text
        ? new TextSnapshot(snapshot, text.format(), cache, context)
        : new ParquetSnapshot(
            snapshot, footers.read(snapshot.store(), snapshot.files(), context), cache, context);
  }

  /** The columns of all a Parquet table's files. Partition keys are not among them. */
  public List<Column> inferColumns(FileTable table, ScanContext context) {
    return inferColumns(table, new Listings(), context);
  }

  /** Leaves the listing with the statement, for its scan. */
  public List<Column> inferColumns(FileTable table, Listings listings, ScanContext context) {
    if (table.format() instanceof FileEncoding.Text) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "The columns of delimited text are not inferred. Declare the columns of %s."
              .formatted(table.name()));
    }
    Snapshot snapshot = snapshot(table, listings, context);
    List<Footer> read = footers.read(snapshot.store(), snapshot.files(), context);
    ColumnInference inference = new ColumnInference(table.hadoop());
    for (int i = 0; i < read.size(); i++) {
      inference.add(snapshot.describe(snapshot.files().get(i)), read.get(i));
    }
    if (inference.columns().isEmpty()) {
      throw new SluiceException(
          ErrorCode.SOURCE_NOT_FOUND,
          "The location of %s has no file to infer columns from. Declare the columns."
              .formatted(table.name()));
    }
    return inference.columns();
  }

  /** Fails unless the store answers and accepts the credential. The folder need not exist yet. */
  public void checkReachable(FileTable table) {
    open(table, bytes -> {}).checkAccess(TableLocation.of(table).get(0).base());
  }

  private Snapshot snapshot(FileTable table, Listings listings, ScanContext context) {
    context.checkCancelled();
    ObjectStore store = open(table, context::addBytesFetched);
    return new Snapshot(
        table,
        store,
        listings.all(
            table,
            () ->
                TableLocation.of(table).stream()
                    .flatMap(location -> location.select(store, context).stream())
                    .distinct()
                    .toList()));
  }

  private ObjectStore open(FileTable table, LongConsumer fetched) {
    return table.root() instanceof StoreLocation.Azure account
        ? azure.open(account, table.credential(), fetched)
        : local;
  }

  @Override
  public void close() {
    footers.clear();
  }
}
