package dev.sluice.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;

/** Finds the fields of one row of delimited text, through its quotes and escapes. */
final class FieldScanner {
  static final int INCOMPLETE = -1;

  private final byte[] terminator;
  private final byte[] quote;
  private final byte[] escape;

  /** Empty if any line break ends a row. */
  private final byte[] rowTerminator;

  private final long terminators;
  private final long quotes;

  /** Whether, short of a quote or a line break, only the terminator's one byte means anything. */
  private final boolean simple;

  /** By byte: whether it may begin something other than a value's text. */
  private final boolean[] special = new boolean[256];

  private final Fields fields = new Fields();
  private byte[] buffer = new byte[0];
  private byte[] unescaped = new byte[0];
  private int limit;
  private int stop;
  private int innerBreaks;
  private int malformedField;
  private boolean needsUnescaping;

  /** Has a top bit set if the row may have bytes outside ASCII. */
  private long allBits;

  FieldScanner(TextFormat format) {
    terminator = format.fieldTerminator().getBytes(UTF_8);
    quote = format.quote().getBytes(UTF_8);
    escape = format.escape().getBytes(UTF_8);
    rowTerminator = format.rowTerminator().getBytes(UTF_8);
    terminators = Words.repeat(terminator[0]);
    quotes = Words.repeat(quote.length == 0 ? (byte) '\n' : quote[0]);
    simple =
        terminator.length == 1
            && escape.length == 0
            && (rowTerminator.length == 0 || isLineBreak(rowTerminator[0]));
    special['\n'] = true;
    special['\r'] = true;
    for (byte[] mark : List.of(terminator, escape, rowTerminator)) {
      if (mark.length > 0) {
        special[mark[0] & 0xFF] = true;
      }
    }
  }

  Fields fields() {
    return fields;
  }

  int innerBreaks() {
    return innerBreaks;
  }

  int malformedField() {
    return malformedField;
  }

  boolean mayBeBeyondAscii() {
    return (allBits & Words.TOP_BITS) != 0;
  }

  /** Where the row ends, if that shows without splitting it; otherwise INCOMPLETE. */
  int plainRowEnd(Block text, int from) {
    if (escape.length > 0 || rowTerminator.length > 0) {
      return INCOMPLETE;
    }
    int at = Words.findStop(text.bytes(), from, quotes);
    return isLineBreak(text.bytes()[at]) ? at : INCOMPLETE;
  }

  /** Fills the fields. Returns where the row ends, or INCOMPLETE if the block ends in quotes. */
  int scan(Block text, int from) {
    if (buffer != text.bytes()) {
      buffer = text.bytes();
    }
    limit = text.end();
    fields.clear(buffer, 0);
    innerBreaks = 0;
    malformedField = -1;
    allBits = 0;
    for (int at = from; ; at += terminator.length) {
      if (simple) {
        at = addPlainFields(at);
        if (rowTerminator.length == 0 && stop >= 0 && isLineBreak(buffer[stop])) {
          fields.add(at, stop);
          return stop;
        }
      }
      at = addField(at);
      if (at == INCOMPLETE || endsRow(at)) {
        return at;
      }
    }
  }

  /** Where the next row begins, after one that a stated terminator ends. */
  int afterRowTerminator(int at) {
    return Math.min(limit, (isAt(at, rowTerminator) ? at : at + 1) + rowTerminator.length);
  }

  /**
   * Adds the fields that end before the next quote or line break, which it leaves in {@code stop}.
   * Returns the start of the field after them.
   */
  private int addPlainFields(int from) {
    byte[] bytes = buffer;
    int[] starts = fields.starts;
    int[] ends = fields.ends;
    int count = fields.count;
    int start = from;
    long bits = 0;
    int found = -1;
    for (int run = from; found < 0 && count + Long.SIZE <= starts.length; run += Long.SIZE) {
      // A bit for each of 64 bytes: one loop over those mispredicts less than one for each word.
      long cuts = 0;
      for (int offset = 0; offset < Long.SIZE; offset += Long.BYTES) {
        long word = Words.at(bytes, run + offset);
        long stops = Words.stops(word, quotes);
        cuts |= Words.toBits(Words.matches(word, terminators) & ((stops & -stops) - 1)) << offset;
        bits |= word;
        if (stops != 0) {
          found = run + offset + Words.first(stops);
          break;
        }
      }
      for (; cuts != 0; cuts &= cuts - 1) {
        int end = run + Long.numberOfTrailingZeros(cuts);
        starts[count] = start;
        ends[count++] = end;
        start = end + 1;
      }
    }
    fields.count = count;
    allBits |= bits;
    stop = found;
    return start;
  }

