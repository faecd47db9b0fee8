package dev.sluice.cluster;

import dev.sluice.format.parquet.Hindrances;
import dev.sluice.format.parquet.ParquetColumn;
import dev.sluice.format.parquet.ParquetSchema;
import dev.sluice.format.parquet.StoredColumn;
import dev.sluice.lake.ChosenFiles;
import dev.sluice.type.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Finds the Hive column for each of a table's. Trino looks a column up by one name and reads it as
 * one type, so that must lead to what the gateway bound, in every file.
 */
final class StoredColumns {
  /** Files of one kind bind alike. */
  private record Kind(
      ParquetSchema schema, Set<Integer> stored, Set<Integer> constant, Hindrances hindrances) {}

  private StoredColumns() {}

  /** By index. Those that are not needed are there too, so that queries share a registration. */
  static SortedMap<Integer, HiveColumn> of(ChosenFiles chosen) {
    Map<Kind, ChosenFiles.File> kinds = new LinkedHashMap<>();
    for (ChosenFiles.File file : chosen.files()) {
      kinds.putIfAbsent(
          new Kind(
              file.footer().schema(),
              file.stored().keySet(),
              file.constants().keySet(),
              file.footer().hindrances()),
          file);
    }
    List<ChosenFiles.File> samples = List.copyOf(kinds.values());
    SortedMap<Integer, HiveColumn> columns = new TreeMap<>();
    for (int index = 0; index < chosen.table().columns().size(); index++) {
      try {
        Optional<HiveColumn> found = find(chosen.table().columns().get(index), index, samples);
        if (found.isPresent()) {
          columns.put(index, found.get());
        }
      } catch (Unreadable why) {
        if (chosen.columns().contains(index)) {
          throw why;
        }
      }
    }
    return columns;
  }

  /** Empty if no file holds it. */
  private static Optional<HiveColumn> find(Column column, int index, List<ChosenFiles.File> files) {
    List<HiveColumn> found =
        files.stream()
            .flatMap(
                file ->
                    Optional.ofNullable(file.stored().get(index)).stream()
                        .map(stored -> inFile(column, stored, file)))
            .distinct()
            .toList();
    if (found.size() > 1) {
      throw new Unreadable(column, "has different names or types in different files");
    }
    for (HiveColumn hive : found) {
      for (ChosenFiles.File file : files) {
        long namesakes =
            file.footer().schema().columns().stream()
                .map(ParquetColumn::name)
                .filter(hive.name()::equalsIgnoreCase)
                .count();
        if (file.constants().containsKey(index)
            || namesakes != (file.stored().containsKey(index) ? 1 : 0)) {
          throw new Unreadable(column, "cannot be found by its name alone in every file");
        }
      }
    }
    return found.stream().findAny();
  }

  private static HiveColumn inFile(Column column, StoredColumn stored, ChosenFiles.File file) {
    Hindrances hindrances = file.footer().hindrances();
    if (hindrances.misleading().contains(stored.position())) {
      throw new Unreadable(column, "has statistics that could mislead Trino");
    }
    if (!HiveColumn.NAME.matcher(stored.column().name()).matches()) {
      throw new Unreadable(column, "has a name in the files that Hive may not take");
    }
    return HiveColumn.of(stored.column())
        .filter(hive -> !stored.isAlwaysNull())
        .orElseThrow(
            () ->
                new Unreadable(
                    column,
                    "is a Parquet %s%s, which Trino may read otherwise"
                        .formatted(
                            stored.column().isUnsigned() ? "unsigned " : "",
                            stored.column().storage())));
  }
}
