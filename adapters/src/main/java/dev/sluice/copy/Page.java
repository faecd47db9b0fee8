package dev.sluice.copy;

import dev.sluice.scan.ColumnVector;
import dev.sluice.scan.Layout;
import dev.sluice.type.TypeKind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.xerial.snappy.Snappy;

/**
 * Some rows of one column as a Parquet page in the plain encoding. Pages need nothing of each
 * other, so every reader of a file encodes its own, which Parquet's writer does not allow.
 *
 * @param plainSize with the header, before compression
 * @param least of the values, where they are single longs
 */
@SuppressWarnings("ArrayRecordComponent")
record Page(byte[] header, byte[] body, int plainSize, int nulls, long least, long greatest) {
  static Page of(ColumnVector vector, int from, int to) throws IOException {
    int nulls = 0;
    int textBytes = 0;
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    boolean isText = vector.layout() == Layout.BYTES;
    for (int row = from; row < to; row++) {
      if (vector.isNull(row)) {
        nulls++;
      } else if (isText) {
        textBytes += vector.length(row);
      } else {
        least = Math.min(least, vector.getLong(row));
        greatest = Math.max(greatest, vector.getLong(row));
      }
    }
    int width = CopySchema.width(vector.type());
    byte[] levels = levels(vector, from, to, nulls > 0);
    ByteBuffer plain =
        ByteBuffer.allocate(Integer.BYTES + levels.length + (to - from - nulls) * width + textBytes)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(levels.length)
            .put(levels);
    switch (vector.layout()) {
      case BYTES -> putBytes(vector, from, to, plain);
      case PAIR -> putPairs(vector, from, to, plain.order(ByteOrder.BIG_ENDIAN));
      case LONG, DOUBLE -> putNumbers(vector, from, to, width, plain);
    }
    byte[] body =
        CopySchema.codec(vector.type()) == CompressionCodec.SNAPPY
            ? Snappy.compress(plain.array())
            : plain.array();
    ByteArrayOutputStream header = new ByteArrayOutputStream();
    Util.writePageHeader(
        new PageHeader(PageType.DATA_PAGE, plain.capacity(), body.length)
            .setData_page_header(
                new DataPageHeader(to - from, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
        header);
    return new Page(
        header.toByteArray(), body, header.size() + plain.capacity(), nulls, least, greatest);
  }

  int size() {
    return header.length + body.length;
  }

  /** Which rows have a value: one run of ones, or a bit for each. */
  private static byte[] levels(ColumnVector vector, int from, int to, boolean hasNulls)
      throws IOException {
    ByteArrayOutputStream levels = new ByteArrayOutputStream();
    if (!hasNulls) {
      BytesUtils.writeUnsignedVarInt((to - from) << 1, levels);
      levels.write(1);
      return levels.toByteArray();
    }
    int groups = (to - from + Byte.SIZE - 1) / Byte.SIZE;
    BytesUtils.writeUnsignedVarInt(groups << 1 | 1, levels);
    int start = levels.size();
    byte[] bits = Arrays.copyOf(levels.toByteArray(), start + groups);
    for (int i = 0; i < to - from; i++) {
      bits[start + i / Byte.SIZE] |= (byte) (vector.isNull(from + i) ? 0 : 1 << i % Byte.SIZE);
    }
    return bits;
  }

  private static void putBytes(ColumnVector vector, int from, int to, ByteBuffer plain) {
    for (int row = from; row < to; row++) {
      if (!vector.isNull(row)) {
        plain
            .putInt(vector.length(row))
            .put(vector.bytes(), vector.offset(row), vector.length(row));
      }
    }
  }

  private static void putPairs(ColumnVector vector, int from, int to, ByteBuffer plain) {
    boolean hasOffset = vector.type().kind() == TypeKind.DATETIMEOFFSET;
    for (int row = from; row < to; row++) {
      if (vector.isNull(row)) {
        continue;
      }
      if (hasOffset) {
        plain.putLong(vector.packedHigh(row)).putLong(vector.packedLow(row));
      } else {
        plain.putLong(vector.getHigh(row)).putLong(vector.getLong(row));
      }
    }
  }

  private static void putNumbers(
      ColumnVector vector, int from, int to, int width, ByteBuffer plain) {
    boolean isReal = vector.type().kind() == TypeKind.REAL;
    for (int row = from; row < to; row++) {
      if (vector.isNull(row)) {
        continue;
      }
      if (isReal) {
        plain.putFloat((float) vector.getDouble(row));
      } else if (width == Integer.BYTES) {
        plain.putInt((int) vector.getLong(row));
      } else {
        plain.putLong(vector.getLong(row));
      }
    }
  }
}
