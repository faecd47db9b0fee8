package dev.sluice.engine;

import dev.sluice.sql.expr.EngineSql;
import dev.sluice.type.DataType;
import java.sql.SQLException;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBLogicalType;

/** How values cross between the engine and Java. Chunks refuse BLOB, TIME and UUID. */
final class Transport {
  private Transport() {}

  /** SQL that turns an engine value into the form in which it leaves. */
  static String outbound(String sql, DataType type) {
    return switch (type.kind()) {
      case BINARY, VARBINARY -> "hex(" + sql + ")";
      case UNIQUEIDENTIFIER -> "CAST(" + sql + " AS VARCHAR)";
      case TIME -> "epoch_us(" + sql + ")";
      // A no-op, unless a translation is wrong: then it keeps raw memory from being misread.
      default -> EngineSql.cast(sql, type);
    };
  }

  /** SQL that turns a value from the form in which it enters into the engine's. */
  static String inbound(String sql, DataType type) {
    return switch (type.kind()) {
      case BINARY, VARBINARY -> "unhex(" + sql + ")";
      case UNIQUEIDENTIFIER -> "CAST(" + sql + " AS UUID)";
      case TIME -> "CAST(make_timestamp(" + sql + ") AS TIME)";
      default -> sql;
    };
  }

  static DuckDBLogicalType logicalType(DataType type) throws SQLException {
    if (type.kind().isFixedPoint()) {
      return DuckDBLogicalType.decimal(type.precision(), type.scale());
    }
    return DuckDBLogicalType.of(
        switch (type.kind()) {
          case BINARY, VARBINARY, UNIQUEIDENTIFIER -> DuckDBColumnType.VARCHAR;
          case TIME -> DuckDBColumnType.BIGINT;
          default -> DuckDBColumnType.valueOf(EngineSql.type(type));
        });
  }

  /** The bytes of one value of a type whose {@link Layout} is LONG. */
  static int width(DataType type) {
    return switch (type.kind()) {
      case BIT, TINYINT -> Byte.BYTES;
      case SMALLINT -> Short.BYTES;
      case INT, DATE -> Integer.BYTES;
      case DECIMAL ->
          type.precision() <= 4 ? Short.BYTES : type.precision() <= 9 ? Integer.BYTES : Long.BYTES;
      default -> Long.BYTES;
    };
  }
}
