package dev.sluice.conformance.acceleration;

import java.io.IOException;
import java.sql.SQLException;
import java.util.stream.Stream;

/**
 * A table, and the model's own record of its rows. Queries see each change whole or not at all.
 * Methods are given the table's name, since tables swap names.
 */
interface Table {
  /** Runs a script in the gateway. */
  interface Scripts {
    void run(String script) throws SQLException;
  }

  void create(String name) throws IOException, SQLException;

  /** The bad ones too. */
  Stream<Row> rows();

  default int rejectLimit() {
    return 0;
  }

  /** Adds good rows, and leaves the others as they are. */
  void grow(String name) throws IOException, SQLException;

  /** Makes some change to the rows or the definition. */
  void change(String name) throws IOException, SQLException;
}
