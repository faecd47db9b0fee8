package dev.sluice.format.text;

import com.google.common.base.CharMatcher;
import dev.sluice.scan.ScanContext;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The first rows of a delimited file, split as a scan would split them. */
public final class TextSample {
  /**
   * A row that is not blank.
   *
   * @param number as FIRST_ROW counts
   * @param malformed whether text follows a closing quote
   */
  public record Row(long number, long line, List<String> cells, boolean malformed) {
    /** Without blanks around it; empty if the row has no such field. */
    public String cell(int field) {
      return field < cells.size() ? CharMatcher.anyOf(" \t").trimFrom(cells.get(field)) : "";
    }

    /** The number of fields up to the last that holds something. */
    public int span() {
      int span = cells.size();
      while (span > 0 && cell(span - 1).isEmpty()) {
        span--;
      }
      return span;
    }
  }

  private TextSample() {}

  /** The rows in about so many bytes from FIRST_ROW on, without the footer. */
  public static List<Row> read(TextFile file, TextFormat format, int bytes, ScanContext context) {
    try (InputStream text = TextInput.open(file, format)) {
      return read(file.name(), text, format, bytes, context);
    } catch (IOException e) {
      throw TextInput.failure(file.name(), format, e);
    }
  }

  /** Likewise, of text that has been decoded. */
  public static List<Row> read(
      String file, InputStream text, TextFormat format, int bytes, ScanContext context)
      throws IOException {
    RowSplitter row = new RowSplitter(file, format);
    BlockCutter blocks = new BlockCutter(text, row, format.footerRows());
    AtomicLong numbers =
        new AtomicLong(DelimitedFiles.skipToFirstRow(blocks, row, format, context).number());
    List<Row> rows = new ArrayList<>();
    if (numbers.get() > 0) {
      blocks.sample(
          bytes,
          row,
          () -> {
            long number = numbers.getAndIncrement();
            row.requireUtf8();
            if (row.fields().count() > 1 || !row.isBlank()) {
              rows.add(
                  new Row(number, row.line(), row.fields().texts(), row.malformedField() >= 0));
            }
          });
    }
    return rows;
  }
}
