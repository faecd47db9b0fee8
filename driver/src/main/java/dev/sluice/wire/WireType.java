package dev.sluice.wire;

import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.Locale;

/** T-SQL's types, each with its JDBC type and the class that {@code getObject} gives. */
public enum WireType {
  BINARY(Types.BINARY, byte[].class),
  VARBINARY(Types.VARBINARY, byte[].class),
  CHAR(Types.CHAR, String.class),
  VARCHAR(Types.VARCHAR, String.class),
  NCHAR(Types.CHAR, String.class),
  NVARCHAR(Types.VARCHAR, String.class),
  UNIQUEIDENTIFIER(Types.CHAR, String.class),
  BIT(Types.BIT, Boolean.class),
  TINYINT(Types.TINYINT, Short.class),
  SMALLINT(Types.SMALLINT, Short.class),
  INT(Types.INTEGER, Integer.class),
  BIGINT(Types.BIGINT, Long.class),
  SMALLMONEY(Types.DECIMAL, BigDecimal.class),
  MONEY(Types.DECIMAL, BigDecimal.class),
  DECIMAL(Types.DECIMAL, BigDecimal.class),
  REAL(Types.REAL, Float.class),
  FLOAT(Types.DOUBLE, Double.class),
  TIME(Types.TIME, Time.class),
  DATE(Types.DATE, Date.class),
  SMALLDATETIME(Types.TIMESTAMP, Timestamp.class),
  DATETIME(Types.TIMESTAMP, Timestamp.class),
  DATETIME2(Types.TIMESTAMP, Timestamp.class),
  DATETIMEOFFSET(Types.TIMESTAMP_WITH_TIMEZONE, OffsetDateTime.class);

  private final int jdbcType;
  private final Class<?> objectClass;

  WireType(int jdbcType, Class<?> objectClass) {
    this.jdbcType = jdbcType;
    this.objectClass = objectClass;
  }

  public int jdbcType() {
    return jdbcType;
  }

  public Class<?> objectClass() {
    return objectClass;
  }

  public String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean isSigned() {
    return this != TINYINT && Number.class.isAssignableFrom(objectClass);
  }

  public boolean isMoney() {
    return this == MONEY || this == SMALLMONEY;
  }
}
