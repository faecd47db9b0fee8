package dev.sluice.format.delta;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.ObjectStore;
import dev.sluice.store.StoreLocation;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Table;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Resolves Delta logs, and remembers what they said for as long as it holds. Thread-safe. */
public final class DeltaLogs {
  /** Kernel knows more, which would need work from us too. */
  private static final Set<String> READER_FEATURES =
      Set.of(
          "columnMapping",
          "deletionVectors",
          "timestampNtz",
          "typeWidening",
          "typeWidening-preview",
          "v2Checkpoint",
          "vacuumProtocolCheck",
          "variantType",
          "variantType-preview",
          "variantShredding",
          "variantShredding-preview");

  private static final int SHARE_OF_HEAP = 16;

  private record Request(
      String scope,
      StoreLocation root,
      String folder,
      @Nullable Long version,
      @Nullable Instant time) {}

  private final Cache<Request, DeltaVersion> known =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP)
          .<Request, DeltaVersion>weigher((request, version) -> weight(version))
          .build();

  /**
   * The table at a version, or at a time, or with neither as it is now. If nothing has changed
   * since the last call, this costs two look-ups however long the log is.
   */
  public DeltaVersion read(
      DeltaFolder folder, @Nullable Long version, @Nullable Instant time, ScanContext context) {
    Request request =
        new Request(folder.store().scope(), folder.root(), folder.key(), version, time);
    DeltaVersion read = known.getIfPresent(request);
    if (read == null || !stillHolds(read, folder)) {
      read = KernelErrors.translating(folder, () -> load(folder, request, context));
      known.put(request, read);
    }
    return read;
  }

  /** Logs are cleaned from the oldest commit on, so in this order no later one can be missed. */
  private static boolean stillHolds(DeltaVersion read, DeltaFolder folder) {
    return folder.commit(read.number() + 1).equals(read.next())
        && folder.commit(read.number()).equals(Optional.of(read.commit()));
  }

  private static DeltaVersion load(DeltaFolder folder, Request request, ScanContext context)
      throws IOException {
    List<ObjectStore.Entry> log = folder.logFiles();
    Engine engine = DefaultEngine.create(new StoreFileIo(folder, log, context));
    Snapshot snapshot = snapshot(engine, request);
    Set<String> refused =
        Sets.difference(snapshot.getProtocol().getReaderFeatures(), READER_FEATURES);
    if (!refused.isEmpty()) {
      throw KernelErrors.unsupported(folder, refused);
    }
    List<DeltaFile> files = new ArrayList<>();
    try (CloseableIterator<FilteredColumnarBatch> batches =
        snapshot.getScanBuilder().build().getScanFiles(engine, true)) {
      while (batches.hasNext()) {
        context.checkCancelled();
        try (CloseableIterator<Row> rows = batches.next().getRows()) {
          rows.forEachRemaining(row -> files.add(new DeltaFile(row, folder)));
        }
      }
    }
    long number = snapshot.getVersion();
    return new DeltaVersion(
        number,
        listed(log, folder.commitKey(number)).orElseThrow(),
        listed(log, folder.commitKey(number + 1)),
        DeltaColumn.of(snapshot),
        files);
  }

  private static Snapshot snapshot(Engine engine, Request request) {
    Table table = Table.forPath(engine, StoreFileIo.TABLE);
    Long version = request.version();
    Instant time = request.time();
    if (version != null) {
      return table.getSnapshotAsOfVersion(engine, version);
    }
    return time == null
        ? table.getLatestSnapshot(engine)
        : table.getSnapshotAsOfTimestamp(engine, time.toEpochMilli());
  }

  private static Optional<ObjectStore.Entry> listed(List<ObjectStore.Entry> log, String key) {
    return log.stream().filter(file -> file.key().equals(key)).findAny();
  }

  private static int weight(DeltaVersion version) {
    long bytesForEachColumn = 300;
    return Ints.saturatedCast(
        bytesForEachColumn * version.columns().size()
            + version.files().stream().mapToLong(DeltaFile::weight).sum());
  }
}
