package dev.sluice.format.infer;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.text.TextFormat;
import dev.sluice.format.text.TextOption;
import dev.sluice.format.text.TextSample.Row;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Tells a file's titles, header and data apart. What it cannot tell, it asks the user. */
final class Headings {
  private final String file;
  private final List<Row> rows;
  private final boolean firstRowStated;
  private final Consumer<String> remarks;

  /** From a sample that is not empty. */
  Headings(String file, List<Row> rows, boolean firstRowStated, Consumer<String> remarks) {
    this.firstRowStated = firstRowStated;
    this.file = file;
    this.rows = rows;
    this.remarks = remarks;
  }

  /** Fills in FIRST_ROW, HEADER_ROW and TRIM_SPACES, where the format leaves them unstated. */
  TextFormat detect(TextFormat stated) {
    TextFormat format = stated;
    List<Row> table = rows.subList(countTitles(format), rows.size());
    Row first = table.get(0);
    if (table.size() < rows.size()) {
      remarks.accept(
          "The lines of %s before line %s look like a title, and were skipped. %s says where the table begins."
              .formatted(file, first.line(), format.nameOf(TextOption.FIRST_ROW)));
      format = format.with(TextOption.FIRST_ROW, Long.toString(first.number()));
    }
    if (!format.states(TextOption.HEADER_ROW)) {
      format = format.with(TextOption.HEADER_ROW, Boolean.toString(hasHeader(table, format)));
    }
    boolean spaced =
        first.cells().size() > 1
            && first.cells().stream().skip(1).allMatch(cell -> cell.startsWith(" "));
    return spaced && !format.states(TextOption.TRIM_SPACES)
        ? format.with(TextOption.TRIM_SPACES, "TRUE")
        : format;
  }

  /** Fails at a title, and remarks on a header that the format's default reads as data. */
  void check(TextFormat format) {
    int titles = countTitles(format);
    if (titles > 0) {
      throw problem(
          rows.get(0),
          "looks like a title. The table seems to begin at line %s: set %s = %s%s."
              .formatted(
                  rows.get(titles).line(),
                  format.nameOf(TextOption.FIRST_ROW),
                  rows.get(titles).number(),
                  format.headerRow() ? "" : " and HEADER_ROW = TRUE"));
    }
    RowRole role = RowRole.of(rows);
    if (!format.states(TextOption.HEADER_ROW)
        && (role == RowRole.HEADER || (role == RowRole.LIKELY_HEADER && format.firstRow() == 1))) {
      remarks.accept(
          at(
              rows.get(0),
              "may be a header, and was read as data. Say which it is with HEADER_ROW = TRUE or FALSE."));
    } else if (format.headerRow() && role == RowRole.DATA) {
      remarks.accept(
          at(
              rows.get(0),
              "looks like data, and was read as the header because HEADER_ROW = TRUE."));
    }
  }

  private boolean hasHeader(List<Row> table, TextFormat format) {
    Row first = table.get(0);
    RowRole role = RowRole.of(table);
    if (role == RowRole.UNCLEAR) {
      throw problem(first, "could be a header or data. Set HEADER_ROW = TRUE or FALSE.");
    }
    boolean header = role == RowRole.HEADER || role == RowRole.LIKELY_HEADER;
    if (header
        && table.size() > 3
        && RowRole.of(table.subList(1, table.size())) == RowRole.HEADER) {
      Row second = table.get(1);
      throw problem(
          second,
          "looks like a second header or a row of units. Set HEADER_ROW = TRUE if it is data, or else %s = %s and HEADER_ROW = FALSE to leave both lines out."
              .formatted(format.nameOf(TextOption.FIRST_ROW), second.number() + 1));
    }
    if (role == RowRole.LIKELY_HEADER || role == RowRole.LIKELY_DATA) {
      remarks.accept(
          at(
              first,
              "was read as %s, though only text lies below it. Say which it is with HEADER_ROW = TRUE or FALSE."
                  .formatted(header ? "the header" : "data")));
    }
    return header;
  }

  /** Leading rows that are narrow or mostly empty are titles only if a header follows them. */
  private int countTitles(TextFormat format) {
    int fields = Separators.usualWidth(rows);
    int width =
        rows.stream()
            .filter(row -> row.cells().size() == fields)
            .mapToInt(Row::span)
            .max()
            .orElse(0);
    int titles = (int) rows.stream().takeWhile(row -> isTitle(row, width)).count();
    if (titles == 0 || titles == rows.size() || firstRowStated) {
      return 0;
    }
    RowRole next = RowRole.of(rows.subList(titles, rows.size()));
    boolean lone = rows.subList(0, titles).stream().allMatch(row -> row.span() <= 1);
    if (next == RowRole.HEADER || (next == RowRole.LIKELY_HEADER && lone && width > 2)) {
      return titles;
    }
    Row first = rows.get(0);
    if (first.cells().size() < width && !format.states(TextOption.HEADER_ROW)) {
      throw problem(
          first,
          "has %s of the %s fields of line %s. If it is a title, set %s = %s; if values hold the terminator, as decimal commas do, quote them or check %s; if it is data, set HEADER_ROW = FALSE."
              .formatted(
                  first.cells().size(),
                  width,
                  rows.get(titles).line(),
                  format.nameOf(TextOption.FIRST_ROW),
                  rows.get(titles).number(),
                  format.nameOf(TextOption.FIELD_TERMINATOR)));
    }
    return 0;
  }

  /** A header may leave just its first cell empty, above the rows' labels. */
  private static boolean isTitle(Row row, int width) {
    long filled =
        IntStream.range(0, row.span()).filter(field -> !row.cell(field).isEmpty()).count();
    boolean lacksCorner = filled == width - 1 && row.cell(0).isEmpty();
    return row.cells().size() < width || (2 * filled <= width && !lacksCorner);
  }

  private String at(Row row, String remark) {
    return "%s line %s %s".formatted(file, row.line(), remark);
  }

  private SluiceException problem(Row row, String problem) {
    return new SluiceException(ErrorCode.BAD_FILE, at(row, problem));
  }
}
