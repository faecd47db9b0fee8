package dev.sluice.database;

import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;

/** One catalog of Trino. It has no snapshots and no keys, so each query stands alone. */
final class TrinoLink extends StandardLink {
  TrinoLink(Connection connection) {
    super(connection);
  }

  @Override
  Product product() {
    return Product.TRINO;
  }

  @Override
  String defaultSchema() {
    return "default";
  }

  /** JDBC's list has those of every catalog. */
  @Override
  List<String> schemas() throws SQLException {
    return run("SHOW SCHEMAS");
  }

  @Override
  List<String> primaryKey(String schema, String table) {
    return List.of();
  }

  @Override
  List<KeyPart> foreignKeys(String schema, String table) {
    return List.of();
  }

  @Override
  void endTransaction() {}

  @Override
  ColumnReading reading(Declared column) {
    DataType type = type(column);
    ColumnReading plain = ColumnReading.of(type);
    int digits = Math.min(column.digits(), RemoteTypes.MICROSECONDS);
    return switch (column.typeName().replaceFirst("(?s)\\(.*\\)", "")) {
      case "boolean" -> ColumnReading.cast(type, "integer");
      case "tinyint" -> ColumnReading.cast(type, "smallint");
      case "smallint", "integer", "bigint", "decimal", "varchar", "date" -> plain;
      case "real", "double", "varbinary" -> plain.inexact();
      case "char" -> new ColumnReading(type, "rtrim(CAST(", " AS varchar), ' ')", true);
      case "time" ->
          ColumnReading.cast(DataType.temporal(TypeKind.TIME, digits), "time(" + digits + ")")
              .inexact();
      case "timestamp" ->
          column.digits() == digits
              ? plain
              : ColumnReading.cast(DataType.temporal(TypeKind.DATETIME2, digits), "timestamp(6)");
      // The driver would name a zone, where an offset is wanted.
      case "timestamp with time zone" ->
          new ColumnReading(
              DataType.temporal(TypeKind.DATETIMEOFFSET, digits),
              "to_iso8601(CAST(",
              " AS timestamp(6) with time zone))",
              false);
      case "uuid" -> ColumnReading.cast(DataType.UNIQUEIDENTIFIER, "varchar").inexact();
      case "json", "array", "map", "row" ->
          new ColumnReading(RemoteTypes.TEXT, "json_format(CAST(", " AS json))", false);
      default -> ColumnReading.cast(RemoteTypes.TEXT, "varchar").inexact();
    };
  }

  /** Decimals, dates and times arrive as text, which the driver's own classes would damage. */
  @Override
  JdbcRows.Getter getterFor(int jdbcType) {
    return switch (jdbcType) {
      case Types.DECIMAL, Types.DATE, Types.TIME, Types.TIMESTAMP -> JdbcRows.TEXT;
      default -> super.getterFor(jdbcType);
    };
  }
}
