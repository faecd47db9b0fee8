package dev.sluice.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.ColumnVector;
import dev.sluice.store.Keys;
import dev.sluice.type.Column;
import dev.sluice.type.TextConverter;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Names the key=value folders of one export's rows, escaped as Hive and Spark escape them. */
final class PartitionFolders {
  private static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";
  private static final int LONGEST_NAME_BYTES = 255;
  private static final CharMatcher UNSAFE =
      CharMatcher.anyOf("\"#%'*/:=?\\{}[]^<>|").or(CharMatcher.javaIsoControl()).precomputed();

  private final List<Column> keys;
  private final List<Function<Object, String>> spellings;

  /** Each folder so far, under what a file system that ignores case takes its name for. */
  private final Map<String, String> taken = new HashMap<>();

  PartitionFolders(List<Column> keys) {
    this.keys = keys;
    this.spellings = keys.stream().map(key -> ValueText.of(key.type())).toList();
  }

  /** The path of a row's folder, given one vector for each key. */
  String of(List<ColumnVector> values, int row) {
    String path = "";
    for (int i = 0; i < keys.size(); i++) {
      Object value = values.get(i).get(row);
      path = child(path, keys.get(i), value == null ? null : spellings.get(i).apply(value));
    }
    return path;
  }

  private String child(String parent, Column column, @Nullable String value) {
    String key = escape(column.name()) + "=";
    if (key.startsWith("_") || key.startsWith(".")) {
      key = hex(key.substring(0, 1)) + key.substring(1);
    }
    String name = key + (value == null ? NULL_VALUE : spell(value));
    String path = Keys.join(parent, name);
    String earlier = taken.putIfAbsent(fold(path), path);
    if (value != null && earlier != null && !earlier.equals(path)) {
      // On macOS and Windows the two would be one folder, and their rows would get one value.
      name = key + hex(value);
    }
    if (Utf8.encodedLength(name) > LONGEST_NAME_BYTES) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "The value %s of column %s makes a folder's name longer than %s bytes. Take the column out of PARTITION_BY."
              .formatted(
                  TextConverter.quote(String.valueOf(value)), column.name(), LONGEST_NAME_BYTES));
    }
    return Keys.join(parent, name);
  }

  private static String spell(String value) {
    if (value.equalsIgnoreCase(NULL_VALUE)) {
      return hex(value);
    }
    // Azure and Windows drop the dots and blanks at the end of a name.
    String body = CharMatcher.anyOf(". ").trimTrailingFrom(value);
    return escape(body) + hex(value.substring(body.length()));
  }

  private static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    text.chars()
        .forEach(
            each ->
                escaped.append(
                    UNSAFE.matches((char) each) ? hex(Character.toString(each)) : (char) each));
    return escaped.toString();
  }

  private static String hex(String text) {
    return HexFormat.of().withUpperCase().withPrefix("%").formatHex(text.getBytes(UTF_8));
  }

  private static String fold(String path) {
    return Normalizer.normalize(path, Normalizer.Form.NFD)
        .toUpperCase(Locale.ROOT)
        .toLowerCase(Locale.ROOT);
  }
}
