package dev.sluice.format.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches eight bytes at a time. A mask has the top bit set in each byte that matches. */
public final class Words {
  static final long TOP_BITS = 0x8080808080808080L;

  private static final long ONES = 0x0101010101010101L;
  private static final long LINE_FEEDS = '\n' * ONES;
  private static final long RETURNS = '\r' * ONES;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Words() {}

  /** The index of the next line break. There must be one, with seven more bytes after it. */
  public static int findLineBreak(byte[] bytes, int from) {
    return findStop(bytes, from, LINE_FEEDS);
  }

  /** Like {@link #findLineBreak}, but also stops at the repeated byte. */
  static int findStop(byte[] bytes, int from, long repeated) {
    for (int at = from; ; at += Long.BYTES) {
      long stops = stops(at(bytes, at), repeated);
      if (stops != 0) {
        return at + first(stops);
      }
    }
  }

  static long at(byte[] bytes, int index) {
    return (long) LONGS.get(bytes, index);
  }

  static long repeat(byte value) {
    return Byte.toUnsignedLong(value) * ONES;
  }

  /** Line breaks and the repeated byte. Only the mask's lowest bit can be trusted. */
  static long stops(long word, long repeated) {
    return (zeros(word ^ LINE_FEEDS) | zeros(word ^ RETURNS) | zeros(word ^ repeated)) & TOP_BITS;
  }

  static long matches(long word, long repeated) {
    long difference = word ^ repeated;
    return ~(((difference & ~TOP_BITS) + ~TOP_BITS) | difference) & TOP_BITS;
  }

  /** A mask as a bit for each byte. */
  static long toBits(long mask) {
    return ((mask >>> 7) * 0x0102040810204080L) >>> 56;
  }

  /** The place in its word of a mask's first match. */
  static int first(long mask) {
    return Long.numberOfTrailingZeros(mask) >>> 3;
  }

  private static long zeros(long word) {
    return (word - ONES) & ~word;
  }
}
