package dev.sluice.lake;

import dev.sluice.format.text.RejectLedger;
import dev.sluice.format.text.TextFile;
import dev.sluice.format.text.TextFormat;
import dev.sluice.format.text.TextScan;
import dev.sluice.format.text.TextTable;
import dev.sluice.scan.Scan;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.EntryStream;
import dev.sluice.store.FileCache;
import dev.sluice.store.LocalStore;
import dev.sluice.store.ObjectStore;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A text table's files, and the one count of rejected rows that all its scans share. */
final class TextSnapshot implements PinnedText {
  private final Snapshot snapshot;
  private final TextTable table;
  private final RejectLedger ledger;
  private final ScanContext context;

  TextSnapshot(Snapshot snapshot, TextFormat format, FileCache cache, ScanContext context) {
    this.snapshot = snapshot;
    this.context = context;
    ObjectStore store = snapshot.store();
    Partitions partitions = snapshot.partitions();
    List<TextFile> files = new ArrayList<>();
    for (ObjectStore.Entry file : snapshot.files()) {
      Supplier<InputStream> content =
          () ->
              store instanceof LocalStore ? new EntryStream(store, file) : cache.open(store, file);
      files.add(
          new TextFile(snapshot.describe(file), file.size(), partitions.valuesOf(file), content));
    }
    FileTable declared = snapshot.table();
    table = new TextTable(declared.name(), declared.columns(), format, declared.hadoop(), files);
    ledger = new RejectLedger(table, declared.rejects(), context);
  }

  @Override
  public Scan newScan() {
    return new TextScan(table, ledger, context);
  }

  @Override
  public String version() {
    return snapshot.version();
  }

  @Override
  public long estimatedRows() {
    return table.estimatedRows();
  }

  @Override
  public void verifyUnchanged() {
    snapshot.verifyUnchanged();
  }

  @Override
  public void reportRejects() {
    ledger.settle();
    ledger.report();
  }

  @Override
  public void close() {
    ledger.report();
  }
}
