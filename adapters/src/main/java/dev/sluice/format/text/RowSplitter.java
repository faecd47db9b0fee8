package dev.sluice.format.text;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.stream.IntStream;

/** Cuts delimited text into rows and fields. */
final class RowSplitter extends RowFinder {
  private final TextFormat format;
  private final FieldScanner scanner;
  private final Fields fields;
  private final boolean endsAtAnyLineBreak;
  private final int rowTerminatorLines;

  RowSplitter(String file, TextFormat format) {
    super(file);
    this.format = format;
    scanner = new FieldScanner(format);
    fields = scanner.fields();
    String rowTerminator = format.rowTerminator();
    endsAtAnyLineBreak = rowTerminator.isEmpty();
    rowTerminatorLines = (int) (rowTerminator + ".").lines().count() - 1;
  }

  Fields fields() {
    return fields;
  }

  /** The first field with text after its closing quote, or -1. */
  int malformedField() {
    return scanner.malformedField();
  }

  void requireUtf8() {
    if (scanner.mayBeBeyondAscii()) {
      requireUtf8(format);
    }
  }

  @Override
  protected boolean pass(Block text, int from) {
    int end = scanner.plainRowEnd(text, from);
    return end == FieldScanner.INCOMPLETE ? split(text, from) : endAtLineBreak(text, end, 0);
  }

  @Override
  protected boolean split(Block text, int from) {
    int at = scanner.scan(text, from);
    if (at == FieldScanner.INCOMPLETE) {
      if (text.ending() != Block.Ending.OPEN) {
        throw unclosedQuote();
      }
      return false;
    }
    if (!(endsAtAnyLineBreak
        ? endAtLineBreak(text, at, scanner.innerBreaks())
        : endAtMark(text, at))) {
      return false;
    }
    if (malformedField() >= 0 && scanner.innerBreaks() > 0) {
      // Rejecting this as one row could drop any number of good ones.
      throw unclosedQuote();
    }
    return true;
  }

  private boolean endAtMark(Block text, int at) {
    int next = scanner.afterRowTerminator(at);
    if (next == text.end() && text.ending() == Block.Ending.OPEN) {
      return false;
    }
    endRow(at, next, scanner.innerBreaks() + rowTerminatorLines);
    if (at == text.end()
        && line() == 1
        && scanner.innerBreaks() > 0
        && !format.readsWholeFiles()
        && isManyLines()) {
      throw new SluiceException(
          ErrorCode.BAD_FILE,
          "The row at %s runs on through every line of the file. Leave out %s, so that any line break ends a row."
              .formatted(place(), format.nameOf(TextOption.ROW_TERMINATOR)));
    }
    return true;
  }

  private boolean isManyLines() {
    return IntStream.range(0, fields.count())
        .anyMatch(
            field ->
                fields.has(field)
                    && !fields.isQuoted(field)
                    && (fields.text(field) + (field + 1 < fields.count() ? "." : ""))
                            .lines()
                            .count()
                        > 1);
  }

  @Override
  protected String longRowAdvice() {
    return format.readsWholeFiles()
        ? "Read a large JSON file with FORMAT = 'JSON'."
        : "Look for a quote that is never closed, a wrong %s, or a file that is not delimited text."
            .formatted(format.nameOf(TextOption.ROW_TERMINATOR));
  }

  private SluiceException unclosedQuote() {
    return new SluiceException(
        ErrorCode.BAD_FILE,
        "A quote in the row at %s is not closed where its field ends. Close it, double the quotes inside the field, or check %s."
            .formatted(place(), format.nameOf(TextOption.QUOTE)));
  }
}
