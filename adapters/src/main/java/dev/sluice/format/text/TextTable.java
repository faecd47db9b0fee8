package dev.sluice.format.text;

import dev.sluice.format.ColumnOrigin;
import dev.sluice.type.Column;
import java.util.List;

/**
 * Text or JSON files and how to read them.
 *
 * @param origins one for each column
 * @param strict whether overlong text and a wrong field count reject a row, as on Hadoop sources
 */
public record TextTable(
    String name,
    List<Column> columns,
    List<ColumnOrigin> origins,
    TextFormat format,
    boolean strict,
    List<TextFile> files) {
  private static final int TYPICAL_FIELD_BYTES = 8;
  private static final int TYPICAL_COMPRESSION = 4;

  public TextTable {
    columns = List.copyOf(columns);
    origins = List.copyOf(origins);
    files = List.copyOf(files);
  }

  /** A guess from the files' sizes, which reads nothing. */
  public long estimatedRows() {
    return Math.max(
        files.size(), estimatedBytes() / TYPICAL_FIELD_BYTES / Math.max(1, columns.size()));
  }

  /** With only the files of a span. */
  TextTable within(FileSpan span) {
    return new TextTable(
        name, columns, origins, format, strict, files.subList(span.first(), span.end()));
  }

  /** Of text, once it is decompressed. */
  public long estimatedBytes() {
    return files.stream()
        .mapToLong(
            file ->
                file.size()
                    * (format.compression(file.name()) == Compression.NONE
                        ? 1
                        : TYPICAL_COMPRESSION))
        .sum();
  }
}
