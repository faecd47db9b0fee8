package dev.sluice.format.delta;

import static java.util.Objects.requireNonNull;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.ScanContext;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A data file of one version of a Delta table. */
public final class DeltaFile {
  /** A rough count of what a file's objects take in memory, besides their text. */
  private static final int OVERHEAD_BYTES = 300;

  /** Deleted positions are held as an array of longs while a file is read. */
  private static final int MOST_DELETIONS = 50_000_000;

  private final String key;
  private final long size;
  private final long modifiedMillis;
  private final Map<String, String> partitionValues = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final String statistics;
  private final @Nullable DeletionVectorDescriptor deletions;

  DeltaFile(Row scanFile, DeltaFolder folder) {
    AddFile add = new AddFile(scanFile.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL));
    key = folder.resolve(add.getPath());
    size = add.getSize();
    modifiedMillis = add.getModificationTime();
    partitionValues.putAll(InternalScanFileUtils.getPartitionValues(scanFile));
    statistics = add.getStatsJson().orElse("");
    deletions = add.getDeletionVector().orElse(null);
  }

  /** All that the log says of the file. Delta never writes to a file again. */
  public String identity() {
    return List.of(
            key,
            size,
            modifiedMillis,
            partitionValues,
            statistics,
            deletions == null ? "" : deletions.getUniqueId())
        .toString();
  }

  public String key() {
    return key;
  }

  public long size() {
    return size;
  }

  /** As the log spells it. Empty for NULL, which an empty string also means. */
  public Optional<String> partitionValue(DeltaColumn column) {
    return Optional.ofNullable(partitionValues.get(column.stored().physicalName()))
        .filter(value -> !value.isEmpty());
  }

  public FileStatistics statistics() {
    return new FileStatistics(statistics);
  }

  public boolean hasDeletions() {
    return deletions != null && deletions.getCardinality() > 0;
  }

  /** The positions of the rows that the file's deletion vector removes, ascending. */
  public long[] deletedRows(DeltaFolder folder, ScanContext context) {
    DeletionVectorDescriptor vector = requireNonNull(deletions);
    if (vector.getCardinality() > MOST_DELETIONS || vector.getSizeInBytes() > MOST_DELETIONS) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "The deletion vector of %s has more than %s rows or bytes. Rewrite the file with OPTIMIZE."
              .formatted(folder.store().describe(key), MOST_DELETIONS));
    }
    DefaultEngine engine = DefaultEngine.create(new StoreFileIo(folder, List.of(), context));
    return KernelErrors.translating(
        folder,
        () ->
            DeletionVectorUtils.loadNewDvAndBitmap(engine, StoreFileIo.TABLE, vector)._2.toArray());
  }

  int weight() {
    return OVERHEAD_BYTES + key.length() + statistics.length();
  }
}
