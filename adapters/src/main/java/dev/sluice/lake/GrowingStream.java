package dev.sluice.lake;

import com.google.common.primitives.Ints;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.store.ObjectStore;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** A file that may be appended to while it is read: the stream goes on in the longer version. */
final class GrowingStream extends InputStream {
  private static final int MOST_TRIES = 20;

  private final ObjectStore store;
  private ObjectStore.Entry entry;
  private long position;

  GrowingStream(ObjectStore store, ObjectStore.Entry entry) {
    this.store = store;
    this.entry = entry;
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] target, int offset, int length) {
    int count = Math.min(length, available());
    if (count == 0) {
      return length == 0 ? 0 : -1;
    }
    for (int tries = 1; ; tries++) {
      try {
        store.read(entry, position, ByteBuffer.wrap(target, offset, count).slice());
        position += count;
        return count;
      } catch (SluiceException e) {
        if (e.code() != ErrorCode.SOURCE_CHANGED || tries == MOST_TRIES) {
          throw e;
        }
        entry =
            store.find(entry.key()).filter(now -> now.size() >= entry.size()).orElseThrow(() -> e);
      }
    }
  }

  @Override
  public int available() {
    return Ints.saturatedCast(entry.size() - position);
  }
}