  /** Adds any one field, and returns the index of what ends it. */
  private int addField(int from) {
    needsUnescaping = false;
    int opening = skipBlanks(from);
    if (!isAt(opening, quote)) {
      int end = scanPlain(from);
      fields.add(from, end);
      unescape(from, end, false);
      return end;
    }
    int start = opening + quote.length;
    int closing = scanQuoted(start);
    if (closing == INCOMPLETE) {
      return INCOMPLETE;
    }
    int after = skipBlanks(closing + quote.length);
    int end = scanPlain(after);
    if (end > after && malformedField < 0) {
      malformedField = fields.count;
    }
    fields.add(start, closing);
    fields.markQuoted(fields.count - 1);
    needsUnescaping |= escape.length > 0;
    unescape(start, closing, true);
    allBits = -1;
    return end;
  }

  /** A terminator of LF alone takes the CR before it too, which no one means as text. */
  private boolean endsRow(int at) {
    if (rowTerminator.length == 0) {
      return isLineBreak(buffer[at]);
    }
    return at >= limit
        || isAt(at, rowTerminator)
        || (buffer[at] == '\r' && rowTerminator[0] == '\n' && isAt(at + 1, rowTerminator));
  }

  /** The index of the next terminator of a field or a row. */
  private int scanPlain(int from) {
    byte[] bytes = buffer;
    int at = from;
    while (true) {
      while (!special[bytes[at] & 0xFF]) {
        allBits |= bytes[at++];
      }
      if (endsRow(at) || isAt(at, terminator)) {
        return at;
      }
      int end = at + 1;
      if (isAt(at, escape)) {
        needsUnescaping = true;
        end += escapedLength(end);
      }
      for (; at < end; at++) {
        allBits |= bytes[at];
        innerBreaks += RowFinder.endsLine(bytes, at) ? 1 : 0;
      }
    }
  }

  /** The length of the escape or terminator that an escape makes ordinary, or 0. */
  private int escapedLength(int at) {
    if (isAt(at, rowTerminator)) {
      return rowTerminator.length;
    }
    if (at < limit && endsRow(at)) {
      return buffer[at] == '\r' && buffer[at + 1] == '\n' && at + 1 < limit ? 2 : 1;
    }
    return isAt(at, terminator) ? terminator.length : isAt(at, escape) ? escape.length : 0;
  }

  /** The index of the closing quote. */
  private int scanQuoted(int from) {
    for (int at = Words.findStop(buffer, from, quotes);
        at < limit;
        at = Words.findStop(buffer, at + 1, quotes)) {
      if (!isAt(at, quote)) {
        innerBreaks += RowFinder.endsLine(buffer, at) ? 1 : 0;
      } else if (isAt(at + quote.length, quote)) {
        needsUnescaping = true;
        at += 2 * quote.length - 1;
      } else {
        return at;
      }
    }
    return INCOMPLETE;
  }

  /** Takes escapes, and the first of each pair of quotes, out of the last field. */
  private void unescape(int start, int end, boolean quoted) {
    if (!needsUnescaping) {
      return;
    }
    if (unescaped.length < end - start) {
      unescaped = new byte[2 * (end - start)];
    }
    int length = 0;
    for (int at = start; at < end; ) {
      int kept = 1;
      if (quoted && isAt(at, quote)) {
        at += quote.length;
        kept = quote.length;
      } else if (isAt(at, escape)) {
        at++;
        kept = isAt(at, escape) ? 1 : 0;
      }
      System.arraycopy(buffer, at, unescaped, length, kept);
      at += kept;
      length += kept;
    }
    fields.rewrite(fields.count - 1, unescaped, length);
  }

  private int skipBlanks(int from) {
    int at = from;
    while (buffer[at] == ' ' && !isAt(at, terminator) && !isAt(at, quote) && !endsRow(at)) {
      at++;
    }
    return at;
  }

  /** False for an empty mark. */
  private boolean isAt(int at, byte[] mark) {
    return mark.length > 0
        && at + mark.length <= limit
        && buffer[at] == mark[0]
        && (mark.length == 1 || Arrays.equals(buffer, at, at + mark.length, mark, 0, mark.length));
  }

  static boolean isLineBreak(byte value) {
    return value == '\n' || value == '\r';
  }
}
