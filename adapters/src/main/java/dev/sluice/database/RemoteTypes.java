package dev.sluice.database;

import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;

/** How the sizes that databases declare become T-SQL types. */
final class RemoteTypes {
  static final DataType TEXT = DataType.nvarchar(DataType.MAX);
  static final DataType BYTES = DataType.sized(TypeKind.VARBINARY, DataType.MAX);
  static final int MICROSECONDS = 6;

  /** Where 38 digits are too few, this many are kept for the fraction. */
  private static final int FRACTION_DIGITS = 18;

  static final DataType ANY_NUMBER = DataType.decimal(DataType.MAX_DIGITS, FRACTION_DIGITS);

  private RemoteTypes() {}

  /** A text or binary type. A length that is unknown, or too long for the kind, becomes max. */
  static DataType sized(TypeKind kind, long length) {
    if (length < 1 || length > DataType.longestLength(kind)) {
      return kind.isText() ? TEXT : BYTES;
    }
    return DataType.sized(kind, (int) length);
  }

  /** The scale may be negative, or larger than the precision. */
  static DataType decimal(int precision, int scale) {
    int whole = Math.max(precision - scale, 0);
    int fraction =
        Math.min(Math.max(scale, 0), Math.max(FRACTION_DIGITS, DataType.MAX_DIGITS - whole));
    return DataType.decimal(Math.min(whole + fraction, DataType.MAX_DIGITS), fraction);
  }
}
