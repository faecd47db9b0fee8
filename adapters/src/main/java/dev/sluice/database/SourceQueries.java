package dev.sluice.database;

import dev.sluice.scan.Scan;
import dev.sluice.type.DataType;
import java.util.List;

/** Runs one statement's queries at one source. */
public interface SourceQueries {
  /**
   * The rows of a query.
   *
   * @param names by which errors refer to the columns
   * @param types one for each column of the query; a value that does not fit is an error
   * @param estimatedRows passed on to the engine
   */
  Scan scan(String sql, List<String> names, List<DataType> types, long estimatedRows);
}
