package dev.sluice.format.parquet;

import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.UUID;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** The T-SQL type of a Parquet column. A logical type overrides the older converted type. */
final class ParquetTypes {
  private static final DataType TEXT = DataType.varchar(DataType.MAX);
  private static final DataType BYTES = DataType.sized(TypeKind.VARBINARY, DataType.MAX);
  private static final DataType TIME = DataType.temporal(TypeKind.TIME, DataType.MAX_TIME_SCALE);
  private static final DataType UNSIGNED_LONG = DataType.decimal(20, 0);

  private ParquetTypes() {}

  static ParquetColumn columnOf(SchemaElement element) {
    String name = element.getName();
    if (element.getNum_children() > 0
        || !element.isSetType()
        || element.getRepetition_type() == FieldRepetitionType.REPEATED) {
      return new ParquetColumn(name, TEXT, Representation.NESTED, "list, map or struct");
    }
    LogicalType logical = element.getLogicalType();
    if (logical != null && logical.getSetField() != null) {
      String storage = logical.getSetField().name();
      return new ParquetColumn(name, logical(logical), representation(logical), storage);
    }
    ConvertedType converted = element.getConverted_type();
    return converted == null
        ? new ParquetColumn(name, physical(element), Representation.PLAIN, element.getType().name())
        : new ParquetColumn(name, converted(element), Representation.PLAIN, converted.name());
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

  private static Representation representation(LogicalType type) {
    if (type.isSetTIMESTAMP()) {
      return clock(
          type.getTIMESTAMP().isIsAdjustedToUTC(), type.getTIMESTAMP().getUnit().isSetNANOS());
    }
    if (type.isSetTIME()) {
      return clock(type.getTIME().isIsAdjustedToUTC(), type.getTIME().getUnit().isSetNANOS());
    }
    return Representation.PLAIN;
  }

  private static Representation clock(boolean utc, boolean nanoseconds) {
    if (nanoseconds) {
      return utc ? Representation.UTC_NANOSECONDS : Representation.NANOSECONDS;
    }
    return utc ? Representation.UTC_TIMESTAMP : Representation.PLAIN;
  }
}
