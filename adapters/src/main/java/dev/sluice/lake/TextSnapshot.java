package dev.sluice.lake;

import com.google.common.base.Suppliers;
import dev.sluice.copy.CopyNames;
import dev.sluice.copy.CopyStore;
import dev.sluice.copy.CopyUse;
import dev.sluice.copy.TableCopies;
import dev.sluice.copy.TablePart;
import dev.sluice.format.json.JsonFiles;
import dev.sluice.format.text.DelimitedFiles;
import dev.sluice.format.text.FileOpener;
import dev.sluice.format.text.FileSpan;
import dev.sluice.format.text.RejectLedger;
import dev.sluice.format.text.TextFile;
import dev.sluice.format.text.TextFormat;
import dev.sluice.format.text.TextScan;
import dev.sluice.format.text.TextTable;
import dev.sluice.need.Need;
import dev.sluice.scan.Scan;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.EntryStream;
import dev.sluice.store.FileCache;
import dev.sluice.store.LocalStore;
import dev.sluice.store.ObjectStore;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A text or JSON table's files, and the one count of rejected rows that all its scans share. */
final class TextSnapshot implements PinnedText {
  private final Snapshot snapshot;
  private final FileCache cache;
  private final CopyStore copyStore;
  private final TableCopies copies;
  private final TextTable table;
  private final FileOpener opener;
  private final RejectLedger ledger;
  private final ScanContext context;

  TextSnapshot(Snapshot snapshot, FileCache cache, CopyStore copyStore, ScanContext context) {
    this.copyStore = copyStore;
    this.snapshot = snapshot;
    this.cache = cache;
    this.context = context;
    FileTable declared = snapshot.table();
    boolean json = declared.format() instanceof FileEncoding.Json;
    table =
        new TextTable(
            declared.name(),
            declared.columns(),
            declared.origins(),
            format(declared),
            declared.hadoop(),
            files(snapshot, cache));
    opener = json ? new JsonFiles(table) : new DelimitedFiles(table, context);
    ledger = new RejectLedger(table, declared.rejects(), !json, context);
    Supplier<CopyNames> names =
        Suppliers.memoize(() -> new CopyNames(table, json, snapshot.store()));
    copies =
        new TableCopies(
            copyStore,
            table,
            file -> names.get().of(table.files().get(file), snapshot.files().get(file)),
            ledger,
            context);
  }

  static TextFormat format(FileTable table) {
    return table.format() instanceof FileEncoding.Json json
        ? json.format().text()
        : ((FileEncoding.Text) table.format()).format();
  }

  static List<TextFile> files(Snapshot snapshot, FileCache cache) {
    ObjectStore store = snapshot.store();
    Partitions partitions = snapshot.partitions();
    boolean growing = format(snapshot.table()).allowsInconsistentReads();
    List<TextFile> files = new ArrayList<>();
    for (ObjectStore.Entry file : snapshot.files()) {
      Supplier<InputStream> content =
          growing
              ? () -> new GrowingStream(store, file)
              : () ->
                  store instanceof LocalStore
                      ? new EntryStream(store, file)
                      : cache.open(store, file);
      files.add(
          new TextFile(
              snapshot.describe(file),
              file.size(),
              partitions.valuesOf(file),
              snapshot.keysGivenTo(file),
              content));
    }
    return files;
  }

  /** The columns that the first file's rows give. */
  Set<Integer> columnsInFirstFile() {
    return opener instanceof DelimitedFiles delimited
        ? delimited.columnsIn(table.files().get(0))
        : Set.of();
  }

  @Override
  public Scan newScan(Need need) {
    return scan(FileSpan.all(table), need);
  }

  @Override
  public List<TablePart> parts(Need need, CopyUse use) {
    return table.format().allowsInconsistentReads()
        ? List.of(new TablePart.Scanned(newScan(need)))
        : copies.parts(need, use, span -> scan(span, need));
  }

  private Scan scan(FileSpan span, Need need) {
    return new TextScan(table, span, need.columns()::contains, opener, ledger, context);
  }

  @Override
  public String version() {
    return snapshot.version();
  }

  @Override
  public Set<String> fileVersions() {
    return snapshot.files().stream().map(snapshot::versionOf).collect(Collectors.toSet());
  }

  @Override
  public PinnedTable only(Set<String> fileVersions) {
    return new TextSnapshot(snapshot.only(fileVersions), cache, copyStore, context);
  }

  @Override
  public long estimatedRows() {
    return table.estimatedRows();
  }

  @Override
  public Share shareOf(Need need) {
    return new Share(snapshot.listed(), Volume.of(snapshot.files(), true), OptionalLong.empty());
  }

  @Override
  public void verifyUnchanged() {
    if (!table.format().allowsInconsistentReads()) {
      snapshot.verifyUnchanged();
    }
  }

  @Override
  public void reportRejects() {
    ledger.settle();
    ledger.report();
  }

  @Override
  public void close() {
    copies.close();
    ledger.report();
  }
}
