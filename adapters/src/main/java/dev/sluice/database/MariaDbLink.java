package dev.sluice.database;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.ColumnVector;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/** MariaDB and MySQL, whose databases play the part of schemas. */
final class MariaDbLink extends Link implements JdbcRows.Habits {
  /**
   * Sorting and grouping look at only max_sort_length bytes, here enough for nvarchar(4000), and
   * the sort buffer must hold 15 rows of such keys. The server drops a client that stops reading
   * for net_write_timeout, as one that pages through a result does.
   */
  static final String SESSION =
      """
      SET SESSION time_zone = '+00:00', sql_mode = '', sql_auto_is_null = 0,
        sql_select_limit = 18446744073709551615, div_precision_increment = 4,
        max_sort_length = 16384, sort_buffer_size = GREATEST(@@sort_buffer_size, 8388608),
        net_write_timeout = 86400""";

  /** Each table is asked for by constants, or the server would open every table that it has. */
  private static final String COLUMNS =
      """
      SELECT table_schema, table_name, column_name, data_type, column_type, is_nullable,
        character_maximum_length, numeric_precision, numeric_scale, datetime_precision,
        character_set_name,
        (SELECT COALESCE(MAX(table_rows), -1) FROM information_schema.tables
         WHERE table_schema = ? AND table_name = ?) AS table_rows
      FROM information_schema.columns WHERE table_schema = ? AND table_name = ?
      ORDER BY ordinal_position""";

  private record Described(String schema, String table, RemoteColumn column, long rows) {}

  private final Product product;

  MariaDbLink(Connection connection) throws SQLException {
    super(connection);
    boolean mariaDb = connection.getMetaData().getDatabaseProductName().equals("MariaDB");
    this.product = mariaDb ? Product.MARIADB : Product.MYSQL;
  }

  @Override
  Product product() {
    return product;
  }

  @Override
  Optional<RemoteTable> find(String schema, String table) throws SQLException {
    List<Described> found =
        select(COLUMNS, List.of(schema, table, schema, table), MariaDbLink::describe).stream()
            .filter(column -> column.schema().equals(schema) && column.table().equals(table))
            .toList();
    List<RemoteColumn> columns = found.stream().map(Described::column).toList();
    String name = quote(schema, "`") + "." + quote(table, "`");
    return found.stream().findFirst().map(first -> new RemoteTable(name, columns, first.rows()));
  }

  @Override
  List<String> tables(String schema) throws SQLException {
    return select(
        "SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND table_type <> 'SEQUENCE'",
        List.of(schema),
        row -> row.getString(1));
  }

  @Override
  RemoteRows query(String sql) throws SQLException {
    return JdbcRows.query(connection.createStatement(), sql, this);
  }

  @Override
  void interrupt() throws SQLException {
    connection.unwrap(org.mariadb.jdbc.Connection.class).cancelCurrentQuery();
  }

  /** The driver reads a result to its end before it does anything else, so the end is hastened. */
  @Override
  public void abandon(ResultSet result) throws SQLException {
    interrupt();
    try {
      result.close();
    } catch (SQLException interrupted) {
      // This is how the source confirms. Had the connection failed instead, so will its next use.
    }
  }

  @Override
  public JdbcRows.Getter getter(ResultSetMetaData columns, int column) throws SQLException {
    return switch (columns.getColumnType(column)) {
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> JdbcRows.INTEGER;
      case Types.BIGINT -> columns.isSigned(column) ? JdbcRows.INTEGER : JdbcRows.TEXT;
      case Types.TIMESTAMP -> MariaDbLink::readTimestamp;
      case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR -> JdbcRows.BYTES;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> JdbcRows.BYTES;
      default -> JdbcRows.TEXT;
    };
  }

  /** The driver's text goes through the JVM's zone, and its object for a zero date is null. */
  private static void readTimestamp(ResultSet result, int column, ColumnVector vector, int row)
      throws SQLException {
    try {
      LocalDateTime value = result.getObject(column, LocalDateTime.class);
      ExactValues.set(vector, row, value != null ? value : result.getString(column));
    } catch (DateTimeException | SQLDataException e) {
      throw new SluiceException(
          ErrorCode.CONVERSION, "A value has a month or day that does not exist.", e);
    }
  }

