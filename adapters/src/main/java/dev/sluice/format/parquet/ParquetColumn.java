package dev.sluice.format.parquet;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.DataType;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * A column of a Parquet file, or a field within one.
 *
 * @param type null if no T-SQL type can hold it
 * @param storage the Parquet type, for messages
 * @param firstLeaf where its chunks begin among those of a row group
 */
public record ParquetColumn(
    SchemaElement element,
    @Nullable DataType type,
    String storage,
    int firstLeaf,
    List<ParquetColumn> fields) {
  /** The storage of a column that has only NULLs, and so fits any type. */
  static final String ALWAYS_NULL = "UNKNOWN";

  public String name() {
    return element.getName();
  }

  /** Whether it is a list, map or struct, which is read as JSON text. */
  public boolean isNested() {
    return ParquetTypes.isNested(element);
  }

  /** The digits of a second that a time or timestamp counts. */
  public int fractionDigits() {
    return ParquetTypes.fractionDigits(element);
  }

  public boolean isUnsigned() {
    return ParquetTypes.isUnsigned(element);
  }

  public boolean isInt96() {
    return element.getType() == Type.INT96;
  }

  boolean isStruct() {
    return !fields.isEmpty()
        && !isRepeated()
        && !element.isSetLogicalType()
        && !element.isSetConverted_type();
  }

  boolean isList() {
    return element.getConverted_type() == ConvertedType.LIST
        || (element.isSetLogicalType() && element.getLogicalType().isSetLIST());
  }

  boolean isMap() {
    return !isRepeated()
        && (element.getConverted_type() == ConvertedType.MAP
            || element.getConverted_type() == ConvertedType.MAP_KEY_VALUE
            || (element.isSetLogicalType() && element.getLogicalType().isSetMAP()));
  }

  boolean isRepeated() {
    return element.getRepetition_type() == FieldRepetitionType.REPEATED;
  }

  /** Itself and all that it holds, in the order of the file's schema. */
  Stream<ParquetColumn> tree() {
    return Stream.concat(Stream.of(this), fields.stream().flatMap(ParquetColumn::tree));
  }

  /** Those of its tree that have chunks. */
  Stream<ParquetColumn> leafFields() {
    return tree().filter(field -> field.fields.isEmpty() && field.element.isSetType());
  }

  /** Its chunks' places among those of a row group. */
  IntStream leaves() {
    return leafFields().mapToInt(ParquetColumn::firstLeaf);
  }

  DataType requireType(String file) {
    if (type == null) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "Column %s of %s has the Parquet type %s, which is not supported. Declare the table without it."
              .formatted(name(), file, storage));
    }
    return type;
  }

  boolean isAlwaysNull() {
    return storage.equals(ALWAYS_NULL);
  }
}
