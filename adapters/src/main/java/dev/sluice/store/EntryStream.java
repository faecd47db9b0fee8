package dev.sluice.store;

import java.io.InputStream;
import java.nio.ByteBuffer;

/** A file as a stream. Requests start small and grow, so that a preview fetches little. */
public final class EntryStream extends InputStream {
  private static final int FIRST_REQUEST = 128 << 10;
  private static final int LARGEST_REQUEST = 4 << 20;

  private final ObjectStore store;
  private final ObjectStore.Entry entry;
  private ByteBuffer buffer = ByteBuffer.allocate(0);
  private long fetched;

  public EntryStream(ObjectStore store, ObjectStore.Entry entry) {
    this.store = store;
    this.entry = entry;
  }

  @Override
  public int read() {
    return fill() ? Byte.toUnsignedInt(buffer.get()) : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) {
    if (length > 0 && !fill()) {
      return -1;
    }
    int count = Math.min(length, buffer.remaining());
    buffer.get(target, offset, count);
    return count;
  }

  /** All that is left: GZIPInputStream looks for a further member only if this is positive. */
  @Override
  public int available() {
    return (int) Math.min(Integer.MAX_VALUE, entry.size() - fetched + buffer.remaining());
  }

  private boolean fill() {
    if (!buffer.hasRemaining() && fetched < entry.size()) {
      long wanted = Math.min(LARGEST_REQUEST, Math.max(FIRST_REQUEST, fetched));
      int length = (int) Math.min(wanted, entry.size() - fetched);
      buffer =
          length > buffer.capacity() ? ByteBuffer.allocate(length) : buffer.clear().limit(length);
      store.read(entry, fetched, buffer);
      buffer.flip();
      fetched += length;
    }
    return buffer.hasRemaining();
  }
}
