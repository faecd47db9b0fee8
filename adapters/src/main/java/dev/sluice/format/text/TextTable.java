package dev.sluice.format.text;

import dev.sluice.type.Column;
import java.util.List;

/**
 * Text files and how to read them.
 *
 * @param strict whether overlong text and a wrong field count reject a row, as on Hadoop sources
 */
public record TextTable(
    String name, List<Column> columns, TextFormat format, boolean strict, List<TextFile> files) {
  private static final int TYPICAL_FIELD_BYTES = 8;
  private static final int TYPICAL_COMPRESSION = 4;

  public TextTable {
    columns = List.copyOf(columns);
    files = List.copyOf(files);
  }

  /** A guess from the files' sizes, which reads nothing. */
  public long estimatedRows() {
    long bytes =
        files.stream()
            .mapToLong(
                file ->
                    file.size()
                        * (format.compression(file.name()) == Compression.NONE
                            ? 1
                            : TYPICAL_COMPRESSION))
            .sum();
    return Math.max(files.size(), bytes / TYPICAL_FIELD_BYTES / Math.max(1, columns.size()));
  }
}
