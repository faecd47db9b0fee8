package dev.sluice.lake;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.delta.DeltaFolder;
import dev.sluice.store.ObjectStore;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Tells a table's format from the names of its files. No file is opened. */
final class FormatDetection {
  private final FileTable table;
  private final ObjectStore store;
  private final Supplier<List<ObjectStore.Entry>> files;

  FormatDetection(FileTable table, ObjectStore store, Supplier<List<ObjectStore.Entry>> files) {
    this.table = table;
    this.store = store;
    this.files = files;
  }

  /** The one format that the names show. The table's own is not looked at. */
  FormatName format() {
    boolean looksLikeFile = FormatName.ofFile(table.locations().get(0)).isPresent();
    if (!looksLikeFile
        && DeltaTable.folderOf(table, store).filter(DeltaFolder::exists).isPresent()) {
      return FormatName.DELTA;
    }
    // A path such as *.csv needs no listing, which a condition may later narrow.
    List<Optional<FormatName>> written =
        table.locations().stream().map(FormatName::ofFile).distinct().toList();
    if (written.size() == 1
        && written.get(0).isPresent()
        && table.locations().stream().allMatch(location -> location.contains("*"))) {
      return written.get(0).get();
    }
    Map<Optional<FormatName>, String> samples = new LinkedHashMap<>();
    for (ObjectStore.Entry file : files.get()) {
      samples.putIfAbsent(FormatName.ofFile(file.key()), store.describe(file.key()));
    }
    if (samples.size() > 1) {
      throw unknown(
          "The files are of several kinds, such as %s. Narrow the path, or"
              .formatted(String.join(" and ", samples.values())));
    }
    Optional<FormatName> format =
        samples.isEmpty() ? written.get(0) : samples.keySet().iterator().next();
    return format.orElseThrow(
        () ->
            unknown(
                samples.isEmpty()
                    ? "There is no file to tell the format from, so"
                    : "The name %s does not tell its format, so"
                        .formatted(samples.values().iterator().next())));
  }

  private static SluiceException unknown(String problem) {
    return new SluiceException(
        ErrorCode.INVALID_OPTION, problem + " add FORMAT = 'CSV', 'PARQUET', 'JSON' or 'DELTA'.");
  }
}
