package dev.sluice.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Cuts UTF-8 bytes into rows and fields, in place. A row that runs past the end of the buffer is
 * split again from its start once more has been read.
 */
final class RowSplitter {
  static final int LONGEST_ROW_MEGABYTES = 8;

  private static final int LONGEST_ROW = LONGEST_ROW_MEGABYTES << 20;
  private static final int FIRST_BUFFER = 64 << 10;
  private static final int INCOMPLETE = -1;
  private static final int SHOWN_BYTES = 4096;

  private final InputStream input;
  private final String file;
  private final byte[] terminator;
  private final byte[] quote;
  private final int[] starts;
  private final int[] ends;
  private final boolean[] quoted;

  /** Its byte at {@code limit} is a line feed, so that scanning loops need no second test. */
  private byte[] buffer;

  private int limit;
  private boolean exhausted;
  private int rowStart;
  private int rowEnd;
  private int nextRow;
  private long line;
  private long nextLine = 1;
  private int fieldCount;
  private int quotedLineBreaks;
  private int malformedField;
  private boolean hasDoubledQuotes;

  /** Negative if any byte of the row is outside ASCII. */
  private int allBits;

  /** Fields after the first {@code keptFields} are only counted. */
  RowSplitter(InputStream input, String file, TextFormat format, int keptFields) {
    this(input, file, format, keptFields, FIRST_BUFFER);
  }

  RowSplitter(InputStream input, String file, TextFormat format, int keptFields, int bufferSize) {
    this.input = input;
    this.file = file;
    this.terminator = format.fieldTerminator().getBytes(UTF_8);
    this.quote = format.quote().getBytes(UTF_8);
    this.starts = new int[keptFields + 1];
    this.ends = new int[keptFields + 1];
    this.quoted = new boolean[keptFields + 1];
    this.buffer = new byte[bufferSize + 1];
  }

  /** Moves to the next row, which may be blank. */
  boolean next() throws IOException {
    rowStart = nextRow;
    line = nextLine;
    while (rowStart == limit || !split()) {
      if (exhausted) {
        return false;
      }
      refill();
    }
    if (rowEnd - rowStart > LONGEST_ROW) {
      throw tooLong();
    }
    if (malformedField >= 0 && quotedLineBreaks > 0) {
      // Rejecting this as one row could drop any number of good ones.
      throw unclosedQuote();
    }
    nextLine = line + 1 + quotedLineBreaks;
    if (hasDoubledQuotes) {
      undoubleQuotes();
    }
    return true;
  }

  /** False if the row is not all in the buffer. */
  private boolean split() {
    fieldCount = 0;
    quotedLineBreaks = 0;
    malformedField = -1;
    hasDoubledQuotes = false;
    allBits = 0;
    int at = rowStart;
    while (true) {
      int slot = Math.min(fieldCount, starts.length - 1);
      int opening = quote.length == 0 ? at : skipBlanks(at);
      quoted[slot] = quote.length > 0 && isAt(opening, quote);
      if (quoted[slot]) {
        at = scanQuoted(opening + quote.length, slot);
        if (at == INCOMPLETE) {
          return false;
        }
      } else {
        starts[slot] = at;
        at = scanPlain(at);
        ends[slot] = at;
      }
      fieldCount++;
      if (isLineBreak(buffer[at])) {
        return endRow(at);
      }
      at += terminator.length;
    }
  }

  private boolean endRow(int at) {
    // A carriage return at the very end may yet be followed by its line feed.
    if (at + 1 >= limit && !exhausted) {
      return false;
    }
    rowEnd = at;
    nextRow = Math.min(limit, buffer[at] == '\r' && buffer[at + 1] == '\n' ? at + 2 : at + 1);
    return true;
  }

  /** The index of the next terminator or line break. */
  private int scanPlain(int from) {
    byte[] bytes = buffer;
    byte first = terminator[0];
    int bits = 0;
    int at = from;
    while (true) {
      byte value = bytes[at];
      if (value == first) {
        if (terminator.length == 1 || isAt(at, terminator)) {
          break;
        }
      } else if (value <= '\r' && isLineBreak(value)) {
        break;
      }
      bits |= value;
      at++;
    }
    allBits |= bits;
    return at;
  }

