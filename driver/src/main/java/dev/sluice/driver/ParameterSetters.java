package dev.sluice.driver;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.wire.WireType;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** JDBC's many ways to set a parameter, brought down to {@link #bind}. */
public abstract class ParameterSetters extends JdbcStatement implements PreparedStatement {
  ParameterSetters(JdbcConnection connection) {
    super(connection);
  }

  /** Sets a parameter to something that {@code Values} can write. */
  abstract void bind(int index, @Nullable Object value) throws SQLException;

  @Override
  public void setNull(int index, int jdbcType) throws SQLException {
    bind(index, Bindings.typeOf(jdbcType));
  }

  @Override
  public void setNull(int index, int jdbcType, String typeName) throws SQLException {
    setNull(index, jdbcType);
  }

  @Override
  public void setObject(int index, @Nullable Object value) throws SQLException {
    bind(index, value == null ? null : Bindings.of(value));
  }

  @Override
  public void setObject(int index, @Nullable Object value, int jdbcType) throws SQLException {
    bind(index, value == null ? Bindings.typeOf(jdbcType) : Bindings.of(value, jdbcType));
  }

  @Override
  public void setObject(int index, @Nullable Object value, int jdbcType, int scaleOrLength)
      throws SQLException {
    if (value instanceof InputStream) {
      setObject(index, Bindings.read((InputStream) value, scaleOrLength), jdbcType);
    } else if (value instanceof Reader) {
      setObject(index, Bindings.read((Reader) value, scaleOrLength), jdbcType);
    } else if (value != null && Bindings.typeOf(jdbcType) == WireType.DECIMAL) {
      BigDecimal decimal = Conversions.toDecimal(Bindings.of(value));
      bind(index, Conversions.rescale(decimal, scaleOrLength, RoundingMode.HALF_UP));
    } else {
      setObject(index, value, jdbcType);
    }
  }

  @Override
  public void setObject(int index, @Nullable Object value, SQLType type) throws SQLException {
    setObject(index, value, numberOf(type));
  }

  @Override
  public void setObject(int index, @Nullable Object value, SQLType type, int scaleOrLength)
      throws SQLException {
    setObject(index, value, numberOf(type), scaleOrLength);
  }

