package dev.sluice.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The values of one row, as ranges of UTF-8. Most lie in the block that was read; those that had to
 * be rewritten lie in a second array, so that the row stays as the file has it.
 */
public final class Fields {
  /** Later fields are only counted. A spreadsheet has no more columns. */
  static final int MOST = 16_384;

  private static final int FIRST_CAPACITY = 128;
  private static final byte QUOTED = 1;
  private static final byte REWRITTEN = 2;

  int[] starts = new int[FIRST_CAPACITY];
  int[] ends = new int[FIRST_CAPACITY];
  int count;

  private byte[] source = new byte[0];
  private byte[] rewritten = new byte[0];
  private int rewrittenLength;
  private byte[] flags = new byte[FIRST_CAPACITY];
  private boolean flagged;

  /** Begins a row whose bytes are in the array, with so many empty fields. */
  public void clear(byte[] bytes, int emptyFields) {
    if (source != bytes) {
      source = bytes;
    }
    if (flagged) {
      Arrays.fill(flags, (byte) 0);
      flagged = false;
      rewrittenLength = 0;
    }
    count = 0;
    while (count < emptyFields) {
      add(0, 0);
    }
  }

  /** Keeps room for the fields of 64 more bytes, which the splitter writes itself. */
  void add(int start, int end) {
    if (count + Long.SIZE > starts.length && starts.length < MOST) {
      starts = Arrays.copyOf(starts, 2 * ends.length);
      ends = Arrays.copyOf(ends, starts.length);
      flags = Arrays.copyOf(flags, starts.length);
    }
    if (count < MOST) {
      starts[count] = start;
      ends[count] = end;
    }
    count++;
  }

  /** Replaces a field with other bytes. */
  public void rewrite(int field, byte[] value, int length) {
    if (has(field)) {
      if (length >= rewritten.length - rewrittenLength) {
        rewritten = Arrays.copyOf(rewritten, 2 * (rewrittenLength + length) + 1);
      }
      System.arraycopy(value, 0, rewritten, rewrittenLength, length);
      starts[field] = rewrittenLength;
      rewrittenLength += length;
      ends[field] = rewrittenLength;
      flag(field, REWRITTEN);
    }
  }

  public void markQuoted(int field) {
    if (has(field)) {
      flag(field, QUOTED);
    }
  }

  private void flag(int field, byte flag) {
    flags[field] |= flag;
    flagged = true;
  }

  int count() {
    return count;
  }

  boolean has(int field) {
    return field < count && field < MOST;
  }

  /** The array that {@link #start} and {@link #end} point into, until the next row. */
  byte[] bytes(int field) {
    return flagged && (flags[field] & REWRITTEN) != 0 ? rewritten : source;
  }

  int start(int field) {
    return starts[field];
  }

  int end(int field) {
    return ends[field];
  }

  boolean isQuoted(int field) {
    return flagged && (flags[field] & QUOTED) != 0;
  }

  /** Whether the fields from this one on hold nothing. */
  boolean areEmptyFrom(int first) {
    for (int field = first; has(field); field++) {
      if (starts[field] < ends[field]) {
        return false;
      }
    }
    return true;
  }

  /** Empty if the row has no such field. */
  String text(int field) {
    return has(field)
        ? new String(bytes(field), starts[field], ends[field] - starts[field], UTF_8)
        : "";
  }

  List<String> texts() {
    return IntStream.range(0, Math.min(count, MOST)).mapToObj(this::text).toList();
  }
}
