package dev.sluice.driver;

import dev.sluice.wire.ColumnInfo;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;

/** Describes a result's columns. */
public final class JdbcResultSetMetaData extends SelfWrapper implements ResultSetMetaData {
  private final List<ColumnInfo> columns;

  JdbcResultSetMetaData(List<ColumnInfo> columns) {
    this.columns = columns;
  }

  @Override
  public int getColumnCount() {
    return columns.size();
  }

  @Override
  public String getColumnLabel(int column) throws SQLException {
    return at(column).label();
  }

  /** The label, as in SQL Server's driver: tools read a column back by this name. */
  @Override
  public String getColumnName(int column) throws SQLException {
    return at(column).label();
  }

  @Override
  public String getTableName(int column) throws SQLException {
    return at(column).origin().table;
  }

  @Override
  public String getSchemaName(int column) throws SQLException {
    return at(column).origin().schema;
  }

  @Override
  public String getCatalogName(int column) throws SQLException {
    return at(column).origin().database;
  }

  @Override
  public int getColumnType(int column) throws SQLException {
    return at(column).type().jdbcType();
  }

  @Override
  public String getColumnTypeName(int column) throws SQLException {
    return at(column).type().sqlName();
  }

  @Override
  public String getColumnClassName(int column) throws SQLException {
    return at(column).type().objectClass().getName();
  }

  @Override
  public int getPrecision(int column) throws SQLException {
    return at(column).precision();
  }

  @Override
  public int getScale(int column) throws SQLException {
    return at(column).scale();
  }

  @Override
  public int getColumnDisplaySize(int column) throws SQLException {
    return at(column).displaySize();
  }

  @Override
  public int isNullable(int column) throws SQLException {
    return at(column).isNullable() ? columnNullable : columnNoNulls;
  }

  @Override
  public boolean isSigned(int column) throws SQLException {
    return at(column).type().isSigned();
  }

  @Override
  public boolean isCurrency(int column) throws SQLException {
    return at(column).type().isMoney();
  }

  @Override
  public boolean isCaseSensitive(int column) throws SQLException {
    return at(column).isCaseSensitive();
  }

  @Override
  public boolean isAutoIncrement(int column) throws SQLException {
    check(column);
    return false;
  }

  @Override
  public boolean isSearchable(int column) throws SQLException {
    check(column);
    return true;
  }

  @Override
  public boolean isReadOnly(int column) throws SQLException {
    return getTableName(column).isEmpty();
  }

  @Override
  public boolean isWritable(int column) throws SQLException {
    return !isReadOnly(column);
  }

  @Override
  public boolean isDefinitelyWritable(int column) throws SQLException {
    check(column);
    return false;
  }

  private ColumnInfo at(int column) throws SQLException {
    check(column);
    return columns.get(column - 1);
  }

  private void check(int column) throws SQLException {
    Errors.checkIndex(column, columns.size(), "column");
  }
}
