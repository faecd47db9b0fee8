package dev.sluice.scan;

import dev.sluice.type.DataType;

/** How a {@link ColumnVector} holds a type. */
public enum Layout {
  /**
   * bit (0 or 1), integers, fixed-point numbers of up to 18 digits (unscaled), date (days from
   * 1970), time (microseconds from midnight) and timestamps (microseconds from 1970).
   */
  LONG,
  /** real and float. */
  DOUBLE,
  /**
   * Two longs, low and high: wider fixed-point numbers (unscaled, two's complement),
   * uniqueidentifier, and datetimeoffset (low: UTC microseconds from 1970; high: offset minutes).
   */
  PAIR,
  /** Binary, and text as valid UTF-8. char and nchar have no trailing blanks. */
  BYTES;

  private static final int LONG_DIGITS = 18;

  public static Layout of(DataType type) {
    return switch (type.kind()) {
      case BINARY, VARBINARY, CHAR, VARCHAR, NCHAR, NVARCHAR -> BYTES;
      case REAL, FLOAT -> DOUBLE;
      case UNIQUEIDENTIFIER, DATETIMEOFFSET -> PAIR;
      case SMALLMONEY, MONEY, DECIMAL -> type.precision() <= LONG_DIGITS ? LONG : PAIR;
      default -> LONG;
    };
  }
}
