package dev.sluice.conformance.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.common.io.Resources;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A gateway under fuzz, and what has come of the statements sent to it. */
final class Target implements AutoCloseable {
  static final String SUCCESS = "00000";

  private static final int TIMEOUT_SECONDS = 60;
  private static final int MOST_ROWS = 1000;

  /** What may rightly never end, could reach outside the gateway, or could lock us out of it. */
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          "WHILE|WAITFOR|GOTO|MAXRECURSION|EXTERNAL|OPENROWSET|OPENQUERY|BULK|COPY|LOCATION"
              + "|DATA_SOURCE|://|LOGIN|(ALTER|DROP)\\s+DATABASE",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern UNCLEAN_STATE = Pattern.compile("XX000|08...|HYT00|null");

  private final TestGateway gateway = TestGateway.start();
  private final Multiset<String> outcomes = TreeMultiset.create();
  private final List<String> faults = new ArrayList<>();
  private int databases;

  Target() throws IOException {}

  /** Sends the statements in one session, in a new database that holds the schema. */
  void send(List<String> statements) throws IOException, SQLException {
    String database = "fuzz" + ++databases;
    gateway.execute("CREATE DATABASE " + database);
    try (Connection connection = gateway.connect(database)) {
      Sql.execute(connection, Resources.toString(Resources.getResource("fuzz/schema.sql"), UTF_8));
      for (String sql : statements) {
        if (!LEFT_OUT.matcher(sql).find()) {
          outcomes.add(outcome(connection, sql));
        }
      }
    }
  }

  /** By SQLSTATE. */
  Multiset<String> outcomes() {
    return outcomes;
  }

  /** Each statement that ended in neither a result nor a clean error. */
  List<String> faults() {
    return faults;
  }

  private String outcome(Connection connection, String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(TIMEOUT_SECONDS);
      statement.setMaxRows(MOST_ROWS);
      boolean hasRows = statement.execute(sql);
      while (hasRows || statement.getUpdateCount() >= 0) {
        if (hasRows) {
          Sql.rows(statement.getResultSet());
        }
        hasRows = statement.getMoreResults();
      }
      return SUCCESS;
    } catch (SQLException e) {
      String state = String.valueOf(e.getSQLState());
      if (UNCLEAN_STATE.matcher(state).matches()) {
        faults.add(sql + "\n  -> " + state + " " + e.getMessage());
      }
      if (state.equals("40000") && !sql.equals("ROLLBACK")) {
        // A doomed transaction would refuse all that follows.
        outcome(connection, "ROLLBACK");
      }
      return state;
    } catch (RuntimeException e) {
      throw new AssertionError("The driver failed on " + sql, e);
    }
  }

  @Override
  public void close() throws IOException {
    gateway.close();
  }
}