  private static Described describe(ResultSet row) throws SQLException {
    String name = row.getString("column_name");
    boolean nullable = row.getString("is_nullable").equals("YES");
    return new Described(
        row.getString("table_schema"),
        row.getString("table_name"),
        reading(row).column(name, quote(name, "`"), nullable),
        row.getLong("table_rows"));
  }

  private static ColumnReading reading(ResultSet row) throws SQLException {
    boolean unsigned = row.getString("column_type").contains(" unsigned");
    int precision = row.getInt("numeric_precision");
    int scale = row.getInt("numeric_scale");
    int digits = row.getInt("datetime_precision");
    long length = row.getLong("character_maximum_length");
    DataType text = RemoteTypes.sized(TypeKind.NVARCHAR, length);
    boolean unicode = "utf8mb4".equals(row.getString("character_set_name"));
    return switch (row.getString("data_type")) {
      case "tinyint" -> integer(unsigned, DataType.SMALLINT, DataType.TINYINT);
      case "smallint" -> integer(unsigned, DataType.SMALLINT, DataType.INT);
      case "mediumint" -> integer(unsigned, DataType.INT, DataType.INT);
      case "int" -> integer(unsigned, DataType.INT, DataType.BIGINT);
      case "bigint" -> unsigned ? decimal(20, 0) : ColumnReading.of(DataType.BIGINT);
      case "year" -> ColumnReading.cast(DataType.SMALLINT, "SIGNED");
      case "bit" ->
          precision == Long.SIZE
              ? new ColumnReading(
                  DataType.decimal(20, 0), "CAST(CAST(", " AS UNSIGNED) AS DECIMAL(20,0))", true)
              : ColumnReading.cast(precision == 1 ? DataType.BIT : DataType.BIGINT, "SIGNED");
      case "decimal" ->
          unsigned
              ? decimal(precision, scale)
              : ColumnReading.of(RemoteTypes.decimal(precision, scale));
      // A float is sent with six digits, and a double(m,d) with d decimals. Adding a double lifts
      // both limits, on versions that have no CAST to DOUBLE too.
      case "float" -> new ColumnReading(DataType.REAL, "(", " + 0e0)", false);
      case "double" ->
          row.getString("column_type").equals("double")
              ? ColumnReading.of(DataType.FLOAT)
              : new ColumnReading(DataType.FLOAT, "(", " + 0e0)", false);
      case "char" -> text(RemoteTypes.sized(TypeKind.NCHAR, length), unicode);
      case "varchar", "tinytext", "text", "mediumtext", "longtext" -> text(text, unicode);
      case "enum", "set" -> ColumnReading.cast(text, "CHAR");
      case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" ->
          ColumnReading.of(RemoteTypes.sized(TypeKind.VARBINARY, length));
      case "date" -> ColumnReading.of(DataType.DATE);
      case "datetime" -> ColumnReading.of(DataType.temporal(TypeKind.DATETIME2, digits));
      case "timestamp" ->
          ColumnReading.of(DataType.temporal(TypeKind.DATETIMEOFFSET, digits)).inexact();
      case "time" -> ColumnReading.cast(DataType.temporal(TypeKind.TIME, digits), "CHAR").inexact();
      case "uuid" -> ColumnReading.cast(DataType.UNIQUEIDENTIFIER, "CHAR").inexact();
      case "geometry",
          "point",
          "linestring",
          "polygon",
          "multipoint",
          "multilinestring",
          "multipolygon",
          "geometrycollection",
          "geomcollection" ->
          new ColumnReading(RemoteTypes.TEXT, "ST_AsText(", ")", false);
      case "vector" -> ColumnReading.cast(RemoteTypes.BYTES, "BINARY").inexact();
      default -> ColumnReading.cast(RemoteTypes.TEXT, "CHAR").inexact();
    };
  }

  /** Arithmetic on an unsigned column fails below zero, so such a column is made signed. */
  private static ColumnReading integer(boolean unsigned, DataType ifSigned, DataType ifUnsigned) {
    return unsigned ? ColumnReading.cast(ifUnsigned, "SIGNED") : ColumnReading.of(ifSigned);
  }

  private static ColumnReading decimal(int precision, int scale) {
    return ColumnReading.cast(
        RemoteTypes.decimal(precision, scale), "DECIMAL(" + precision + "," + scale + ")");
  }

  private static ColumnReading text(DataType type, boolean unicode) {
    return unicode
        ? ColumnReading.of(type)
        : new ColumnReading(type, "CONVERT(", " USING utf8mb4)", true);
  }
}