  @Override
  public void setBoolean(int index, boolean value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setByte(int index, byte value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setShort(int index, short value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setInt(int index, int value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setLong(int index, long value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setFloat(int index, float value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setDouble(int index, double value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setBigDecimal(int index, @Nullable BigDecimal value) throws SQLException {
    bind(index, value == null ? WireType.DECIMAL : Bindings.of(value));
  }

  @Override
  public void setString(int index, @Nullable String value) throws SQLException {
    bind(index, value == null ? null : Bindings.of(value));
  }

  @Override
  public void setNString(int index, @Nullable String value) throws SQLException {
    bind(index, value == null ? WireType.NVARCHAR : Bindings.of(value));
  }

  @Override
  public void setBytes(int index, byte @Nullable [] value) throws SQLException {
    bind(index, value == null ? WireType.VARBINARY : Bindings.of(value));
  }

  @Override
  public void setURL(int index, @Nullable URL value) throws SQLException {
    bind(index, value == null ? WireType.VARCHAR : Bindings.of(value));
  }

  @Override
  public void setBlob(int index, @Nullable Blob value) throws SQLException {
    bind(index, value == null ? WireType.VARBINARY : Bindings.of(value));
  }

  @Override
  public void setClob(int index, @Nullable Clob value) throws SQLException {
    bind(index, value == null ? WireType.VARCHAR : Bindings.of(value));
  }

  @Override
  public void setNClob(int index, @Nullable NClob value) throws SQLException {
    bind(index, value == null ? WireType.NVARCHAR : Bindings.of(value));
  }

  @Override
  public void setDate(int index, @Nullable Date value) throws SQLException {
    setDate(index, value, null);
  }

  @Override
  public void setDate(int index, @Nullable Date value, @Nullable Calendar zone)
      throws SQLException {
    bind(index, value == null ? WireType.DATE : Temporals.fromSql(value, zone));
  }

  @Override
  public void setTime(int index, @Nullable Time value) throws SQLException {
    setTime(index, value, null);
  }

  @Override
  public void setTime(int index, @Nullable Time value, @Nullable Calendar zone)
      throws SQLException {
    bind(index, value == null ? WireType.TIME : Temporals.fromSql(value, zone));
  }

  @Override
  public void setTimestamp(int index, @Nullable Timestamp value) throws SQLException {
    setTimestamp(index, value, null);
  }

  @Override
  public void setTimestamp(int index, @Nullable Timestamp value, @Nullable Calendar zone)
      throws SQLException {
    bind(index, value == null ? WireType.DATETIME2 : Temporals.fromSql(value, zone));
  }

  @Override
  public void setBinaryStream(int index, @Nullable InputStream value) throws SQLException {
    setBinaryStream(index, value, Bindings.WHOLE);
  }

  @Override
  public void setBinaryStream(int index, @Nullable InputStream value, int length)
      throws SQLException {
    setBinaryStream(index, value, (long) length);
  }

  @Override
  public void setBinaryStream(int index, @Nullable InputStream value, long length)
      throws SQLException {
    bind(index, value == null ? WireType.VARBINARY : Bindings.read(value, length));
  }

  @Override
  public void setCharacterStream(int index, @Nullable Reader value) throws SQLException {
    setCharacterStream(index, value, Bindings.WHOLE);
  }

  @Override
  public void setCharacterStream(int index, @Nullable Reader value, int length)
      throws SQLException {
    setCharacterStream(index, value, (long) length);
  }

  @Override
  public void setCharacterStream(int index, @Nullable Reader value, long length)
      throws SQLException {
    bind(index, value == null ? WireType.NVARCHAR : Bindings.read(value, length));
  }

  @Override
  public void setAsciiStream(int index, @Nullable InputStream value) throws SQLException {
    setAsciiStream(index, value, Bindings.WHOLE);
  }

  @Override
  public void setAsciiStream(int index, @Nullable InputStream value, int length)
      throws SQLException {
    setAsciiStream(index, value, (long) length);
  }

  @Override
  public void setAsciiStream(int index, @Nullable InputStream value, long length)
      throws SQLException {
    setString(index, value == null ? null : new String(Bindings.read(value, length), US_ASCII));
  }

  @Override
  public void setNCharacterStream(int index, @Nullable Reader value) throws SQLException {
    setNCharacterStream(index, value, Bindings.WHOLE);
  }

  @Override
  public void setNCharacterStream(int index, @Nullable Reader value, long length)
      throws SQLException {
    setCharacterStream(index, value, length);
  }

  @Override
  public void setBlob(int index, @Nullable InputStream value) throws SQLException {
    setBlob(index, value, Bindings.WHOLE);
  }

  @Override
  public void setBlob(int index, @Nullable InputStream value, long length) throws SQLException {
    setBinaryStream(index, value, length);
  }

  @Override
  public void setClob(int index, @Nullable Reader value) throws SQLException {
    setClob(index, value, Bindings.WHOLE);
  }

  @Override
  public void setClob(int index, @Nullable Reader value, long length) throws SQLException {
    setCharacterStream(index, value, length);
  }

  @Override
  public void setNClob(int index, @Nullable Reader value) throws SQLException {
    setNClob(index, value, Bindings.WHOLE);
  }

  @Override
  public void setNClob(int index, @Nullable Reader value, long length) throws SQLException {
    setCharacterStream(index, value, length);
  }

  @Deprecated
  @Override
  public void setUnicodeStream(int index, InputStream value, int length) throws SQLException {
    throw Errors.unsupported("setUnicodeStream");
  }

  @Override
  public void setRef(int index, Ref value) throws SQLException {
    throw Errors.unsupported("A reference");
  }

  @Override
  public void setArray(int index, Array value) throws SQLException {
    throw Errors.unsupported("An array");
  }

  @Override
  public void setRowId(int index, RowId value) throws SQLException {
    throw Errors.unsupported("A row id");
  }

  @Override
  public void setSQLXML(int index, SQLXML value) throws SQLException {
    throw Errors.unsupported("XML");
  }

  private static int numberOf(SQLType type) throws SQLException {
    return Errors.required(Errors.required(type, "type").getVendorTypeNumber(), "type's number");
  }
}
