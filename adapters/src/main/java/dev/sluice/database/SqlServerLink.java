package dev.sluice.database;

import dev.sluice.type.DataType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** SQL Server and Azure SQL. */
final class SqlServerLink extends StandardLink {
  private static final String ROWS =
      """
      SELECT COALESCE(SUM([rows]), -1) FROM sys.partitions
      WHERE object_id = OBJECT_ID(?) AND index_id IN (0, 1)""";

  SqlServerLink(Connection connection) {
    super(connection);
  }

  @Override
  Product product() {
    return Product.SQL_SERVER;
  }

  @Override
  String quoted(String name) {
    return "[" + name.replace("]", "]]") + "]";
  }

  @Override
  long estimateRows(String quotedName) throws SQLException {
    return select(ROWS, List.of(quotedName), row -> row.getLong(1)).get(0);
  }

  @Override
  ColumnReading reading(Declared column) {
    return readingOf(column);
  }

  static ColumnReading readingOf(Declared column) {
    DataType type = type(column);
    ColumnReading plain = ColumnReading.of(type);
    return switch (column.typeName().replace("()", "").replace(" identity", "")) {
      case "tinyint" -> ColumnReading.of(DataType.TINYINT);
      case "bit", "smallint", "int", "bigint", "decimal", "numeric", "real", "float", "date" ->
          plain;
      case "varchar", "nvarchar", "varbinary" -> plain;
      case "char", "nchar" -> new ColumnReading(type, "RTRIM(", ")", true);
      case "money" -> ColumnReading.of(DataType.MONEY);
      case "smallmoney" -> ColumnReading.of(DataType.SMALLMONEY);
      // A seventh digit of a second is not read, and datetime's 300ths are read as milliseconds.
      case "time", "datetime2" -> type.scale() > RemoteTypes.MICROSECONDS ? plain.inexact() : plain;
      case "datetime" -> ColumnReading.of(DataType.DATETIME).inexact();
      case "smalldatetime" -> ColumnReading.of(DataType.SMALLDATETIME);
      case "uniqueidentifier" -> ColumnReading.of(DataType.UNIQUEIDENTIFIER).inexact();
      case "text", "ntext", "xml", "json", "vector" ->
          ColumnReading.cast(RemoteTypes.TEXT, "nvarchar(max)").inexact();
      // The style keeps every digit of a date or a float.
      case "sql_variant" ->
          new ColumnReading(RemoteTypes.TEXT, "CONVERT(nvarchar(max), ", ", 126)", false);
      case "hierarchyid", "geometry", "geography" ->
          new ColumnReading(RemoteTypes.TEXT, "", ".ToString()", false);
      default -> plain.inexact();
    };
  }
}
