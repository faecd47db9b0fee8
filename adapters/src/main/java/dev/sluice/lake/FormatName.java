package dev.sluice.lake;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The formats that OPENROWSET knows, and the endings of their files' names. */
public enum FormatName {
  CSV("csv|tsv|psv|tab|tbl|txt"),
  PARQUET("parquet|parq|pq"),
  JSON("json|jsonl|ndjson"),
  /** Known by its log folder. */
  DELTA("(?!)"),
  ORC("orc"),
  RCFILE("rc");

  private final Pattern ending;

  FormatName(String extensions) {
    ending = Pattern.compile("\\.(?:" + extensions + ")(?:\\.(?:gz|gzip|deflate|snappy))?$");
  }

  static Optional<FormatName> ofFile(String path) {
    String name = path.toLowerCase(Locale.ROOT);
    return Stream.of(values()).filter(format -> format.ending.matcher(name).find()).findFirst();
  }
}
