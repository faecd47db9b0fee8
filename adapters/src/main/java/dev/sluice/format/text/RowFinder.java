package dev.sluice.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;

/** Finds the rows of a block, and counts its lines. Subclasses know how a format ends a row. */
public abstract class RowFinder {
  static final int LONGEST_ROW_MEGABYTES = 8;
  static final int LONGEST_ROW = LONGEST_ROW_MEGABYTES << 20;

  private final String file;
  private Block block = Block.EMPTY;
  private int rowStart;
  private int rowEnd;
  private int nextRow;
  private long line;
  private long nextLine;

  protected RowFinder(String file) {
    this.file = file;
  }

  /** Calls {@link #endRow}, or returns false if the block does not hold all of the row. */
  protected abstract boolean split(Block text, int from);

  /** What to look for when a row is too long. */
  protected abstract String longRowAdvice();

  /** Like {@link #split}, for a caller who wants only the row's end. */
  protected boolean pass(Block text, int from) {
    return split(text, from);
  }

  /**
   * Ends the current row.
   *
   * @param lineBreaks between its start and the next row's
   */
  protected final boolean endRow(int end, int next, int lineBreaks) {
    if (end - rowStart > LONGEST_ROW) {
      throw tooLong();
    }
    rowEnd = end;
    nextRow = next;
    nextLine = line + lineBreaks;
    return true;
  }

  /** Leaves out the blank text that the current row begins with. */
  protected final void beginRow(int start, int lineBreaks) {
    rowStart = start;
    line += lineBreaks;
  }

  public final void reset(Block text) {
    block = text;
    nextRow = text.start();
    nextLine = text.line();
  }

  /** Moves to the next row, which may be blank. */
  public final boolean next() {
    return begin() && split(block, rowStart);
  }

  final boolean skip() {
    return begin() && pass(block, rowStart);
  }

  private boolean begin() {
    rowStart = nextRow;
    line = nextLine;
    return rowStart < block.end();
  }

  /** Whether the row is empty, or only spaces and line breaks. */
  public final boolean isBlank() {
    byte[] bytes = block.bytes();
    int at = rowStart;
    while (at < rowEnd && (bytes[at] == ' ' || bytes[at] == '\n' || bytes[at] == '\r')) {
      at++;
    }
    return at == rowEnd;
  }

  /** Fails, whatever the reject limit, on bytes that do not decode. */
  public final void requireUtf8(TextFormat format) {
    if (!Utf8.isWellFormed(block.bytes(), rowStart, rowEnd - rowStart)) {
      throw TextInput.undecodable(place(), format);
    }
  }

  /** The array that {@link #rowStart} and {@link #rowEnd} point into. */
  public final byte[] bytes() {
    return block.bytes();
  }

  public final int rowStart() {
    return rowStart;
  }

  public final int rowEnd() {
    return rowEnd;
  }

  public final String rowText() {
    return new String(block.bytes(), rowStart, rowEnd - rowStart, UTF_8);
  }

  /** The line on which the row begins. */
  public final long line() {
    return line;
  }

  public final String place() {
    return file + " line " + line;
  }

  final int nextRow() {
    return nextRow;
  }

  final long nextLine() {
    return nextLine;
  }

  final SluiceException tooLong() {
    return new SluiceException(
        ErrorCode.LIMIT_EXCEEDED,
        "The row at %s is longer than %s MB. %s"
            .formatted(place(), LONGEST_ROW_MEGABYTES, longRowAdvice()));
  }

  /** Whether a byte ends a line: a line feed does not where a carriage return just did. */
  protected static boolean endsLine(byte[] bytes, int at) {
    return bytes[at] == '\r' || (bytes[at] == '\n' && (at == 0 || bytes[at - 1] != '\r'));
  }

  /** Ends the row at a line break, unless a line feed may yet follow its carriage return. */
  protected final boolean endAtLineBreak(Block text, int at, int innerBreaks) {
    if (at + 1 >= text.end() && text.ending() == Block.Ending.OPEN) {
      return false;
    }
    int next = text.bytes()[at] == '\r' && text.bytes()[at + 1] == '\n' ? at + 2 : at + 1;
    return endRow(at, Math.min(text.end(), next), innerBreaks + 1);
  }
}
