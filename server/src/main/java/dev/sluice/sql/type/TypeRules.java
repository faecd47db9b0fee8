package dev.sluice.sql.type;

import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;

/** SQL Server's rules for the precision, scale and length of a result. */
public final class TypeRules {
  /** A product or quotient keeps this scale even when its whole part then lacks room. */
  private static final int KEPT_SCALE = 6;

  private TypeRules() {}

  /** The type in which two values meet, as in CASE or UNION. Its collation is left open. */
  public static DataType common(DataType left, DataType right) {
    DataType high = left.kind().compareTo(right.kind()) >= 0 ? left : right;
    DataType low = left.kind().compareTo(right.kind()) >= 0 ? right : left;
    TypeKind kind = high.kind();
    if (kind.isText() || kind.isBinary()) {
      boolean varies = !low.kind().isPadded() || !kind.isPadded();
      return sized(
          varies && kind.isPadded() ? varying(kind) : kind,
          Math.max(high.precision(), low.precision()));
    }
    if (kind == TypeKind.DECIMAL && (low.kind().isNumeric() || low.kind() == TypeKind.BIT)) {
      int whole = Math.max(wholeDigits(left), wholeDigits(right));
      int scale = Math.min(Math.max(left.scale(), right.scale()), DataType.MAX_DIGITS - whole);
      return DataType.decimal(whole + scale, scale);
    }
    if (kind == TypeKind.DATETIME2 || kind == TypeKind.DATETIMEOFFSET || kind == TypeKind.TIME) {
      int lowScale = low.kind().isTemporal() ? low.scale() : 0;
      return DataType.temporal(kind, Math.max(high.scale(), lowScale));
    }
    return high;
  }

  /** A text or binary type of this length, which becomes max when it is too long to declare. */
  public static DataType sized(TypeKind kind, long length) {
    return length > DataType.longestLength(kind)
        ? DataType.sized(varying(kind), DataType.MAX)
        : DataType.sized(kind, (int) Math.max(length, 1));
  }

  /** varchar for char, and so on. */
  public static TypeKind varying(TypeKind kind) {
    if (kind.isBinary()) {
      return TypeKind.VARBINARY;
    }
    return kind.isNational() ? TypeKind.NVARCHAR : TypeKind.VARCHAR;
  }

  public static int wholeDigits(DataType number) {
    return number.precision() - number.scale();
  }

  public static DataType sum(DataType operand) {
    TypeKind kind = operand.kind();
    if (kind.isInteger()) {
      return DataType.BIGINT;
    }
    if (kind.isMoney()) {
      return DataType.MONEY;
    }
    return kind.isFloating()
        ? DataType.FLOAT
        : DataType.decimal(DataType.MAX_DIGITS, operand.scale());
  }

  public static DataType average(DataType operand) {
    return switch (operand.kind()) {
      case TINYINT, SMALLINT, INT -> DataType.INT;
      case DECIMAL -> DataType.decimal(DataType.MAX_DIGITS, Math.max(operand.scale(), KEPT_SCALE));
      default -> sum(operand);
    };
  }

  public static DataType decimalSum(DataType left, DataType right) {
    int whole = Math.max(wholeDigits(left), wholeDigits(right));
    int scale = Math.max(left.scale(), right.scale());
    return whole + scale < DataType.MAX_DIGITS
        ? DataType.decimal(whole + scale + 1, scale)
        : DataType.decimal(DataType.MAX_DIGITS, DataType.MAX_DIGITS - whole);
  }

  public static DataType decimalProduct(DataType left, DataType right) {
    return reduced(wholeDigits(left) + wholeDigits(right) + 1, left.scale() + right.scale());
  }

  public static DataType decimalQuotient(DataType left, DataType right) {
    int scale = Math.max(KEPT_SCALE, left.scale() + right.precision() + 1);
    return reduced(wholeDigits(left) + right.scale(), scale);
  }

  public static DataType decimalRemainder(DataType left, DataType right) {
    int scale = Math.max(left.scale(), right.scale());
    return DataType.decimal(Math.min(wholeDigits(left), wholeDigits(right)) + scale, scale);
  }

  private static DataType reduced(int whole, int scale) {
    if (whole + scale <= DataType.MAX_DIGITS) {
      return DataType.decimal(whole + scale, scale);
    }
    int room = Math.max(DataType.MAX_DIGITS - whole, KEPT_SCALE);
    return DataType.decimal(DataType.MAX_DIGITS, Math.min(scale, room));
  }
}
