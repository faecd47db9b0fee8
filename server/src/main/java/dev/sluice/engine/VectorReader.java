package dev.sluice.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.scan.ColumnVector;
import dev.sluice.scan.Layout;
import dev.sluice.sql.expr.EngineSql;
import dev.sluice.type.TypeKind;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/** Copies one column of an engine chunk into a {@link ColumnVector}. */
final class VectorReader {
  /** A 128-bit integer, or a text cell: its length, then the text if short, else a pointer. */
  private static final int WIDE_CELL = 16;

  private static final int LONGEST_INLINE_TEXT = 12;

  private final ByteBuffer data;
  private final @Nullable ByteBuffer validity;
  private final int first;
  private final ColumnVector target;
  private final byte[] inline = new byte[LONGEST_INLINE_TEXT];

  /** Rows are counted from the chunk's row {@code first}. */
  VectorReader(DuckDBReadableVector source, int first, ColumnVector target) {
    this.data = DuckDbInternals.data(source);
    this.validity = DuckDbInternals.validity(source);
    this.first = first;
    this.target = target;
  }

  /** The length of so many rows' values, if they vary in length. */
  long textBytes(int rows) {
    long bytes = 0;
    if (target.layout() == Layout.BYTES) {
      for (int row = 0; row < rows; row++) {
        bytes += isNull(row) ? 0 : Integer.toUnsignedLong(data.getInt((first + row) * WIDE_CELL));
      }
    }
    return bytes;
  }

  void copy(int rows) {
    TypeKind kind = target.type().kind();
    if (target.layout() == Layout.LONG) {
      copyIntegers(rows);
    }
    for (int row = 0; row < rows; row++) {
      if (isNull(row)) {
        target.setNull(row);
      } else if (kind.isText()) {
        copyText(row);
      } else if (target.layout() != Layout.LONG) {
        copyOther(row, kind);
      }
    }
  }

  private boolean isNull(int row) {
    int bit = first + row;
    return validity != null && (validity.get(bit / Byte.SIZE) >> (bit % Byte.SIZE) & 1) == 0;
  }

  private void copyIntegers(int rows) {
    int width = Transport.width(target.type());
    for (int row = 0; row < rows; row++) {
      target.setLong(
          row,
          switch (width) {
            case Byte.BYTES -> Byte.toUnsignedLong(data.get(first + row));
            case Short.BYTES -> data.getShort((first + row) * width);
            case Integer.BYTES -> data.getInt((first + row) * width);
            default -> data.getLong((first + row) * width);
          });
    }
  }

  private void copyText(int row) {
    int length = data.getInt((first + row) * WIDE_CELL);
    if (length <= LONGEST_INLINE_TEXT) {
      data.get((first + row) * WIDE_CELL + Integer.BYTES, inline, 0, length);
      target.setBytes(row, inline, 0, length);
    } else {
      target.setBytes(row, DuckDbInternals.utf8(data, first + row), 0, length);
    }
  }

  private void copyOther(int row, TypeKind kind) {
    switch (kind) {
      case REAL -> target.setDouble(row, data.getFloat((first + row) * Float.BYTES));
      case FLOAT -> target.setDouble(row, data.getDouble((first + row) * Double.BYTES));
      case BINARY, VARBINARY -> target.set(row, HexFormat.of().parseHex(text(row)));
      case UNIQUEIDENTIFIER -> target.set(row, UUID.fromString(text(row)));
      case DATETIMEOFFSET -> {
        long micros =
            high(row) << (Long.SIZE - EngineSql.OFFSET_BITS) | low(row) >>> EngineSql.OFFSET_BITS;
        target.setPair(
            row, micros, (low(row) & ((1 << EngineSql.OFFSET_BITS) - 1)) - EngineSql.OFFSET_BIAS);
      }
      default -> target.setPair(row, low(row), high(row));
    }
  }

  private String text(int row) {
    return new String(DuckDbInternals.utf8(data, first + row), UTF_8);
  }

  private long low(int row) {
    return data.getLong((first + row) * WIDE_CELL);
  }

  private long high(int row) {
    return data.getLong((first + row) * WIDE_CELL + Long.BYTES);
  }
}
