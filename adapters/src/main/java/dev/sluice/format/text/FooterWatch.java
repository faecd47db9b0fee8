package dev.sluice.format.text;

import com.google.common.base.Ascii;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.TextConverter;
import java.util.Optional;
import java.util.regex.Pattern;

/** Notices a total or a note below a file's data, where FOOTER_ROWS does not say what they are. */
final class FooterWatch {
  private static final int WATCHED_BYTES = 2048;
  private static final Pattern TOTAL =
      Pattern.compile(
          "(?i)((grand |sub-?)?total[se]?|sum|summe|gesamt|insgesamt|totaal|totalt|suma)( ?:)?");
  private static final Pattern PROSE = Pattern.compile("\\p{L}.*[ :]|^#");

  private final TextFormat format;
  private final int width;
  private final RowSplitter row;
  private final Doubt.Sink sink;
  private int watchedFrom;

  /** The rows since the first that looks like a footer, with the empty ones just before it. */
  private int rows;

  private String first = "";
  private long firstLine;

  /** Whether data followed such a row, which makes those rows data too. */
  private boolean usual;

  FooterWatch(TextFormat format, int width, RowSplitter row, Doubt.Sink sink) {
    this.format = format;
    this.width = width;
    this.row = row;
    this.sink = sink;
  }

  void start(Block block) {
    boolean watched =
        block.ending() == Block.Ending.FILE && width > 1 && !format.states(TextOption.FOOTER_ROWS);
    watchedFrom = watched ? block.end() - WATCHED_BYTES : Integer.MAX_VALUE;
  }

  /** Looks at the splitter's row, which is not blank. */
  void see() {
    if (row.rowEnd() < watchedFrom) {
      return;
    }
    if (row.fields().areEmptyFrom(0)) {
      rows++;
    } else if (looksLikeFooter()) {
      rows++;
      if (first.isEmpty()) {
        first =
            row.place()
                + " looks like a total or a note, not data: "
                + TextConverter.quote(row.rowText());
        firstLine = row.line();
      }
    } else {
      // A title is not evidence about the end of the file.
      usual |= !first.isEmpty() && firstLine > format.firstRow();
      first = "";
      rows = 0;
    }
  }

  /** With inferred columns nothing else says what the rows are, so the user must. */
  void end() {
    if (first.isEmpty() || usual) {
      return;
    }
    String remark =
        "%s. Set FOOTER_ROWS = %s to leave out the last %s, or FOOTER_ROWS = 0 to read every row."
            .formatted(first, rows, rows == 1 ? "row" : "rows");
    if (format.inferredColumns()) {
      throw new SluiceException(ErrorCode.BAD_FILE, remark);
    }
    sink.raise(Doubt.FOOTER, firstLine, remark);
  }

  /** For a rejected row that was the last to be seen. */
  Optional<String> advice() {
    return !first.isEmpty() && !usual && firstLine > format.firstRow() + 1
        ? Optional.of(
            "The line looks like a total or a note: FOOTER_ROWS = n leaves out the last n rows.")
        : Optional.empty();
  }

  private boolean looksLikeFooter() {
    Fields fields = row.fields();
    int field = 0;
    while (fields.has(field) && fields.start(field) == fields.end(field)) {
      field++;
    }
    String label = fields.text(field).strip();
    return TOTAL.matcher(label).matches()
        || (width > 2 && fields.count() == 1)
        || ((width > 2 || fields.count() == 1)
            && fields.areEmptyFrom(1)
            && PROSE.matcher(Ascii.truncate(label, 200, "")).find());
  }
}
