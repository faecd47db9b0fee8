package dev.sluice.driver;

import dev.sluice.wire.ColumnInfo;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;

/** The types that the server infers for a statement's parameters. */
public final class JdbcParameterMetaData extends SelfWrapper implements ParameterMetaData {
  private final List<ColumnInfo> parameters;

  JdbcParameterMetaData(List<ColumnInfo> parameters) {
    this.parameters = parameters;
  }

  @Override
  public int getParameterCount() {
    return parameters.size();
  }

  @Override
  public int getParameterType(int index) throws SQLException {
    return at(index).type().jdbcType();
  }

  @Override
  public String getParameterTypeName(int index) throws SQLException {
    return at(index).type().sqlName();
  }

  @Override
  public String getParameterClassName(int index) throws SQLException {
    return at(index).type().objectClass().getName();
  }

  @Override
  public int getPrecision(int index) throws SQLException {
    return at(index).precision();
  }

  @Override
  public int getScale(int index) throws SQLException {
    return at(index).scale();
  }

  @Override
  public boolean isSigned(int index) throws SQLException {
    return at(index).type().isSigned();
  }

  @Override
  public int isNullable(int index) throws SQLException {
    check(index);
    return parameterNullableUnknown;
  }

  @Override
  public int getParameterMode(int index) throws SQLException {
    check(index);
    return parameterModeIn;
  }

  private ColumnInfo at(int index) throws SQLException {
    check(index);
    return parameters.get(index - 1);
  }

  private void check(int index) throws SQLException {
    Errors.checkIndex(index, parameters.size(), "parameter");
  }
}
