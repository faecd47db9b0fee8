package dev.sluice.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.scan.ColumnVector;
import dev.sluice.scan.Layout;
import dev.sluice.sql.expr.EngineSql;
import dev.sluice.type.TypeKind;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.duckdb.DuckDBWritableVector;

/** Copies a {@link ColumnVector} into one column of an engine chunk. */
final class VectorWriter {
  private VectorWriter() {}

  static void copy(ColumnVector source, int rows, DuckDBWritableVector target) {
    if (source.layout() == Layout.BYTES || source.type().kind() == TypeKind.UNIQUEIDENTIFIER) {
      byte[][] cells = new byte[rows][];
      for (int row = 0; row < rows; row++) {
        if (!source.isNull(row)) {
          cells[row] = text(source, row);
        }
      }
      target.setStringUtf8Batch(0, cells);
      return;
    }
    copyFixed(source, rows, DuckDbInternals.data(target));
    ByteBuffer validity = DuckDbInternals.validity(target);
    for (int first = 0; first < rows; first += Long.SIZE) {
      long present = 0;
      for (int row = first; row < Math.min(rows, first + Long.SIZE); row++) {
        present |= source.isNull(row) ? 0 : 1L << (row - first);
      }
      validity.putLong(first / Byte.SIZE, present);
    }
  }

  private static void copyFixed(ColumnVector source, int rows, ByteBuffer data) {
    TypeKind kind = source.type().kind();
    int width = Transport.width(source.type());
    data.clear();
    for (int row = 0; row < rows; row++) {
      long value = source.getLong(row);
      if (kind == TypeKind.DATETIMEOFFSET) {
        data.putLong(
            value << EngineSql.OFFSET_BITS | (source.getHigh(row) + EngineSql.OFFSET_BIAS));
        data.putLong(value >> (Long.SIZE - EngineSql.OFFSET_BITS));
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
