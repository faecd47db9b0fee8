package dev.sluice.export;

import com.google.common.base.Utf8;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.text.Compression;
import dev.sluice.format.text.TextFile;
import dev.sluice.format.text.TextFormat;
import dev.sluice.format.text.TextInput;
import dev.sluice.scan.ColumnVector;
import dev.sluice.type.Column;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** One file of delimited text. Where the format skips lines, the last of them names the columns. */
final class TextOutput implements RowOutput {
  private static final int BUFFER_BYTES = 64 << 10;
  private static final int LAST_FIRST_ROW = 1000;

  /** What the reader takes. */
  private static final int LONGEST_ROW_MEGABYTES = 8;

  private final List<Column> columns;
  private final String terminator;
  private final TextFields fields;
  private final List<Function<@Nullable Object, String>> spellings;
  private final Writer writer;
  private final StringBuilder line = new StringBuilder();

  TextOutput(OutputStream target, List<Column> columns, TextFormat format) throws IOException {
    this.columns = columns;
    terminator = format.fieldTerminator();
    fields = new TextFields(format);
    spellings = columns.stream().map(fields::of).toList();
    writer =
        new BufferedWriter(
            new OutputStreamWriter(
                compressed(target, format.compression("")), format.charset().newEncoder()),
            BUFFER_BYTES);
    int leadingLines = format.firstRow() - (format.headerRow() ? 0 : 1);
    if (leadingLines > 0) {
      writer.write(fields.rowTerminator().repeat(leadingLines - 1));
      writer.write(columns.stream().map(fields::heading).collect(Collectors.joining(terminator)));
      writer.write(fields.rowTerminator());
    }
  }

  /** Fails if the format describes files that no export writes. */
  static void checkWritable(TextFormat format) {
    String marks = format.fieldTerminator() + format.rowTerminator() + format.quote();
    if (!format.charset().canEncode() || !format.charset().newEncoder().canEncode(marks)) {
      throw new SluiceException(
          ErrorCode.INVALID_OPTION,
          "The file format's delimiters cannot be written in its ENCODING. Set ENCODING = 'UTF8'.");
    }
    if (format.footerRows() > 0 || format.firstRow() > LAST_FIRST_ROW) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "A file format with FOOTER_ROWS, or with a FIRST_ROW over %s, is for reading. Export with another."
              .formatted(LAST_FIRST_ROW));
    }
  }

  /** Readers refuse a file that begins as another kind does, such as UTF-16 or a zip archive. */
  static void checkStart(Path file, TextFormat format) throws IOException {
    try (InputStream bytes = Files.newInputStream(file)) {
      TextInput.open(new TextFile("", Files.size(file), Map.of(), Set.of(), () -> bytes), format)
          .close();
    } catch (SluiceException unreadable) {
      throw new SluiceException(
          ErrorCode.INVALID_OPTION,
          "The file format cannot hold the first rows, which would pass for another kind of file. Use FORMAT_TYPE = PARQUET.",
          unreadable);
    }
  }

  @Override
  public void write(List<ColumnVector> vectors, int row) throws IOException {
    line.setLength(0);
    boolean empty = true;
    for (int i = 0; i < vectors.size(); i++) {
      String field = spellings.get(i).apply(vectors.get(i).get(row));
      empty = empty && fields.holdsNothing(field);
      line.append(i == 0 ? "" : terminator).append(field);
    }
    // A character takes at most three bytes, so short rows need not be measured.
    if (line.length() > (LONGEST_ROW_MEGABYTES << 20) / 3
        && Utf8.encodedLength(line) > LONGEST_ROW_MEGABYTES << 20) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "A row of delimited text holds at most %s MB. Use FORMAT_TYPE = PARQUET."
              .formatted(LONGEST_ROW_MEGABYTES));
    }
    writer.write(empty ? fields.emptyRow(line.toString(), columns) : line.toString());
    writer.write(fields.rowTerminator());
  }

  @Override
  public void finish() throws IOException {
    writer.close();
  }

  private static OutputStream compressed(OutputStream target, Compression compression)
      throws IOException {
    return switch (compression) {
      case NONE -> target;
      case GZIP -> new GZIPOutputStream(target, BUFFER_BYTES);
      case DEFLATE, SNAPPY ->
          throw new IllegalArgumentException("No file format of text has " + compression);
    };
  }
}
