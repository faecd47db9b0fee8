package dev.sluice.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@link WireOutput} wrote. A malformed message gives a RuntimeException, and never
 * makes the reader allocate more than the message's own size.
 */
public final class WireInput {
  private final ByteBuffer buffer;

  public WireInput(byte[] message) {
    buffer = ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN);
  }

  public int readByte() {
    return buffer.get() & 0xff;
  }

  public boolean readBoolean() {
    return readByte() != 0;
  }

  public <E extends Enum<E>> E readEnum(Class<E> type) {
    return type.getEnumConstants()[readByte()];
  }

  public int readInt() {
    return buffer.getInt();
  }

  public long readLong() {
    return buffer.getLong();
  }

  public double readDouble() {
    return buffer.getDouble();
  }

  /** A number of things to follow, each at least a byte long. */
  public int readCount() {
    return requireRemaining(readInt());
  }

  public byte[] readBytes() {
    byte[] value = new byte[readCount()];
    buffer.get(value);
    return value;
  }

  public String readString() {
    int length = readCount();
    return new String(array(), skip(length), length, UTF_8);
  }

  public @Nullable String readOptionalString() {
    return readBoolean() ? readString() : null;
  }

  byte[] array() {
    return buffer.array();
  }

  /** Passes over bytes, and tells where in {@link #array} they start. */
  int skip(int length) {
    int start = buffer.position();
    buffer.position(start + requireRemaining(length));
    return start;
  }

  private int requireRemaining(int length) {
    if (length < 0 || length > buffer.remaining()) {
      throw new IllegalArgumentException("The message is shorter than it declares.");
    }
    return length;
  }
}
