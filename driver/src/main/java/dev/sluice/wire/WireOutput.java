package dev.sluice.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Builds a message. Numbers are little-endian and text is UTF-8. */
public final class WireOutput {
  private ByteBuffer buffer = ByteBuffer.allocate(256).order(ByteOrder.LITTLE_ENDIAN);

  public int size() {
    return buffer.position();
  }

  /** What was written so far, without a copy. */
  public ByteBuffer toBuffer() {
    return ByteBuffer.wrap(buffer.array(), 0, size());
  }

  public WireOutput writeByte(int value) {
    reserve(1).put((byte) value);
    return this;
  }

  public WireOutput writeBoolean(boolean value) {
    return writeByte(value ? 1 : 0);
  }

  @SuppressWarnings("EnumOrdinal") // The protocol's version covers the order.
  public WireOutput writeEnum(Enum<?> value) {
    return writeByte(value.ordinal());
  }

  public WireOutput writeInt(int value) {
    reserve(Integer.BYTES).putInt(value);
    return this;
  }

  public WireOutput writeLong(long value) {
    reserve(Long.BYTES).putLong(value);
    return this;
  }

  public WireOutput writeDouble(double value) {
    return writeLong(Double.doubleToRawLongBits(value));
  }

  /** Writes bytes without their length. */
  public WireOutput writeRaw(byte[] source, int offset, int length) {
    reserve(length).put(source, offset, length);
    return this;
  }

  public WireOutput append(WireOutput other) {
    return writeRaw(other.buffer.array(), 0, other.size());
  }

  public WireOutput writeBytes(byte[] value) {
    return writeInt(value.length).writeRaw(value, 0, value.length);
  }

  public WireOutput writeString(String value) {
    return writeBytes(value.getBytes(UTF_8));
  }

  public WireOutput writeOptionalString(@Nullable String value) {
    return value == null ? writeBoolean(false) : writeBoolean(true).writeString(value);
  }

  /** Takes back what was written since the message had this size. */
  public void truncate(int size) {
    buffer.position(size);
  }

  ByteBuffer reserve(int bytes) {
    if (buffer.remaining() < bytes) {
      int capacity = Math.max(Math.addExact(size(), bytes), 2 * buffer.capacity());
      buffer = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).put(buffer.flip());
    }
    return buffer;
  }
}
