package dev.sluice.database;

import dev.sluice.scan.ColumnVector;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;

/** A JDBC result, with a getter chosen once for each column. */
final class JdbcRows implements RemoteRows {
  private static final int FETCH_SIZE = 256;

  /** Reads one value into a vector. The column counts from 1. */
  interface Getter {
    void read(ResultSet result, int column, ColumnVector vector, int row) throws SQLException;
  }

  /** What is particular to a driver. */
  interface Habits {
    Getter getter(ResultSetMetaData columns, int column) throws SQLException;

    /** Called before a result with unread rows is closed. */
    default void abandon(ResultSet result) throws SQLException {}
  }

  static final Getter INTEGER =
      (result, column, vector, row) -> {
        long value = result.getLong(column);
        if (value == 0 && result.wasNull()) {
          vector.setNull(row);
        } else {
          ExactValues.setLong(vector, row, value);
        }
      };
  static final Getter DOUBLE =
      (result, column, vector, row) -> {
        double value = result.getDouble(column);
        if (result.wasNull()) {
          vector.setNull(row);
        } else {
          ExactValues.setDouble(vector, row, value);
        }
      };
  static final Getter TEXT =
      (result, column, vector, row) -> ExactValues.set(vector, row, result.getString(column));
  static final Getter BYTES =
      (result, column, vector, row) -> ExactValues.set(vector, row, result.getBytes(column));

  private final Statement statement;
  private final ResultSet result;
  private final Habits habits;
  private final Getter[] getters;
  private boolean complete;

  private JdbcRows(Statement statement, ResultSet result, Habits habits) throws SQLException {
    this.statement = statement;
    this.result = result;
    this.habits = habits;
    ResultSetMetaData columns = result.getMetaData();
    getters = new Getter[columns.getColumnCount()];
    for (int i = 0; i < getters.length; i++) {
      getters[i] = habits.getter(columns, i + 1);
    }
  }

  /** Takes over the statement. */
  static JdbcRows query(Statement statement, String sql, Habits habits) throws SQLException {
    try {
      statement.setFetchSize(FETCH_SIZE);
      return new JdbcRows(statement, statement.executeQuery(sql), habits);
    } catch (SQLException e) {
      statement.close();
      throw e;
    }
  }

  @Override
  public boolean next() throws SQLException {
    complete = !result.next();
    return !complete;
  }

  @Override
  public void read(int column, ColumnVector vector, int row) throws SQLException {
    getters[column].read(result, column + 1, vector, row);
  }

  @Override
  public void close() throws SQLException {
    try (statement) {
      if (!complete) {
        habits.abandon(result);
      }
    }
  }
}
