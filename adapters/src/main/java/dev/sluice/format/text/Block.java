package dev.sluice.format.text;

/**
 * UTF-8 text that begins with a row. The byte at {@code end} is a line feed and a word of padding
 * follows, so that scanning loops need no second test.
 *
 * @param line the one at {@code start}
 */
@SuppressWarnings("ArrayRecordComponent")
public record Block(byte[] bytes, int start, int end, long line, Ending ending) {
  /** Where a block's text stops. */
  public enum Ending {
    /** Anywhere: the last row may go on. */
    OPEN,
    ROW,
    FILE
  }

  static final Block EMPTY = new Block(new byte[0], 0, 0, 1, Ending.FILE);
}
