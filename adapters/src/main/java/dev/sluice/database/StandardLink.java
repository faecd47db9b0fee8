package dev.sluice.database;

import com.google.common.base.Strings;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Any database, through no more than JDBC's own metadata. */
class StandardLink extends Link {
  /**
   * A column as {@code DatabaseMetaData.getColumns} gives it, with the type's name in lower case.
   */
  record Declared(int jdbcType, String typeName, int size, int digits) {}

  private static final int ORACLE_ANY_SCALE = -127;

  private volatile @Nullable Statement running;

  StandardLink(Connection connection) {
    super(connection);
  }

  @Override
  Product product() {
    return Product.OTHER;
  }

  @Override
  Optional<RemoteTable> find(String schema, String table) throws SQLException {
    List<RemoteColumn> columns = new ArrayList<>();
    DatabaseMetaData catalog = connection.getMetaData();
    try (ResultSet rows =
        catalog.getColumns(connection.getCatalog(), pattern(schema), pattern(table), "%")) {
      while (rows.next()) {
        if (Strings.nullToEmpty(rows.getString("TABLE_SCHEM")).equals(schema)
            && rows.getString("TABLE_NAME").equals(table)) {
          String name = rows.getString("COLUMN_NAME");
          Declared declared =
              new Declared(
                  rows.getInt("DATA_TYPE"),
                  rows.getString("TYPE_NAME").toLowerCase(Locale.ROOT),
                  rows.getInt("COLUMN_SIZE"),
                  rows.getInt("DECIMAL_DIGITS"));
          boolean nullable = rows.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls;
          columns.add(reading(declared).column(name, quoted(name), nullable));
        }
      }
    }
    if (columns.isEmpty()) {
      return Optional.empty();
    }
    String name = schema.isEmpty() ? quoted(table) : quoted(schema) + "." + quoted(table);
    return Optional.of(new RemoteTable(name, List.copyOf(columns), estimateRows(name)));
  }

  String quoted(String name) throws SQLException {
    String mark = connection.getMetaData().getIdentifierQuoteString();
    return quote(name, mark.isBlank() ? "\"" : mark);
  }

  long estimateRows(String quotedName) throws SQLException {
    return -1;
  }

  ColumnReading reading(Declared column) {
    return ColumnReading.of(type(column)).inexact();
  }

  static DataType type(Declared column) {
    int digits = Math.min(Math.max(column.digits(), 0), DataType.MAX_TIME_SCALE);
    return switch (standardType(column.jdbcType(), column.typeName())) {
      case Types.BIT, Types.BOOLEAN -> DataType.BIT;
      case Types.TINYINT, Types.SMALLINT -> DataType.SMALLINT;
      case Types.INTEGER -> DataType.INT;
      case Types.BIGINT -> DataType.BIGINT;
      case Types.DECIMAL, Types.NUMERIC ->
          column.size() < 1
                  || column.digits() == ORACLE_ANY_SCALE
                  || column.typeName().equals("decfloat")
              ? RemoteTypes.ANY_NUMBER
              : RemoteTypes.decimal(column.size(), column.digits());
      case Types.REAL -> DataType.REAL;
      // Oracle's FLOAT is a decimal, with more digits than a double.
      case Types.FLOAT ->
          column.size() > DataType.FLOAT.precision() ? RemoteTypes.ANY_NUMBER : DataType.FLOAT;
      case Types.DOUBLE -> DataType.FLOAT;
      case Types.CHAR, Types.NCHAR -> RemoteTypes.sized(TypeKind.NCHAR, column.size());
      case Types.VARCHAR, Types.NVARCHAR -> RemoteTypes.sized(TypeKind.NVARCHAR, column.size());
      case Types.BINARY, Types.VARBINARY -> RemoteTypes.sized(TypeKind.VARBINARY, column.size());
      case Types.LONGVARBINARY, Types.BLOB -> RemoteTypes.BYTES;
      case Types.DATE -> DataType.DATE;
      case Types.TIME -> DataType.temporal(TypeKind.TIME, digits);
      case Types.TIMESTAMP -> DataType.temporal(TypeKind.DATETIME2, digits);
      case Types.TIMESTAMP_WITH_TIMEZONE -> DataType.temporal(TypeKind.DATETIMEOFFSET, digits);
      default -> RemoteTypes.TEXT;
    };
  }

  /** Oracle's and Microsoft's drivers have codes of their own for some standard types. */
  private static int standardType(int jdbcType, String typeName) {
    if (typeName.matches("datetimeoffset|timestamp.* with (local )?time zone")) {
      return Types.TIMESTAMP_WITH_TIMEZONE;
    }
    return switch (typeName) {
      case "binary_float" -> Types.REAL;
      case "binary_double" -> Types.DOUBLE;
      case "uuid" -> Types.OTHER;
      default -> jdbcType;
    };
  }

  @Override
  RemoteRows query(String sql) throws SQLException {
    Statement statement = newStatement();
    return JdbcRows.query(
        statement,
        sql,
        new JdbcRows.Habits() {
          @Override
          public JdbcRows.Getter getter(ResultSetMetaData columns, int column) throws SQLException {
            String typeName = columns.getColumnTypeName(column).toLowerCase(Locale.ROOT);
            return getterFor(standardType(columns.getColumnType(column), typeName));
          }

          @Override
          public void abandon(ResultSet result) throws SQLException {
            statement.cancel();
          }
        });
  }

  @Override
  final Statement newStatement() throws SQLException {
    Statement statement = super.newStatement();
    running = statement;
    return statement;
  }

  @Override
  void interrupt() throws SQLException {
    Statement statement = running;
    if (statement != null && !statement.isClosed()) {
      statement.cancel();
    }
  }

  JdbcRows.Getter getterFor(int jdbcType) {
    return switch (jdbcType) {
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> JdbcRows.INTEGER;
      case Types.REAL, Types.FLOAT, Types.DOUBLE -> JdbcRows.DOUBLE;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> JdbcRows.BYTES;
      case Types.BIT, Types.BOOLEAN -> object(Boolean.class);
      case Types.DECIMAL, Types.NUMERIC -> object(BigDecimal.class);
      case Types.DATE -> object(LocalDate.class);
      case Types.TIME -> object(LocalTime.class);
      case Types.TIMESTAMP -> object(LocalDateTime.class);
      case Types.TIMESTAMP_WITH_TIMEZONE -> object(OffsetDateTime.class);
      default -> JdbcRows.TEXT;
    };
  }

  private static JdbcRows.Getter object(Class<?> type) {
    return (result, column, vector, row) ->
        ExactValues.set(vector, row, result.getObject(column, type));
  }
}
