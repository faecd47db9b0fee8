package dev.sluice.session;

import dev.sluice.scan.RowReader;
import dev.sluice.type.DataType;
import java.util.List;

/** What one statement gave. */
public sealed interface Result {
  /** The rows that it changed; 0 for DDL. */
  record Count(long rows) implements Result {}

  /**
   * A stream of rows. The reader frees what it holds at the last row and on a failure. char and
   * nchar values come without their padding, which the protocol adds.
   */
  record Rows(List<ResultColumn> columns, RowReader reader) implements Result {
    List<DataType> types() {
      return columns.stream().map(column -> column.column().type()).toList();
    }
  }
}
