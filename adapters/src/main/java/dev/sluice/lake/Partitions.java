package dev.sluice.lake;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.store.Keys;
import dev.sluice.store.ObjectStore;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.type.TextConverter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The values that key=value folders under the data source give to a table's declared columns. */
final class Partitions {
  private static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";

  private final FileTable table;
  private final ObjectStore store;
  private final Map<String, Integer> columnsByName = new HashMap<>();
  private final Map<String, Map<Integer, Optional<Object>>> valuesByFolder = new HashMap<>();

  Partitions(FileTable table, ObjectStore store, List<ObjectStore.Entry> files) {
    this.table = table;
    this.store = store;
    for (int i = 0; i < table.columns().size(); i++) {
      columnsByName.put(table.columns().get(i).name().toLowerCase(Locale.ROOT), i);
    }
    files.forEach(file -> valuesByFolder.computeIfAbsent(folderOf(file), this::parse));
    Set<Integer> partitioning = new HashSet<>();
    valuesByFolder.values().forEach(values -> partitioning.addAll(values.keySet()));
    for (Map<Integer, Optional<Object>> values : valuesByFolder.values()) {
      partitioning.forEach(column -> values.putIfAbsent(column, Optional.empty()));
    }
  }

  static boolean isPartitionFolder(String name) {
    return name.indexOf('=') > 0;
  }

  /** By column index. A key that only other files' folders have is there too, as NULL. */
  Map<Integer, Optional<Object>> valuesOf(ObjectStore.Entry file) {
    return Map.copyOf(requireNonNull(valuesByFolder.get(folderOf(file))));
  }

  private static String folderOf(ObjectStore.Entry file) {
    return file.key().substring(0, file.key().lastIndexOf('/') + 1);
  }

  private Map<Integer, Optional<Object>> parse(String folder) {
    Map<Integer, Optional<Object>> values = new HashMap<>();
    int rootLength = Math.min(folder.length(), table.root().path().length());
    for (String name : Keys.segments(folder.substring(rootLength))) {
      if (isPartitionFolder(name)) {
        int equals = name.indexOf('=');
        Integer column =
            columnsByName.get(Keys.unescape(name.substring(0, equals)).toLowerCase(Locale.ROOT));
        if (column != null) {
          values.put(
              column,
              convert(
                  Keys.unescape(name.substring(equals + 1)), table.columns().get(column), folder));
        }
      }
    }
    return values;
  }

  private Optional<Object> convert(String text, Column column, String folder) {
    if (text.isEmpty() || text.equals(NULL_VALUE)) {
      return Optional.empty();
    }
    DataType type = column.type();
    String value = type.kind().isPadded() ? CharMatcher.is(' ').trimTrailingFrom(text) : text;
    try {
      if (type.kind().isText() && value.codePointCount(0, value.length()) > type.precision()) {
        throw new SluiceException(
            ErrorCode.TEXT_TOO_LONG,
            "%s is too long for %s.".formatted(TextConverter.quote(value), type));
      }
      return Optional.of(TextConverter.convert(value, type));
    } catch (SluiceException e) {
      throw new SluiceException(
          e.code(),
          "The folder %s does not fit column %s of %s. %s"
              .formatted(store.describe(folder), column.name(), table.name(), e.problem()));
    }
  }
}
