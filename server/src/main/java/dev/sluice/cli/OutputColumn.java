package dev.sluice.cli;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result's column, with as much of its type as the formats need. */
record OutputColumn(String name, Kind kind) {
  enum Kind {
    NUMBER,
    DECIMAL,
    BIT,
    BINARY,
    TEXT
  }

  static List<OutputColumn> of(ResultSetMetaData metadata) throws SQLException {
    List<OutputColumn> columns = new ArrayList<>();
    for (int index = 1; index <= metadata.getColumnCount(); index++) {
      columns.add(
          new OutputColumn(metadata.getColumnLabel(index), kind(metadata.getColumnType(index))));
    }
    return columns;
  }

  /** The current row as text, with null for NULL. */
  static List<@Nullable String> read(List<OutputColumn> columns, ResultSet result)
      throws SQLException {
    List<@Nullable String> row = new ArrayList<>(columns.size());
    for (int index = 1; index <= columns.size(); index++) {
      row.add(columns.get(index - 1).text(result, index));
    }
    return row;
  }

  boolean isNumeric() {
    return kind == Kind.NUMBER || kind == Kind.DECIMAL;
  }

  private @Nullable String text(ResultSet result, int index) throws SQLException {
    return switch (kind) {
      case NUMBER, TEXT -> result.getString(index);
      case DECIMAL -> {
        BigDecimal value = result.getBigDecimal(index);
        yield value == null ? null : value.toPlainString();
      }
      case BIT -> {
        boolean value = result.getBoolean(index);
        yield result.wasNull() ? null : value ? "1" : "0";
      }
      case BINARY -> {
        byte[] value = result.getBytes(index);
        yield value == null ? null : "0x" + HexFormat.of().withUpperCase().formatHex(value);
      }
    };
  }

  private static Kind kind(int jdbcType) {
    return switch (jdbcType) {
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> Kind.NUMBER;
      case Types.REAL, Types.FLOAT, Types.DOUBLE -> Kind.NUMBER;
      case Types.DECIMAL, Types.NUMERIC -> Kind.DECIMAL;
      case Types.BIT, Types.BOOLEAN -> Kind.BIT;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY -> Kind.BINARY;
      default -> Kind.TEXT;
    };
  }
}
