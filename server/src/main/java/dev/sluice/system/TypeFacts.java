package dev.sluice.system;

import dev.sluice.type.Collation;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.sql.Types;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the system views measure a type. A measure that does not apply is null. */
record TypeFacts(DataType type) {
  /** Each kind, as large as it can be declared short of max. */
  static Stream<TypeFacts> widest() {
    return Stream.of(TypeKind.values()).map(kind -> new TypeFacts(widest(kind)));
  }

  private static DataType widest(TypeKind kind) {
    if (kind.isText() || kind.isBinary()) {
      return DataType.sized(kind, DataType.longestLength(kind));
    }
    return kind == TypeKind.DECIMAL
        ? DataType.decimal(DataType.MAX_DIGITS, DataType.MAX_DIGITS)
        : DataType.declared(kind.sqlName(), List.of(), 1);
  }

  TypeKind kind() {
    return type.kind();
  }

  String name() {
    return kind().sqlName();
  }

  /** Whether the type is declared with a length. */
  boolean isSized() {
    return kind().isText() || kind().isBinary();
  }

  @Nullable String collation() {
    Collation collation = type.collation();
    return collation == null ? null : collation.name();
  }

  /** SQL Server's system_type_id. */
  int typeId() {
    return switch (kind()) {
      case UNIQUEIDENTIFIER -> 36;
      case DATE -> 40;
      case TIME -> 41;
      case DATETIME2 -> 42;
      case DATETIMEOFFSET -> 43;
      case TINYINT -> 48;
      case SMALLINT -> 52;
      case INT -> 56;
      case SMALLDATETIME -> 58;
      case REAL -> 59;
      case MONEY -> 60;
      case DATETIME -> 61;
      case FLOAT -> 62;
      case BIT -> 104;
      case DECIMAL -> 106;
      case SMALLMONEY -> 122;
      case BIGINT -> 127;
      case VARBINARY -> 165;
      case VARCHAR -> 167;
      case BINARY -> 173;
      case CHAR -> 175;
      case NVARCHAR -> 231;
      case NCHAR -> 239;
    };
  }

  /** The bytes that SQL Server would store a value in; -1 for max. */
  int storageBytes() {
    int precision = type.precision();
    int timeBytes = type.scale() <= 2 ? 3 : type.scale() <= 4 ? 4 : 5;
    return switch (kind()) {
      case BINARY, VARBINARY, CHAR, VARCHAR -> precision == DataType.MAX ? -1 : precision;
      case NCHAR, NVARCHAR -> precision == DataType.MAX ? -1 : 2 * precision;
      case BIT, TINYINT -> 1;
      case SMALLINT -> 2;
      case DATE -> 3;
      case INT, SMALLMONEY, REAL, SMALLDATETIME -> 4;
      case BIGINT, MONEY, FLOAT, DATETIME -> 8;
      case UNIQUEIDENTIFIER -> 16;
      case DECIMAL -> precision <= 9 ? 5 : precision <= 19 ? 9 : precision <= 28 ? 13 : 17;
      case TIME -> timeBytes;
      case DATETIME2 -> timeBytes + 3;
      case DATETIMEOFFSET -> timeBytes + 5;
    };
  }

  /** The precision in sys.columns: digits of a number, characters of a date or time, else 0. */
  int precision() {
    int fraction = type.scale() == 0 ? 0 : type.scale() + 1;
    return switch (kind()) {
      case DATE -> 10;
      case TIME -> 8 + fraction;
      case SMALLDATETIME -> 16;
      case DATETIME, DATETIME2 -> 19 + fraction;
      case DATETIMEOFFSET -> 26 + fraction;
      default -> isSized() ? 0 : type.precision();
    };
  }

  /** Characters or bytes; -1 for max. */
  @Nullable Integer length() {
    if (!isSized()) {
      return null;
    }
    return type.precision() == DataType.MAX ? -1 : type.precision();
  }

  @Nullable Integer radix() {
    if (!kind().isNumeric()) {
      return null;
    }
    return kind().isFloating() ? 2 : 10;
  }

  boolean isExactNumber() {
    return kind().isInteger() || kind().isFixedPoint();
  }

  int jdbcType() {
    return switch (kind()) {
      case BIT -> Types.BIT;
      case TINYINT -> Types.TINYINT;
      case SMALLINT -> Types.SMALLINT;
      case INT -> Types.INTEGER;
      case BIGINT -> Types.BIGINT;
      case SMALLMONEY, MONEY, DECIMAL -> Types.DECIMAL;
      case REAL -> Types.REAL;
      case FLOAT -> Types.DOUBLE;
      case CHAR, NCHAR, UNIQUEIDENTIFIER -> Types.CHAR;
      case VARCHAR, NVARCHAR -> Types.VARCHAR;
      case BINARY -> Types.BINARY;
      case VARBINARY -> Types.VARBINARY;
      case TIME -> Types.TIME;
      case DATE -> Types.DATE;
      case SMALLDATETIME, DATETIME, DATETIME2 -> Types.TIMESTAMP;
      case DATETIMEOFFSET -> Types.TIMESTAMP_WITH_TIMEZONE;
    };
  }

  /** JDBC's COLUMN_SIZE. */
  int jdbcSize() {
    if (kind() == TypeKind.UNIQUEIDENTIFIER) {
      return 36;
    }
    return isSized() ? type.precision() : precision();
  }
}
