package dev.sluice.format.text;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Cuts a file's text into blocks of whole rows, which several threads can then convert. This is the
 * only serial part of reading a file: it looks for the ends of rows, and counts lines.
 *
 * <p>The cuts depend on the text alone, so every pass over a file makes the same blocks.
 */
public final class BlockCutter implements Closeable {
  private static final int FIRST_BLOCK = 32 << 10;

  /** Stays in a core's cache between reading and converting. */
  private static final int USUAL_BLOCK = 256 << 10;

  private static final int PADDING = 2 * Long.BYTES;
  private static final int LONGEST_TERMINATOR = 256;

  private record Place(int index, long line) {}

  private final InputStream input;
  private final RowFinder splitter;
  private final int footerRows;
  private byte[] buffer = new byte[PADDING];
  private int start;
  private int limit;
  private long line = 1;
  private int blockSize = FIRST_BLOCK;
  private boolean exhausted;

  /** Takes over the input. No block holds its last {@code footerRows} rows that are not blank. */
  public BlockCutter(InputStream input, RowFinder splitter, int footerRows) {
    this.input = input;
    this.splitter = splitter;
    this.footerRows = footerRows;
  }

  /** Puts the next row in the splitter, without taking it. False if there is none. */
  public boolean peek() throws IOException {
    splitter.reset(rest());
    while (!splitter.next()) {
      if (exhausted) {
        return false;
      }
      fill();
      splitter.reset(rest());
    }
    return true;
  }

  /** Leaves out the row that was peeked at. */
  public void drop() {
    start = splitter.nextRow();
    line = splitter.nextLine();
  }

  /**
   * The next block, which may be empty. None follows one that ends the file.
   *
   * @param spare the array of a block that the caller has finished with
   */
  public Block cut(byte[] spare) throws IOException {
    if (limit - start < blockSize / 2 && !exhausted) {
      fill();
    }
    Place end = findEnd();
    while (end.index() == start && !exhausted) {
      fill();
      end = findEnd();
    }
    Block block =
        new Block(
            buffer, start, end.index(), line, exhausted ? Block.Ending.FILE : Block.Ending.ROW);
    start = end.index();
    line = end.line();
    if (!exhausted) {
      blockSize = Math.min(USUAL_BLOCK, 2 * blockSize);
      moveTo(spare, Math.max(blockSize, limit - start));
    }
    block.bytes()[block.end()] = '\n';
    return block;
  }

  /** Puts each row of the blocks that hold the next so many bytes into a splitter, in turn. */
  public void sample(int bytes, RowFinder rows, Runnable eachRow) throws IOException {
    Block block = Block.EMPTY;
    int read = 0;
    do {
      block = cut(block.bytes());
      read += block.end() - block.start();
      rows.reset(block);
      while (rows.next()) {
        eachRow.run();
      }
    } while (read < bytes && block.ending() != Block.Ending.FILE);
  }

  private Place findEnd() {
    if (exhausted && footerRows == 0) {
      return new Place(limit, line);
    }
    Deque<Place> footer = new ArrayDeque<>();
    splitter.reset(rest());
    while (splitter.skip()) {
      if (footerRows > 0 && !splitter.isBlank()) {
        footer.add(new Place(splitter.rowStart(), splitter.line()));
        if (footer.size() > footerRows) {
          footer.remove();
        }
      }
    }
    return footer.isEmpty() ? new Place(splitter.nextRow(), splitter.nextLine()) : footer.element();
  }

  private Block rest() {
    return new Block(buffer, start, limit, line, exhausted ? Block.Ending.FILE : Block.Ending.OPEN);
  }

  /** At least doubles what is held, so that a long row is split only a few times. */
  private void fill() throws IOException {
    int held = limit - start;
    if (held > (footerRows > 0 ? 2 : 1) * RowFinder.LONGEST_ROW + LONGEST_TERMINATOR) {
      throw splitter.tooLong();
    }
    int size = Math.max(blockSize, 2 * held);
    moveTo(buffer, size);
    limit += input.readNBytes(buffer, limit, size - limit);
    exhausted = limit < size;
    buffer[limit] = '\n';
  }

  private void moveTo(byte[] preferred, int size) {
    byte[] target = preferred.length >= size + PADDING ? preferred : new byte[size + PADDING];
    System.arraycopy(buffer, start, target, 0, limit - start);
    buffer = target;
    limit -= start;
    start = 0;
    buffer[limit] = '\n';
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
