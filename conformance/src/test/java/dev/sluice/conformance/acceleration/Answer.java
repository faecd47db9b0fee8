package dev.sluice.conformance.acceleration;

import dev.sluice.testing.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** A query's rows, in sorted order, or one of the two errors that the model can cause. */
record Answer(List<String> lines) {
  static final Answer TOO_MANY_REJECTS = new Answer(List.of("error: too many rejected rows"));
  static final Answer FILE_CHANGED = new Answer(List.of("error: a file changed"));

  static Answer of(Stream<String> rows) {
    return new Answer(rows.sorted().toList());
  }

  static Answer of(Connection session, String query) throws SQLException {
    try {
      return of(Sql.rows(session, query).stream());
    } catch (SQLException e) {
      return of(e);
    }
  }

  /** Throws any other error again. */
  static Answer of(SQLException failure) throws SQLException {
    if (failure.getErrorCode() == 60035) {
      return TOO_MANY_REJECTS;
    }
    if (failure.getErrorCode() == 60033) {
      return FILE_CHANGED;
    }
    throw failure;
  }
}