  /** The index of the terminator or line break after the closing quote. */
  private int scanQuoted(int from, int slot) {
    byte[] bytes = buffer;
    int at = from;
    while (at < limit) {
      byte value = bytes[at];
      if (value != quote[0] || !isAt(at, quote)) {
        allBits |= value;
        if (value == '\r' || (value == '\n' && bytes[at - 1] != '\r')) {
          quotedLineBreaks++;
        }
        at++;
      } else if (isAt(at + quote.length, quote)) {
        hasDoubledQuotes = true;
        at += 2 * quote.length;
      } else {
        starts[slot] = from;
        ends[slot] = at;
        int after = skipBlanks(at + quote.length);
        int end = scanPlain(after);
        if (end > after && malformedField < 0) {
          malformedField = fieldCount;
          ends[slot] = end;
        }
        return end;
      }
    }
    if (exhausted) {
      throw unclosedQuote();
    }
    return INCOMPLETE;
  }

  private int skipBlanks(int from) {
    int at = from;
    while (buffer[at] == ' ' && !isAt(at, terminator) && !isAt(at, quote)) {
      at++;
    }
    return at;
  }

  /** No delimiter holds a line feed, so the comparison stops at {@code limit}. */
  private boolean isAt(int at, byte[] delimiter) {
    for (int i = 0; i < delimiter.length; i++) {
      if (buffer[at + i] != delimiter[i]) {
        return false;
      }
    }
    return true;
  }

  private static boolean isLineBreak(byte value) {
    return value == '\n' || value == '\r';
  }

  /** Shortens the fields in place, and blanks what that frees so that the row stays UTF-8. */
  private void undoubleQuotes() {
    for (int field = 0; field < Math.min(fieldCount, starts.length - 1); field++) {
      if (quoted[field] && field != malformedField) {
        int to = starts[field];
        int from = to;
        while (from < ends[field]) {
          boolean doubled = isAt(from, quote);
          int count = doubled ? quote.length : 1;
          for (int i = 0; i < count; i++) {
            buffer[to++] = buffer[from + i];
          }
          from += doubled ? 2 * count : count;
        }
        Arrays.fill(buffer, to, ends[field], (byte) ' ');
        ends[field] = to;
      }
    }
  }

  private void refill() throws IOException {
    int kept = limit - rowStart;
    if (kept > LONGEST_ROW + 2) {
      throw tooLong();
    }
    byte[] target = kept > buffer.length / 2 - 1 ? new byte[2 * buffer.length] : buffer;
    System.arraycopy(buffer, rowStart, target, 0, kept);
    buffer = target;
    rowStart = 0;
    nextRow = 0;
    limit = kept + input.readNBytes(buffer, kept, buffer.length - 1 - kept);
    exhausted = limit < buffer.length - 1;
    buffer[limit] = '\n';
  }

  private SluiceException tooLong() {
    return new SluiceException(
        ErrorCode.LIMIT_EXCEEDED,
        "The row at %s is longer than %s MB. Look for a quote that is never closed, or a file that is not delimited text."
            .formatted(place(), LONGEST_ROW_MEGABYTES));
  }

  private SluiceException unclosedQuote() {
    return new SluiceException(
        ErrorCode.BAD_FILE,
        "A quote in the row at %s is not closed where its field ends. Close it, double the quotes inside the field, or check STRING_DELIMITER."
            .formatted(place()));
  }

  /** The file, and the line on which the row begins. */
  String place() {
    return file + " line " + line;
  }

  long line() {
    return line;
  }

  int fieldCount() {
    return fieldCount;
  }

  /** The array that {@link #start} and {@link #end} point into, until the next row. */
  byte[] bytes() {
    return buffer;
  }

  int start(int field) {
    return starts[field];
  }

  int end(int field) {
    return ends[field];
  }

  boolean isQuoted(int field) {
    return quoted[field];
  }

  /** The first field with text after its closing quote, or -1. */
  int malformedField() {
    return malformedField;
  }

  /** Whether the row is empty, or only spaces. */
  boolean isBlank() {
    int at = rowStart;
    while (fieldCount == 1 && at < rowEnd && buffer[at] == ' ') {
      at++;
    }
    return at == rowEnd;
  }

  boolean isUtf8() {
    return allBits >= 0 || Utf8.isWellFormed(buffer, rowStart, rowEnd - rowStart);
  }

  /** Empty if the row has no such field. */
  String text(int field) {
    return field < fieldCount
        ? new String(buffer, starts[field], ends[field] - starts[field], UTF_8)
        : "";
  }

  /** The start of the row, for messages. */
  String rowText() {
    return new String(buffer, rowStart, Math.min(SHOWN_BYTES, rowEnd - rowStart), UTF_8);
  }
}
