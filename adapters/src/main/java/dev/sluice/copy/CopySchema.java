package dev.sluice.copy;

import dev.sluice.scan.Layout;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;

/** How a copy stores each type, so that a cast to the engine's type for it loses nothing. */
final class CopySchema {
  private static final int INT_DIGITS = 9;
  private static final int PAIR_BYTES = 2 * Long.BYTES;

  private CopySchema() {}

  static SchemaElement element(int column, DataType type) {
    SchemaElement element =
        new SchemaElement(name(column))
            .setType(storage(type))
            .setRepetition_type(FieldRepetitionType.OPTIONAL);
    if (Layout.of(type) == Layout.PAIR) {
      element.setType_length(PAIR_BYTES);
    }
    return switch (type.kind()) {
      case CHAR, VARCHAR, NCHAR, NVARCHAR -> element.setConverted_type(ConvertedType.UTF8);
      case UNIQUEIDENTIFIER -> element.setLogicalType(LogicalType.UUID(new UUIDType()));
      case TINYINT -> element.setConverted_type(ConvertedType.UINT_8);
      case SMALLINT -> element.setConverted_type(ConvertedType.INT_16);
      case SMALLMONEY, MONEY, DECIMAL -> decimal(element, type.precision(), type.scale());
      case DATETIMEOFFSET -> decimal(element, DataType.MAX_DIGITS, 0);
      case DATE -> element.setConverted_type(ConvertedType.DATE);
      case TIME -> element.setConverted_type(ConvertedType.TIME_MICROS);
      case SMALLDATETIME, DATETIME, DATETIME2 ->
          element.setConverted_type(ConvertedType.TIMESTAMP_MICROS);
      case BINARY, VARBINARY, BIT, INT, BIGINT, REAL, FLOAT -> element;
    };
  }

  static String name(int column) {
    return "f" + column;
  }

  static Type storage(DataType type) {
    return switch (Layout.of(type)) {
      case BYTES -> Type.BYTE_ARRAY;
      case PAIR -> Type.FIXED_LEN_BYTE_ARRAY;
      case DOUBLE -> type.kind() == TypeKind.REAL ? Type.FLOAT : Type.DOUBLE;
      case LONG ->
          switch (type.kind()) {
            case BIT, TINYINT, SMALLINT, INT, DATE -> Type.INT32;
            case DECIMAL -> type.precision() <= INT_DIGITS ? Type.INT32 : Type.INT64;
            default -> Type.INT64;
          };
    };
  }

  /** The bytes of a value, or of the length before text. */
  static int width(DataType type) {
    return switch (storage(type)) {
      case FIXED_LEN_BYTE_ARRAY -> PAIR_BYTES;
      case INT64, DOUBLE -> Long.BYTES;
      default -> Integer.BYTES;
    };
  }

  /** Numbers of up to eight bytes would shrink too little to pay for the time. */
  static CompressionCodec codec(DataType type) {
    return switch (Layout.of(type)) {
      case BYTES, PAIR -> CompressionCodec.SNAPPY;
      case LONG, DOUBLE -> CompressionCodec.UNCOMPRESSED;
    };
  }

  private static SchemaElement decimal(SchemaElement element, int precision, int scale) {
    return element.setConverted_type(ConvertedType.DECIMAL).setPrecision(precision).setScale(scale);
  }
}
