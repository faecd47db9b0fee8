package dev.sluice.type;

import java.util.Locale;

/**
 * T-SQL's types, from lowest to highest precedence: where two meet, the lower converts.
 *
 * <p>In Java a value is a {@code byte[]} (binary kinds), {@code String} (text kinds), {@code UUID},
 * {@code Boolean} (bit), {@code Short} (tinyint, smallint), {@code Integer}, {@code Long}, {@code
 * BigDecimal} at the type's scale (decimal and money kinds), {@code Float}, {@code Double}, {@code
 * LocalTime}, {@code LocalDate}, {@code LocalDateTime} or {@code OffsetDateTime}.
 */
public enum TypeKind {
  BINARY,
  VARBINARY,
  CHAR,
  VARCHAR,
  NCHAR,
  NVARCHAR,
  UNIQUEIDENTIFIER,
  BIT,
  TINYINT,
  SMALLINT,
  INT,
  BIGINT,
  SMALLMONEY,
  MONEY,
  DECIMAL,
  REAL,
  FLOAT,
  TIME,
  DATE,
  SMALLDATETIME,
  DATETIME,
  DATETIME2,
  DATETIMEOFFSET;

  public String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean isBinary() {
    return between(BINARY, VARBINARY);
  }

  public boolean isText() {
    return between(CHAR, NVARCHAR);
  }

  /** char and nchar: held without their trailing blanks, and padded on the way out. */
  public boolean isPadded() {
    return this == CHAR || this == NCHAR;
  }

  public boolean isNational() {
    return this == NCHAR || this == NVARCHAR;
  }

  public boolean isInteger() {
    return between(TINYINT, BIGINT);
  }

  public boolean isMoney() {
    return between(SMALLMONEY, MONEY);
  }

  /** decimal and the money kinds. */
  public boolean isFixedPoint() {
    return between(SMALLMONEY, DECIMAL);
  }

  public boolean isFloating() {
    return between(REAL, FLOAT);
  }

  /** Every number but bit. */
  public boolean isNumeric() {
    return between(TINYINT, FLOAT);
  }

  /** A date with a time of day and no offset. */
  public boolean isTimestamp() {
    return between(SMALLDATETIME, DATETIME2);
  }

  public boolean isTemporal() {
    return between(TIME, DATETIMEOFFSET);
  }

  private boolean between(TypeKind first, TypeKind last) {
    return compareTo(first) >= 0 && compareTo(last) <= 0;
  }
}
