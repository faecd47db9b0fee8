package dev.sluice.format.delta;

import dev.sluice.format.parquet.StoredField;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import io.delta.kernel.Snapshot;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.internal.util.ColumnMapping.ColumnMappingMode;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A column of a Delta table's schema.
 *
 * @param type text, holding JSON, for a struct, an array or a map
 * @param holdsVariant whether it is or contains a variant, which cannot be read
 */
public record DeltaColumn(
    StoredField stored, DataType type, boolean partition, boolean nested, boolean holdsVariant) {
  private static final DataType TEXT = DataType.varchar(DataType.MAX);

  /** As the same columns of plain Parquet files are inferred. */
  private static final Map<String, DataType> PRIMITIVES =
      Map.ofEntries(
          Map.entry("boolean", DataType.BIT),
          Map.entry("byte", DataType.SMALLINT),
          Map.entry("short", DataType.SMALLINT),
          Map.entry("integer", DataType.INT),
          Map.entry("long", DataType.BIGINT),
          Map.entry("float", DataType.REAL),
          Map.entry("double", DataType.FLOAT),
          Map.entry("date", DataType.DATE),
          Map.entry("timestamp", DataType.DATETIME2),
          Map.entry("timestamp_ntz", DataType.DATETIME2),
          Map.entry("binary", DataType.sized(TypeKind.VARBINARY, DataType.MAX)));

  static List<DeltaColumn> of(Snapshot snapshot) {
    ColumnMappingMode mode = ColumnMapping.getColumnMappingMode(snapshot.getTableProperties());
    List<String> partitions = snapshot.getPartitionColumnNames();
    return snapshot.getSchema().fields().stream()
        .map(
            field ->
                new DeltaColumn(
                    stored(field, mode),
                    typeOf(field),
                    partitions.stream().anyMatch(field.getName()::equalsIgnoreCase),
                    field.getDataType().isNested(),
                    holdsVariant(field)))
        .toList();
  }

  public String name() {
    return stored.name();
  }

  private static DataType typeOf(StructField field) {
    return field.getDataType() instanceof DecimalType decimal
        ? DataType.decimal(decimal.getPrecision(), decimal.getScale())
        : PRIMITIVES.getOrDefault(field.getDataType().toString(), TEXT);
  }

  private static StoredField stored(StructField field, ColumnMappingMode mode) {
    return new StoredField(
        field.getName(),
        mode == ColumnMappingMode.NONE ? field.getName() : ColumnMapping.getPhysicalName(field),
        mode == ColumnMappingMode.ID ? ColumnMapping.getColumnId(field) : null,
        members(field).map(member -> stored(member, mode)).toList());
  }

  /** The fields of a struct, or of the structs in an array or map. */
  private static Stream<StructField> members(StructField field) {
    return field.getDataType() instanceof StructType struct
        ? struct.fields().stream()
        : parts(field).flatMap(DeltaColumn::members);
  }

  private static boolean holdsVariant(StructField field) {
    return field.getDataType() instanceof VariantType
        || parts(field).anyMatch(DeltaColumn::holdsVariant);
  }

  private static Stream<StructField> parts(StructField field) {
    if (field.getDataType() instanceof StructType struct) {
      return struct.fields().stream();
    }
    if (field.getDataType() instanceof MapType map) {
      return Stream.of(map.getKeyField(), map.getValueField());
    }
    return field.getDataType() instanceof ArrayType array
        ? Stream.of(array.getElementField())
        : Stream.empty();
  }
}
