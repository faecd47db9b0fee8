package dev.sluice.sql.ast;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * COPY INTO.
 *
 * @param fields empty when not given
 */
public record CopyInto(
    ObjectName table,
    List<Field> fields,
    List<String> urls,
    List<Option> options,
    List<Option> hints)
    implements Statement {

  /**
   * An entry of the column list.
   *
   * @param fallback a constant that stands in for NULL
   * @param number the field's place in the file, from 1; if null, its place in the list
   */
  public record Field(Identifier column, @Nullable SqlNode fallback, @Nullable Integer number) {}

  /** Leaves out the URLs, which may hold a signature. */
  @Override
  public String toString() {
    return "COPY INTO " + table;
  }
}
