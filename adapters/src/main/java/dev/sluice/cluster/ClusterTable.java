package dev.sluice.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import dev.sluice.database.RemoteColumn;
import dev.sluice.database.RemoteTable;
import dev.sluice.database.TrinoSql;
import dev.sluice.lake.ChosenFiles;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How a cluster reads one mention of a table: what it must register, and what it is to select. */
public final class ClusterTable {
  /** More paths are sent as their hashes, since Trino limits a query's length. */
  private static final int MOST_PATHS_SPELLED = 1000;

  private final ChosenFiles chosen;
  private final SortedMap<Integer, HiveColumn> stored;
  private final HiveFolder folder;
  private final List<Integer> filteredLevels;
  private final SortedMap<Integer, Value> values = new TreeMap<>();

  private record Value(String sql, DataType type) {}

  /**
   * For at least one file.
   *
   * @param writtenLocation the data source's
   * @throws Unreadable if the cluster could read a needed column otherwise than the engine
   */
  public ClusterTable(ChosenFiles chosen, String writtenLocation) {
    this.chosen = chosen;
    stored = StoredColumns.of(chosen);
    folder =
        HiveFolder.of(
            chosen,
            writtenLocation,
            stored.values().stream().map(HiveColumn::name).collect(Collectors.toSet()));
    filteredLevels = folder.plainLevels(chosen.files());
    for (int index : chosen.columns()) {
      HiveColumn column = stored.get(index);
      values.put(
          index, column == null ? fromPaths(index) : new Value(column.valueSql(), column.type()));
    }
  }

  /** The table's columns that are given, by index, in the order of {@link #read}'s. */
  public List<Integer> columns() {
    return List.copyOf(values.keySet());
  }

  ChosenFiles chosen() {
    return chosen;
  }

  HiveFolder folder() {
    return folder;
  }

  /** What follows the name in CREATE TABLE. */
  String definition() {
    List<String> keys = folder.partitionKeys();
    Stream<String> columns =
        stored.isEmpty()
            ? Stream.of("no_column integer")
            : stored.values().stream().map(HiveColumn::declaration).distinct();
    return Stream.concat(columns, keys.stream().map(key -> TrinoSql.name(key) + " varchar"))
            .collect(joining(", ", "(", ")"))
        + " WITH (format = 'PARQUET', external_location = "
        + TrinoSql.text(folder.url() + "/")
        + keys.stream()
            .map(TrinoSql::text)
            .collect(joining(", ", ", partitioned_by = ARRAY[", "])"));
  }

  /** The chosen files of the registered table, as a sub-select. It has at least one column. */
  RemoteTable read(String registeredName) {
    List<RemoteColumn> columns = new ArrayList<>();
    List<String> selected = new ArrayList<>();
    for (Map.Entry<Integer, Value> entry : values.entrySet()) {
      String declared = chosen.table().columns().get(entry.getKey()).name();
      String name = TrinoSql.name(declared.matches("\\w+") ? declared : "#" + entry.getKey());
      Value value = entry.getValue();
      columns.add(new RemoteColumn(declared, value.type(), true, name, name, true));
      selected.add(value.sql().equals(name) ? name : value.sql() + " AS " + name);
    }
    if (columns.isEmpty()) {
      columns.add(new RemoteColumn("one", DataType.INT, false, "one", "one", true));
      selected.add("1 AS one");
    }
    String select =
        "(SELECT %s FROM %s WHERE %s)"
            .formatted(String.join(", ", selected), registeredName, filter(chosen.files()));
    return new RemoteTable(select, columns, chosen.rows());
  }

  /** Keeps the rows of these of the chosen files, and of no other that lies in the folder. */
  String filter(List<ChosenFiles.File> files) {
    Stream<String> paths = files.stream().map(folder::pathOf);
    String byPath =
        files.size() <= MOST_PATHS_SPELLED
            ? paths.map(TrinoSql::text).collect(joining(", ", "\"$path\" IN (", ")"))
            : paths
                .map(path -> Hashing.sha256().hashString(path, UTF_8).asBytes())
                .map(digest -> Long.toString(Longs.fromByteArray(digest)))
                .collect(
                    joining(
                        ",",
                        "from_big_endian_64(substr(sha256(to_utf8(\"$path\")), 1, 8)) IN (",
                        ")"));
    return Stream.concat(
            filteredLevels.stream().map(level -> folder.partitionFilter(files, level)),
            Stream.of(byPath))
        .collect(joining(" AND "));
  }

  /** Differs wherever a file that {@link #filter} once kept might no longer be kept. */
  String identityOf(ChosenFiles.File file) {
    return filteredLevels + folder.pathOf(file) + '\0' + file.entry().version();
  }

  private Value fromPaths(int index) {
    Column column = chosen.table().columns().get(index);
    DataType type = column.type().withCollation(null);
    String sqlType =
        TrinoSql.type(type)
            .orElseThrow(() -> new Unreadable(column, "is a " + type + " that no file holds"));
    return new Value(PathValues.sql(chosen.files(), folder, index, type, sqlType), type);
  }
}
