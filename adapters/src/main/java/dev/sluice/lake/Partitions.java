package dev.sluice.lake;

import com.google.common.base.CharMatcher;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.ColumnOrigin;
import dev.sluice.need.Point;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.Keys;
import dev.sluice.store.ObjectStore;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.type.TextConverter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The values that files' paths give to a table's columns: those of key=value folders under the data
 * source, and of filename() and filepath(). Thread-safe.
 */
final class Partitions {
  private static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";

  private final FileTable table;
  private final ObjectStore store;
  private final ScanContext context;
  private final List<TableLocation> locations;
  private final Map<String, Integer> columnsByName = new HashMap<>();
  private final Map<Integer, ColumnOrigin> functions = new HashMap<>();
  private final Map<String, Map<Integer, Optional<Object>>> keysByFolder =
      new ConcurrentHashMap<>();
  private final Set<Integer> keyColumns = ConcurrentHashMap.newKeySet();

  Partitions(FileTable table, ObjectStore store, ScanContext context) {
    this.table = table;
    this.store = store;
    this.context = context;
    this.locations = TableLocation.of(table);
    for (int i = 0; i < table.columns().size(); i++) {
      ColumnOrigin origin = table.origins().get(i);
      if (origin instanceof ColumnOrigin.Implied) {
        columnsByName.put(table.columns().get(i).name().toLowerCase(Locale.ROOT), i);
      } else if (origin instanceof ColumnOrigin.FromPath) {
        functions.put(i, origin);
      }
    }
  }

  static boolean isPartitionFolder(String name) {
    return name.indexOf('=') > 0;
  }

  /** A folder's keys, from the outermost, with their text; empty for NULL. */
  static List<Map.Entry<String, Optional<String>>> keysIn(FileTable table, String folder) {
    int rootLength = Math.min(folder.length(), table.root().path().length());
    List<Map.Entry<String, Optional<String>>> keys = new ArrayList<>();
    for (String name : Keys.segments(folder.substring(rootLength))) {
      if (isPartitionFolder(name)) {
        int equals = name.indexOf('=');
        keys.add(
            Map.entry(
                Keys.unescape(name.substring(0, equals)),
                Optional.of(name.substring(equals + 1))
                    .filter(text -> !text.equals(NULL_VALUE))
                    .map(Keys::unescape)));
      }
    }
    return keys;
  }

  static String folderOf(ObjectStore.Entry file) {
    return file.key().substring(0, Math.max(0, file.key().lastIndexOf('/')));
  }

  /** The columns that some folder seen so far has as a key. */
  Set<Integer> keyColumns() {
    return Set.copyOf(keyColumns);
  }

  /** The columns that the file's own folders have as keys. */
  Set<Integer> keysOf(ObjectStore.Entry file) {
    return keysByFolder.computeIfAbsent(folderOf(file), this::parse).keySet();
  }

  /** By column index. A key that only other files' folders have is there too, as NULL. */
  Map<Integer, Optional<Object>> valuesOf(ObjectStore.Entry file) {
    Map<Integer, Optional<Object>> values = new HashMap<>(ownValuesOf(file));
    keyColumns.forEach(column -> values.putIfAbsent(column, Optional.empty()));
    return Map.copyOf(values);
  }

  /** Just the values that the file's own path gives. */
  Map<Integer, Optional<Object>> ownValuesOf(ObjectStore.Entry file) {
    Map<Integer, Optional<Object>> keys = keysByFolder.computeIfAbsent(folderOf(file), this::parse);
    if (functions.isEmpty()) {
      return keys;
    }
    Map<Integer, Optional<Object>> values = new HashMap<>(keys);
    functions.forEach(
        (column, origin) -> values.put(column, Optional.ofNullable(text(origin, file.key()))));
    return values;
  }

  /** The values that all files share which a location selects under the folder. */
  Map<Integer, Optional<Object>> valuesUnder(TableLocation location, String folder) {
    Map<Integer, Optional<Object>> values = new HashMap<>();
    try {
      values.putAll(keysByFolder.computeIfAbsent(folder, this::parse));
    } catch (SluiceException reportedIfTheFolderHasFiles) {
      return Map.of();
    }
    List<String> matched = location.wildcardsOfFolder(folder);
    functions.forEach(
        (column, origin) -> {
          if (origin instanceof ColumnOrigin.Wildcard star && star.number() <= matched.size()) {
            values.put(column, Optional.of(matched.get(star.number() - 1)));
          }
        });
    return values;
  }

  @Nullable String text(ColumnOrigin origin, String key) {
    if (origin instanceof ColumnOrigin.Wildcard star) {
      List<String> matched =
          locations.stream()
              .filter(location -> locations.size() == 1 || location.selects(key, context))
              .findFirst()
              .orElseThrow()
              .wildcardsOfFile(key);
      return star.number() <= matched.size() ? matched.get(star.number() - 1) : null;
    }
    if (origin instanceof ColumnOrigin.FilePath path) {
      return path.relative()
          ? String.join("/", Keys.segments(key.substring(table.root().path().length())))
          : store.describe(key);
    }
    return key.substring(key.lastIndexOf('/') + 1);
  }

  Map<Integer, Optional<Object>> parse(String folder) {
    Map<Integer, Optional<Object>> values = new HashMap<>();
    for (Map.Entry<String, Optional<String>> key : keysIn(table, folder)) {
      Integer index = columnsByName.get(key.getKey().toLowerCase(Locale.ROOT));
      if (index != null) {
        Column column = table.columns().get(index);
        Optional<Object> value =
            key.getValue()
                .filter(text -> !text.isEmpty() || column.type().kind().isText())
                .map(text -> convert(text, column, folder));
        Optional<Object> outer = values.put(index, value);
        if (outer != null && !outer.map(Point::of).equals(value.map(Point::of))) {
          throw new SluiceException(
              ErrorCode.AMBIGUOUS_COLUMN,
              "The folder %s gives column %s of %s two values. Rename one of its folders."
                  .formatted(store.describe(folder), column.name(), table.name()));
        }
      }
    }
    keyColumns.addAll(values.keySet());
    return Map.copyOf(values);
  }

  Object convert(String text, Column column, String folder) {
    DataType type = column.type();
    String value = type.kind().isPadded() ? CharMatcher.is(' ').trimTrailingFrom(text) : text;
    try {
      if (type.kind().isText() && value.codePointCount(0, value.length()) > type.precision()) {
        throw new SluiceException(
            ErrorCode.TEXT_TOO_LONG,
            "%s is too long for %s.".formatted(TextConverter.quote(value), type));
      }
      return TextConverter.convert(value, type);
    } catch (SluiceException e) {
      throw new SluiceException(
          e.code(),
          "The folder %s does not fit column %s of %s. %s"
              .formatted(store.describe(folder + "/"), column.name(), table.name(), e.problem()));
    }
  }
}
