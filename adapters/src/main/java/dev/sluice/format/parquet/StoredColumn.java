package dev.sluice.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.sluice.format.ColumnOrigin.Nested;
import dev.sluice.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a file holds a declared column, which the reader converts to the declared type. A binary
 * column may be declared as text: it then holds UTF-8.
 *
 * @param position among the file's top-level columns, from 0
 * @param fields the way from there through structs, by position
 * @param column what lies at its end
 * @param inJson the way on from there, through that value's JSON text
 * @param renaming the names that the JSON text must use, if they are not the file's
 */
public record StoredColumn(
    int position,
    List<Integer> fields,
    ParquetColumn column,
    @Nullable Nested inJson,
    @Nullable StoredField renaming) {
  public StoredColumn {
    fields = List.copyOf(fields);
  }

  /** As inferred from the file. */
  public DataType type() {
    return requireNonNull(column.type());
  }

  /** Whether the file's type for it allows only NULL, which fits any declared type. */
  public boolean isAlwaysNull() {
    return column.isAlwaysNull();
  }

  /** The same column in a slice, where it stands elsewhere. */
  public StoredColumn at(int newPosition) {
    return new StoredColumn(newPosition, fields, column, inJson, renaming);
  }
}
