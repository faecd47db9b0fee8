package dev.sluice.lake;

import dev.sluice.error.SluiceException;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.type.TextConverter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The keys of a table's key=value folders, as columns. */
final class PartitionKeys {
  private PartitionKeys() {}

  static List<Column> of(Snapshot snapshot) {
    Map<String, String> spellings = new HashMap<>();
    Map<String, Set<String>> values = new LinkedHashMap<>();
    for (String folder : snapshot.files().stream().map(Partitions::folderOf).distinct().toList()) {
      for (Map.Entry<String, Optional<String>> key : Partitions.keysIn(snapshot.table(), folder)) {
        String name =
            spellings.computeIfAbsent(key.getKey().toLowerCase(Locale.ROOT), first -> key.getKey());
        Set<String> seen = values.computeIfAbsent(name, first -> new HashSet<>());
        key.getValue().filter(text -> !text.isEmpty()).ifPresent(seen::add);
      }
    }
    return values.entrySet().stream()
        .map(key -> new Column(key.getKey(), typeOf(key.getValue()), true))
        .toList();
  }

  /** A type in which each value is written just as its folder spells it: 01 stays text. */
  private static DataType typeOf(Set<String> values) {
    return Stream.of(DataType.INT, DataType.BIGINT, DataType.DATE)
        .filter(type -> !values.isEmpty() && values.stream().allMatch(text -> keeps(type, text)))
        .findFirst()
        .orElse(DataType.varchar(DataType.MAX));
  }

  private static boolean keeps(DataType type, String text) {
    try {
      return TextConverter.convert(text, type).toString().equals(text);
    } catch (SluiceException ofAnotherType) {
      return false;
    }
  }
}
