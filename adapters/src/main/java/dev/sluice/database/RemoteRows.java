package dev.sluice.database;

import dev.sluice.scan.ColumnVector;
import java.sql.SQLException;

/** The result of a query, as it arrives from the source. */
interface RemoteRows extends AutoCloseable {
  boolean next() throws SQLException;

  /**
   * Reads a column of the current row, counted from 0.
   *
   * @throws SluiceException if the vector's type cannot hold the value as it is
   */
  void read(int column, ColumnVector vector, int row) throws SQLException;

  /** Leaves the connection ready for another query, without fetching the rows that remain. */
  @Override
  void close() throws SQLException;
}
