package dev.sluice.type;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A T-SQL type.
 *
 * @param precision digits of a number; characters (code points) of text or bytes of binary, or
 *     {@link #MAX}; 0 otherwise
 * @param scale digits after the point, of a number or of a time's seconds
 * @param collation of text; null where the database's default applies
 */
public record DataType(TypeKind kind, int precision, int scale, @Nullable Collation collation) {
  /** The length of varchar(max) and its kin. */
  public static final int MAX = Integer.MAX_VALUE;

  public static final int MAX_DIGITS = 38;

  /** Times may be declared with a scale of 7, but are held to the microsecond. */
  public static final int MAX_TIME_SCALE = 7;

  public static final DataType BIT = of(TypeKind.BIT, 1, 0);
  public static final DataType TINYINT = of(TypeKind.TINYINT, 3, 0);
  public static final DataType SMALLINT = of(TypeKind.SMALLINT, 5, 0);
  public static final DataType INT = of(TypeKind.INT, 10, 0);
  public static final DataType BIGINT = of(TypeKind.BIGINT, 19, 0);
  public static final DataType SMALLMONEY = of(TypeKind.SMALLMONEY, 10, 4);
  public static final DataType MONEY = of(TypeKind.MONEY, 19, 4);
  public static final DataType REAL = of(TypeKind.REAL, 24, 0);
  public static final DataType FLOAT = of(TypeKind.FLOAT, 53, 0);
  public static final DataType DATE = of(TypeKind.DATE, 0, 0);
  public static final DataType SMALLDATETIME = of(TypeKind.SMALLDATETIME, 0, 0);
  public static final DataType DATETIME = of(TypeKind.DATETIME, 0, 3);
  public static final DataType DATETIME2 = of(TypeKind.DATETIME2, 0, MAX_TIME_SCALE);
  public static final DataType UNIQUEIDENTIFIER = of(TypeKind.UNIQUEIDENTIFIER, 0, 0);

  private static DataType of(TypeKind kind, int precision, int scale) {
    return new DataType(kind, precision, scale, null);
  }

  /**
   * The type that a user wrote, such as {@code numeric} with {@code [10, 2]}.
   *
   * @param arguments the numbers in parentheses, with {@link #MAX} for the word
   * @param defaultLength of text and binary without one: 1 in a column, 30 in a CAST
   */
  public static DataType declared(String name, List<Integer> arguments, int defaultLength) {
    return TypeDeclarations.resolve(name, arguments, defaultLength);
  }

  public static DataType decimal(int precision, int scale) {
    return of(TypeKind.DECIMAL, precision, scale);
  }

  /** A text or binary type. */
  public static DataType sized(TypeKind kind, int length) {
    return of(kind, length, 0);
  }

  public static DataType varchar(int length) {
    return sized(TypeKind.VARCHAR, length);
  }

  public static DataType nvarchar(int length) {
    return sized(TypeKind.NVARCHAR, length);
  }

  /** time, datetime2 or datetimeoffset. */
  public static DataType temporal(TypeKind kind, int scale) {
    return of(kind, 0, scale);
  }

  /** The longest that a text or binary kind may be declared, short of max. */
  public static int longestLength(TypeKind kind) {
    return kind.isNational() ? 4000 : 8000;
  }

  public DataType withCollation(@Nullable Collation newCollation) {
    return new DataType(kind, precision, scale, newCollation);
  }

  /** As T-SQL spells it, without the collation. */
  @Override
  public String toString() {
    String name = kind.sqlName();
    return switch (kind) {
      case BINARY, VARBINARY, CHAR, VARCHAR, NCHAR, NVARCHAR ->
          name + "(" + (precision == MAX ? "max" : Integer.toString(precision)) + ")";
      case DECIMAL -> name + "(" + precision + "," + scale + ")";
      case TIME, DATETIME2, DATETIMEOFFSET -> name + "(" + scale + ")";
      default -> name;
    };
  }
}
