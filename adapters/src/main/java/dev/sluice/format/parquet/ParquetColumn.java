package dev.sluice.format.parquet;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A top-level column of a Parquet file.
 *
 * @param type null if no T-SQL type can hold it
 * @param storage the Parquet type, for messages
 */
public record ParquetColumn(
    String name, @Nullable DataType type, Representation representation, String storage) {
  /** The storage of a column that has only NULLs, and so fits any type. */
  static final String ALWAYS_NULL = "UNKNOWN";

  DataType requireType(String file) {
    if (type == null) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "Column %s of %s has the Parquet type %s, which is not supported. Declare the table without it."
              .formatted(name, file, storage));
    }
    return type;
  }

  boolean isAlwaysNull() {
    return storage.equals(ALWAYS_NULL);
  }
}
