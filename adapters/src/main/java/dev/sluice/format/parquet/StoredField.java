package dev.sluice.format.parquet;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How files name a column, or a field within one, where that is not as users name it.
 *
 * @param id if not null, the Parquet field id, which is then used instead of the physical name
 * @param fields of a struct, or of the structs in a list or map
 */
public record StoredField(
    String name, String physicalName, @Nullable Integer id, List<StoredField> fields) {
  public StoredField {
    fields = List.copyOf(fields);
  }

  boolean describes(ParquetColumn column) {
    return id == null
        ? physicalName.equals(column.name())
        : column.element().isSetField_id() && column.element().getField_id() == id;
  }

  /** Whether the column's JSON text needs other names than the file has. */
  boolean renamesWithin(ParquetColumn column) {
    return column.isNested()
        && tree()
            .skip(1)
            .anyMatch(field -> field.id != null || !field.name.equals(field.physicalName));
  }

  private Stream<StoredField> tree() {
    return Stream.concat(Stream.of(this), fields.stream().flatMap(StoredField::tree));
  }
}
