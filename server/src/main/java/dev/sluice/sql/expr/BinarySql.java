package dev.sluice.sql.expr;

import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.math.BigInteger;

/** Engine SQL for conversions to and from the binary types. The operand is {@code $0}. */
public final class BinarySql {
  /** The first three groups of a uniqueidentifier are stored with their low byte first. */
  private static final String SWAP_GROUPS =
      "regexp_replace(%s, '^(..)(..)(..)(..)(..)(..)(..)(..)', '\\4\\3\\2\\1\\6\\5\\8\\7')";

  private BinarySql() {}

  /** The bytes of a value of this type in SQL Server, for all but text and binary. */
  public static int width(DataType type) {
    int timeBytes = type.scale() <= 2 ? 3 : type.scale() <= 4 ? 4 : 5;
    return switch (type.kind()) {
      case BIT, TINYINT -> 1;
      case SMALLINT -> 2;
      case DATE -> 3;
      case INT, REAL, SMALLMONEY, SMALLDATETIME -> 4;
      case BIGINT, FLOAT, MONEY, DATETIME -> 8;
      case UNIQUEIDENTIFIER -> 16;
      case DECIMAL ->
          type.precision() <= 9 ? 5 : type.precision() <= 19 ? 9 : type.precision() <= 28 ? 13 : 17;
      case TIME -> timeBytes;
      case DATETIME2 -> timeBytes + 3;
      case DATETIMEOFFSET -> timeBytes + 5;
      default -> throw new IllegalArgumentException(type + " has no fixed width");
    };
  }

  /** Whether the kind, which is not text, converts to and from binary. */
  static boolean converts(TypeKind kind) {
    return kind.isBinary()
        || kind.isInteger()
        || kind == TypeKind.BIT
        || kind == TypeKind.UNIQUEIDENTIFIER;
  }

  static String fromText(String text, DataType from) {
    return from.kind().isNational()
        ? "unhex(" + HostFunction.TO_UTF16.call(text) + ")"
        : "encode(" + text + ")";
  }

  static String toText(DataType to) {
    return to.kind().isNational() ? HostFunction.FROM_UTF16.call("hex($0)") : "decode($0)";
  }

  /** An integer is padded and cut on the left. */
  static String fromValue(DataType from, DataType to) {
    if (from.kind().isBinary()) {
      return "$0";
    }
    if (from.kind() == TypeKind.UNIQUEIDENTIFIER) {
      return "unhex(" + SWAP_GROUPS.formatted("replace(CAST($0 AS VARCHAR), '-', '')") + ")";
    }
    int kept = Math.min(width(from), to.precision());
    int length = to.kind() == TypeKind.BINARY ? to.precision() : kept;
    return "unhex(lpad(right(hex(CAST($0 AS BIGINT)), %s), %s, '0'))"
        .formatted(2 * kept, 2 * length);
  }

  /** An integer is read from the last bytes, in two's complement. */
  static String toValue(DataType to) {
    if (to.kind() == TypeKind.UNIQUEIDENTIFIER) {
      return SWAP_GROUPS.formatted("rpad(hex($0), 32, '0')");
    }
    int bits = Byte.SIZE * width(to);
    String unsigned =
        "CAST(CAST('0x0' || right(hex($0), %s) AS UBIGINT) AS HUGEINT)".formatted(bits / 4);
    return switch (to.kind()) {
      case BIT -> unsigned + " <> 0";
      case TINYINT -> unsigned;
      default ->
          "xor(%s, %2$s) - %2$s"
              .formatted(unsigned, "CAST(" + BigInteger.ONE.shiftLeft(bits - 1) + " AS HUGEINT)");
    };
  }
}
