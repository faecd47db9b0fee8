package dev.sluice.format.parquet;

import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The T-SQL type of a Parquet column. A logical type overrides the older converted type. */
final class ParquetTypes {
  private static final DataType TEXT = DataType.varchar(DataType.MAX);
  private static final DataType BYTES = DataType.sized(TypeKind.VARBINARY, DataType.MAX);
  private static final DataType TIME = DataType.temporal(TypeKind.TIME, DataType.MAX_TIME_SCALE);
  private static final DataType UNSIGNED_LONG = DataType.decimal(20, 0);

  private ParquetTypes() {}

  static ParquetColumn columnOf(SchemaElement element, int firstLeaf, List<ParquetColumn> fields) {
    DataType type;
    LogicalType logical = element.getLogicalType();
    String storage;
    if (isNested(element)) {
      type = TEXT;
      storage = "list, map or struct";
    } else if (logical != null && logical.getSetField() != null) {
      type = logical(logical);
      storage = logical.getSetField().name();
    } else if (element.isSetConverted_type()) {
      type = converted(element);
      storage = element.getConverted_type().name();
    } else {
      type = physical(element);
      storage = element.getType().name();
    }
    return new ParquetColumn(element, type, storage, firstLeaf, fields);
  }

  private static @Nullable DataType logical(LogicalType type) {
    return switch (type.getSetField()) {
      case STRING, ENUM, JSON -> TEXT;
      case DECIMAL -> decimal(type.getDECIMAL().getPrecision(), type.getDECIMAL().getScale());
      case DATE -> DataType.DATE;
      case TIME -> TIME;
      case TIMESTAMP -> DataType.DATETIME2;
      case INTEGER -> integer(type.getINTEGER().getBitWidth(), type.getINTEGER().isIsSigned());
      case UUID -> DataType.UNIQUEIDENTIFIER;
      case FLOAT16 -> DataType.REAL;
      case UNKNOWN -> DataType.INT;
      default -> null;
    };
  }

  private static @Nullable DataType converted(SchemaElement element) {
    return switch (element.getConverted_type()) {
      case UTF8, ENUM, JSON -> TEXT;
      case DECIMAL -> decimal(element.getPrecision(), element.getScale());
      case DATE -> DataType.DATE;
      case TIME_MILLIS, TIME_MICROS -> TIME;
      case TIMESTAMP_MILLIS, TIMESTAMP_MICROS -> DataType.DATETIME2;
      case UINT_8 -> DataType.TINYINT;
      case INT_8, INT_16 -> DataType.SMALLINT;
      case UINT_16, INT_32 -> DataType.INT;
      case UINT_32, INT_64 -> DataType.BIGINT;
      case UINT_64 -> UNSIGNED_LONG;
      default -> null;
    };
  }

  private static DataType physical(SchemaElement element) {
    return switch (element.getType()) {
      case BOOLEAN -> DataType.BIT;
      case INT32 -> DataType.INT;
      case INT64 -> DataType.BIGINT;
      case INT96 -> DataType.DATETIME2;
      case FLOAT -> DataType.REAL;
      case DOUBLE -> DataType.FLOAT;
      case BYTE_ARRAY -> BYTES;
      case FIXED_LEN_BYTE_ARRAY ->
          element.getType_length() <= DataType.longestLength(TypeKind.BINARY)
              ? DataType.sized(TypeKind.BINARY, element.getType_length())
              : BYTES;
    };
  }

  private static DataType integer(int bits, boolean signed) {
    return switch (bits) {
      case Byte.SIZE -> signed ? DataType.SMALLINT : DataType.TINYINT;
      case Short.SIZE -> signed ? DataType.SMALLINT : DataType.INT;
      case Integer.SIZE -> signed ? DataType.INT : DataType.BIGINT;
      default -> signed ? DataType.BIGINT : UNSIGNED_LONG;
    };
  }

  private static @Nullable DataType decimal(int precision, int scale) {
    boolean fits =
        precision >= 1 && precision <= DataType.MAX_DIGITS && scale >= 0 && scale <= precision;
    return fits ? DataType.decimal(precision, scale) : null;
  }

  /** The type of each value of a field that is no group, repeated or not. */
  static DataType ofValues(SchemaElement element) {
    SchemaElement single = element.deepCopy().setRepetition_type(FieldRepetitionType.OPTIONAL);
    return Objects.requireNonNullElse(columnOf(single, 0, List.of()).type(), BYTES);
  }

  static boolean isNested(SchemaElement element) {
    return element.getNum_children() > 0
        || !element.isSetType()
        || element.getRepetition_type() == FieldRepetitionType.REPEATED;
  }

  /** The digits of a second that a stored time or timestamp counts. */
  static int fractionDigits(SchemaElement element) {
    LogicalType type = element.getLogicalType();
    if (type == null || !(type.isSetTIMESTAMP() || type.isSetTIME())) {
      ConvertedType converted = element.getConverted_type();
      return converted == ConvertedType.TIME_MILLIS || converted == ConvertedType.TIMESTAMP_MILLIS
          ? 3
          : 6;
    }
    TimeUnit unit = type.isSetTIME() ? type.getTIME().getUnit() : type.getTIMESTAMP().getUnit();
    return unit.isSetMILLIS() ? 3 : unit.isSetMICROS() ? 6 : 9;
  }

  static boolean isUnsigned(SchemaElement element) {
    LogicalType type = element.getLogicalType();
    return (type != null && type.isSetINTEGER())
        ? !type.getINTEGER().isIsSigned()
        : element.isSetConverted_type() && element.getConverted_type().name().startsWith("UINT");
  }
}
