package dev.sluice.wire;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A run of numbers, each in the 0, 1, 2, 4 or 8 bytes that the largest needs. Read in place. */
final class PackedLongs {
  private static final VarHandle SHORTS = view(short[].class);
  private static final VarHandle INTS = view(int[].class);
  private static final VarHandle LONGS = view(long[].class);

  private final byte[] data;
  private final int width;
  private final int start;

  PackedLongs(WireInput in, int count) {
    data = in.array();
    width = in.readByte();
    if (width > Long.BYTES || Integer.bitCount(width) > 1) {
      throw new IllegalArgumentException("No number is " + width + " bytes wide.");
    }
    start = in.skip(Math.multiplyExact(width, count));
  }

  long get(int index) {
    switch (width) {
      case 0:
        return 0;
      case Byte.BYTES:
        return data[start + index];
      case Short.BYTES:
        return (short) SHORTS.get(data, start + index * Short.BYTES);
      case Integer.BYTES:
        return (int) INTS.get(data, start + index * Integer.BYTES);
      default:
        return (long) LONGS.get(data, start + index * Long.BYTES);
    }
  }

  static void write(WireOutput out, long[] values, int count) {
    int width = widthOf(values, count);
    ByteBuffer target = out.writeByte(width).reserve(width * count);
    byte[] data = target.array();
    int start = target.arrayOffset() + target.position();
    for (int i = 0; width > 0 && i < count; i++) {
      if (width == Byte.BYTES) {
        data[start + i] = (byte) values[i];
      } else if (width == Short.BYTES) {
        SHORTS.set(data, start + i * Short.BYTES, (short) values[i]);
      } else if (width == Integer.BYTES) {
        INTS.set(data, start + i * Integer.BYTES, (int) values[i]);
      } else {
        LONGS.set(data, start + i * Long.BYTES, values[i]);
      }
    }
    target.position(target.position() + width * count);
  }

  private static int widthOf(long[] values, int count) {
    // Zigzag form puts the sign in the lowest bit, so the highest set bit tells the width.
    long bits = 0;
    for (int i = 0; i < count; i++) {
      bits |= (values[i] << 1) ^ (values[i] >> (Long.SIZE - 1));
    }
    int bytes = (Long.SIZE - Long.numberOfLeadingZeros(bits) + Byte.SIZE - 1) / Byte.SIZE;
    return bytes <= Short.BYTES ? bytes : bytes <= Integer.BYTES ? Integer.BYTES : Long.BYTES;
  }

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
  }
}
