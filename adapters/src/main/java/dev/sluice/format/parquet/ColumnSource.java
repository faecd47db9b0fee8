package dev.sluice.format.parquet;

import dev.sluice.type.DataType;
import org.jspecify.annotations.Nullable;

/** Where a declared column's values come from, in a group of files. */
public sealed interface ColumnSource {
  /**
   * One of the file's own columns, which the reader converts to the declared type. A binary column
   * may be declared as text: it then holds UTF-8.
   *
   * @param name as the file spells it
   * @param position among the file's top-level columns, from 0
   * @param type as inferred from the file
   */
  record Stored(String name, int position, DataType type, Representation representation)
      implements ColumnSource {}

  /** A partition folder's value, of the declared type; or NULL for a column that the files lack. */
  record Constant(@Nullable Object value) implements ColumnSource {}
}
