package dev.sluice.sql.expr;

import static dev.sluice.database.Product.MARIADB;
import static dev.sluice.database.Product.MYSQL;
import static dev.sluice.database.Product.POSTGRESQL;
import static dev.sluice.database.Product.SQLITE;
import static dev.sluice.database.Product.TRINO;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.type.TypeRules;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Converts an expression to a type: where two meet, by CAST, or on the way into a column. */
public final class Conversions {
  /** Converts to the call's type. It never shortens text. */
  public static final ScalarOperator CONVERT =
      ScalarOperator.of("CONVERT", call -> ConversionSql.template(call, false));

  /** The function RTRIM, which is also all that converting text to a padded type does. */
  public static final ScalarOperator RTRIM =
      ScalarOperator.of("RTRIM", "rtrim($0, ' ')")
          .sentAs("rtrim($0, ' ')", POSTGRESQL, SQLITE, TRINO)
          .sentAs("RTRIM($0)", MARIADB, MYSQL);

  private static final ScalarOperator TRY_CONVERT =
      ScalarOperator.of("TRY_CONVERT", call -> ConversionSql.template(call, true));

  private static final ScalarOperator NULLABLE = ScalarOperator.of("NULLABLE", "$0");

  private Conversions() {}

  /** The type in which these values meet. */
  public static DataType commonType(List<RexNode> values) {
    DataType type =
        values.stream()
            .filter(value -> !Rex.isUntyped(value))
            .map(Rex::type)
            .reduce(TypeRules::common)
            .orElse(DataType.INT);
    return type.kind().isText() ? type.withCollation(Collations.of(values)) : type;
  }

  /**
   * Whether a column of the one type may be declared as the other. Bytes are not taken for numbers.
   */
  public static boolean isPossible(DataType from, DataType to) {
    boolean reinterprets =
        from.kind().isBinary() != to.kind().isBinary()
            && !from.kind().isText()
            && !to.kind().isText();
    return !reinterprets && ConversionSql.isPossible(from.kind(), to.kind());
  }

  /** All values in their common type. They stay untyped if all are. */
  public static List<RexNode> unify(List<RexNode> values) {
    return implicit(values, commonType(values));
  }

  public static List<RexNode> implicit(List<RexNode> values, DataType type) {
    return values.stream().map(value -> implicit(value, type)).toList();
  }

  public static RexNode implicit(RexNode value, DataType type) {
    return convert(value, type, false);
  }

  /** The value under a type that differs only in allowing NULL, as Calcite's checks demand. */
  public static RexNode retype(RexNode value, RelDataType type) {
    return value.getType().equals(type)
        ? value
        : Rex.BUILDER.makeCall(type, NULLABLE, List.of(value));
  }

  /** Whether the call gives its operand's very value, only under a type that holds more. */
  public static boolean keepsValue(RexCall call) {
    if (Rex.isCall(call, NULLABLE) || Rex.isCall(call, Collations.COLLATE)) {
      return true;
    }
    if (!Rex.isCall(call, CONVERT)) {
      return false;
    }
    DataType from = Rex.type(call.getOperands().get(0));
    DataType to = Rex.type(call);
    if (from.kind().isText() && to.kind().isText()) {
      return from.kind().isPadded() == to.kind().isPadded();
    }
    if (from.kind().isTimestamp() && to.kind() == TypeKind.DATETIME2) {
      return TemporalSql.isLossless(from, to);
    }
    boolean numbers =
        from.kind().isInteger()
            ? to.kind().isInteger() || to.kind() == TypeKind.DECIMAL
            : from.kind().isFixedPoint() && to.kind() == TypeKind.DECIMAL;
    return numbers
        && to.scale() >= from.scale()
        && TypeRules.wholeDigits(to) >= TypeRules.wholeDigits(from);
  }

  /** The input column whose values the expression gives unchanged, if there is one. */
  public static OptionalInt underlyingColumn(RexNode node) {
    if (node instanceof RexInputRef column) {
      return OptionalInt.of(column.getIndex());
    }
    return node instanceof RexCall call && keepsValue(call)
        ? underlyingColumn(call.getOperands().get(0))
        : OptionalInt.empty();
  }

  /** The value as varchar or nvarchar, whole, with the padding of a char. */
  public static RexNode toText(RexNode value) {
    DataType from = Rex.type(value);
    int length =
        Rex.isUntyped(value)
            ? DataType.longestLength(TypeKind.VARCHAR)
            : ConversionSql.textLength(from);
    TypeKind kind = from.kind().isNational() ? TypeKind.NVARCHAR : TypeKind.VARCHAR;
    return implicit(value, TypeRules.sized(kind, length).withCollation(from.collation()));
  }

  /** CAST and CONVERT, or their TRY_ forms. */
  public static RexNode explicit(RexNode value, DataType type, boolean tolerant) {
    DataType from = Rex.type(value);
    if (Rex.isUntyped(value) || !(type.kind().isText() || type.kind().isBinary())) {
      return convert(value, type, tolerant);
    }
    DataType target = type.kind().isText() ? type.withCollation(from.collation()) : type;
    return Lengths.cut(convert(value, target, tolerant), from.kind(), tolerant);
  }

  /**
   * The value as it is stored in a column: an error if it is too long, or NULL where none may be.
   */
  public static RexNode assign(RexNode value, Column column, String table) {
    String place = "column '%s' of %s".formatted(column.name(), table);
    return Lengths.fit(implicit(value, column.type()), column.nullable(), place);
  }

  private static RexNode convert(RexNode value, DataType type, boolean tolerant) {
    if (Rex.isUntyped(value)) {
      UnboundParameter.infer(value, type);
      return Literals.nullOf(type);
    }
    DataType from = Rex.type(value);
    if (from.equals(type)) {
      return value;
    }
    if (!ConversionSql.isPossible(from.kind(), type.kind())) {
      throw new SluiceException(
          ErrorCode.TYPE_MISMATCH,
          "A value of type %s does not convert to %s.".formatted(from, type));
    }
    Optional<RexNode> folded = ConstantConversion.of(value, type);
    if (folded.isPresent()) {
      return folded.get();
    }
    boolean nullable = tolerant || value.getType().isNullable();
    RexNode converted = Rex.call(tolerant ? TRY_CONVERT : CONVERT, type, nullable, List.of(value));
    if (mayLeaveRange(from, type)) {
      ScalarOperator check = tolerant ? TemporalSql.IN_RANGE_OR_NULL : TemporalSql.IN_RANGE;
      return Rex.call(check, type, converted);
    }
    return converted;
  }

  private static boolean mayLeaveRange(DataType from, DataType to) {
    TypeKind kind = to.kind();
    if (from.kind().isText() || !(kind.isTimestamp() || kind == TypeKind.DATETIMEOFFSET)) {
      return false;
    }
    boolean narrower = kind == TypeKind.DATETIME || kind == TypeKind.SMALLDATETIME;
    return narrower || !TemporalSql.isLossless(from, to);
  }
}
