package dev.sluice.export;

import static java.util.Objects.requireNonNull;
import static org.apache.parquet.schema.LogicalTypeAnnotation.dateType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.decimalType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.intType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.stringType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timeType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.timestampType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.uuidType;

import dev.sluice.scan.ColumnVector;
import dev.sluice.scan.Layout;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** How one column is stored in Parquet. */
record ParquetField(PrimitiveType type, Values values) {
  private static final int INT_DIGITS = 9;
  private static final int PAIR_BYTES = 2 * Long.BYTES;

  /** Hands Parquet a value that is not NULL. */
  interface Values {
    void add(RecordConsumer target, ColumnVector vector, int row);
  }

  static ParquetField of(Column column) {
    DataType type = column.type();
    PrimitiveTypeName storage = storage(type);
    return new ParquetField(
        Types.primitive(storage, column.nullable() ? Repetition.OPTIONAL : Repetition.REQUIRED)
            .length(storage == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY ? PAIR_BYTES : 0)
            .as(meaning(type))
            .named(column.name()),
        type.kind() == TypeKind.DATETIMEOFFSET ? asText(type) : values(storage));
  }

  private static PrimitiveTypeName storage(DataType type) {
    return switch (type.kind()) {
      case BINARY, VARBINARY, CHAR, VARCHAR, NCHAR, NVARCHAR, DATETIMEOFFSET ->
          PrimitiveTypeName.BINARY;
      case UNIQUEIDENTIFIER -> PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
      case BIT -> PrimitiveTypeName.BOOLEAN;
      case TINYINT, SMALLINT, INT, DATE -> PrimitiveTypeName.INT32;
      case BIGINT, TIME, SMALLDATETIME, DATETIME, DATETIME2 -> PrimitiveTypeName.INT64;
      case REAL -> PrimitiveTypeName.FLOAT;
      case FLOAT -> PrimitiveTypeName.DOUBLE;
      case SMALLMONEY, MONEY, DECIMAL ->
          Layout.of(type) == Layout.PAIR
              ? PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
              : type.precision() <= INT_DIGITS ? PrimitiveTypeName.INT32 : PrimitiveTypeName.INT64;
    };
  }

  private static @Nullable LogicalTypeAnnotation meaning(DataType type) {
    return switch (type.kind()) {
      case CHAR, VARCHAR, NCHAR, NVARCHAR, DATETIMEOFFSET -> stringType();
      case UNIQUEIDENTIFIER -> uuidType();
      case TINYINT -> intType(Byte.SIZE, false);
      case SMALLINT -> intType(Short.SIZE, true);
      case SMALLMONEY, MONEY, DECIMAL -> decimalType(type.scale(), type.precision());
      case DATE -> dateType();
      case TIME -> timeType(false, TimeUnit.MICROS);
      case SMALLDATETIME, DATETIME, DATETIME2 -> timestampType(false, TimeUnit.MICROS);
      case BINARY, VARBINARY, BIT, INT, BIGINT, REAL, FLOAT -> null;
    };
  }

  private static Values values(PrimitiveTypeName storage) {
    return switch (storage) {
      case BOOLEAN -> (target, vector, row) -> target.addBoolean(vector.getLong(row) != 0);
      case INT32 -> (target, vector, row) -> target.addInteger((int) vector.getLong(row));
      case INT64 -> (target, vector, row) -> target.addLong(vector.getLong(row));
      case FLOAT -> (target, vector, row) -> target.addFloat((float) vector.getDouble(row));
      case DOUBLE -> (target, vector, row) -> target.addDouble(vector.getDouble(row));
      case FIXED_LEN_BYTE_ARRAY -> ParquetField::addPair;
      default ->
          (target, vector, row) ->
              target.addBinary(
                  Binary.fromReusedByteArray(
                      vector.bytes(), vector.offset(row), vector.length(row)));
    };
  }

  private static void addPair(RecordConsumer target, ColumnVector vector, int row) {
    ByteBuffer bigEndian =
        ByteBuffer.allocate(PAIR_BYTES).putLong(vector.getHigh(row)).putLong(vector.getLong(row));
    target.addBinary(Binary.fromConstantByteArray(bigEndian.array()));
  }

  /** No Parquet type keeps an offset. */
  private static Values asText(DataType type) {
    Function<Object, String> text = ValueText.of(type);
    return (target, vector, row) ->
        target.addBinary(Binary.fromString(text.apply(requireNonNull(vector.get(row)))));
  }
}
