package dev.sluice.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.scan.ColumnVector;
import dev.sluice.scan.Layout;
import dev.sluice.type.TypeKind;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import org.duckdb.DuckDBWritableVector;

/** Copies a {@link ColumnVector} into one column of an engine chunk. */
final class VectorWriter {
  /** The engine's cell of text is a length and then, if it is this short, the text itself. */
  private static final int INLINE_BYTES = 12;

  private static final int TEXT_BYTES = Integer.BYTES + INLINE_BYTES;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private VectorWriter() {}

  static void copy(ColumnVector source, int rows, DuckDBWritableVector target) {
    if (source.layout() == Layout.BYTES || source.type().kind() == TypeKind.UNIQUEIDENTIFIER) {
      copyText(source, rows, target);
    } else {
      copyFixed(source, rows, DuckDbInternals.data(target));
    }
    ByteBuffer validity = DuckDbInternals.validity(target);
    for (int first = 0; first < rows; first += Long.SIZE) {
      long present = 0;
      for (int row = first; row < Math.min(rows, first + Long.SIZE); row++) {
        present |= source.isNull(row) ? 0 : 1L << (row - first);
      }
      validity.putLong(first / Byte.SIZE, present);
    }
  }

  /** Only the engine can allocate long text, at the price of an array and a native call a cell. */
  private static void copyText(ColumnVector source, int rows, DuckDBWritableVector target) {
    int longestInline = source.type().kind().isText() ? INLINE_BYTES : -1;
    byte[][] cells = null;
    for (int row = 0; row < rows; row++) {
      if (!source.isNull(row) && (longestInline < 0 || source.length(row) > longestInline)) {
        cells = cells == null ? new byte[rows][] : cells;
        cells[row] = text(source, row);
      }
    }
    if (cells != null) {
      target.setStringUtf8Batch(0, cells);
    }
    ByteBuffer data = DuckDbInternals.data(target);
    for (int row = 0; row < rows; row++) {
      if (cells == null || cells[row] == null) {
        int length = source.isNull(row) ? 0 : source.length(row);
        int offset = source.offset(row);
        long first = bytes(source.bytes(), offset, Math.min(length, Integer.BYTES));
        data.putLong(row * TEXT_BYTES, first << Integer.SIZE | length);
        data.putLong(
            row * TEXT_BYTES + Long.BYTES,
            bytes(source.bytes(), offset + Integer.BYTES, length - Integer.BYTES));
      }
    }
  }

  /** Up to eight bytes as a little-endian word, padded with zeros. */
  private static long bytes(byte[] source, int offset, int count) {
    if (count <= 0) {
      return 0;
    }
    byte[] padded =
        offset + Long.BYTES <= source.length
            ? source
            : Arrays.copyOfRange(source, offset, offset + Long.BYTES);
    return (long) LONGS.get(padded, padded == source ? offset : 0)
        & (-1L >>> (Long.SIZE - Byte.SIZE * count));
  }

  private static void copyFixed(ColumnVector source, int rows, ByteBuffer data) {
    TypeKind kind = source.type().kind();
    int width = Transport.width(source.type());
    data.clear();
    for (int row = 0; row < rows; row++) {
      long value = source.getLong(row);
      if (kind == TypeKind.DATETIMEOFFSET) {
        data.putLong(source.packedLow(row)).putLong(source.packedHigh(row));
      } else if (source.layout() == Layout.PAIR) {
        data.putLong(value).putLong(source.getHigh(row));
      } else if (kind == TypeKind.REAL) {
        data.putFloat((float) source.getDouble(row));
      } else {
        switch (width) {
          case Byte.BYTES -> data.put((byte) value);
          case Short.BYTES -> data.putShort((short) value);
          case Integer.BYTES -> data.putInt((int) value);
          default -> data.putLong(value);
        }
      }
    }
  }

  private static byte[] text(ColumnVector source, int row) {
    if (source.type().kind().isText()) {
      return Arrays.copyOfRange(
          source.bytes(), source.offset(row), source.offset(row) + source.length(row));
    }
    Object value = requireNonNull(source.get(row));
    return (value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString())
        .getBytes(UTF_8);
  }
}
