package dev.sluice.sql.ast;

import java.util.List;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * {@code OPENROWSET(BULK paths, options) WITH (fields)}.
 *
 * @param fields empty if the columns are to be inferred
 */
public record OpenRowset(List<String> paths, List<Option> options, List<Field> fields) {
  /**
   * A column of the WITH clause.
   *
   * @param place the ordinal or the JSON path after it
   */
  public record Field(ColumnDefinition column, @Nullable Option place) {}

  /** The rowset as an item of FROM. */
  public static final class Node extends SqlBasicCall {
    private final OpenRowset rowset;

    public Node(OpenRowset rowset, SqlParserPos position) {
      super(TableOperators.OPENROWSET, List.of(), position);
      this.rowset = rowset;
    }

    public OpenRowset rowset() {
      return rowset;
    }
  }

  public OpenRowset {
    paths = List.copyOf(paths);
    options = List.copyOf(options);
    fields = List.copyOf(fields);
  }

  /** Leaves out the paths, which may carry a signature. */
  @Override
  public String toString() {
    return TableOperators.OPENROWSET.getName();
  }
}
