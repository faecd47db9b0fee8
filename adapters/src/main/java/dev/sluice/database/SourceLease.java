package dev.sluice.database;

import dev.sluice.scan.Scan;
import dev.sluice.type.DataType;
import java.util.List;

/** One statement's use of one source. Its scans never wait for the pool. */
public interface SourceLease {
  Product product();

  /** Looks up an external table's LOCATION. */
  RemoteTable describe(String location);

  /**
   * The rows of a query, which runs once for each pass.
   *
   * @param names by which errors refer to the columns
   * @param types one for each column of the query; a value that does not fit is an error
   * @param estimatedRows passed on to the engine
   */
  Scan scan(String sql, List<String> names, List<DataType> types, long estimatedRows);
}
