package dev.sluice.sqltests.acceleration;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Two sessions on one database: one as users get it, and one with all acceleration off. */
final class Twins implements AutoCloseable {
  /** How the accelerated session's latest request was answered. */
  record Outcome(String view, int resultCache, boolean planCache, long rejectedRows) {}

  private static final AtomicInteger DATABASES = new AtomicInteger();

  final Connection fast;
  final Connection plain;
  final String database = "twins" + DATABASES.incrementAndGet();

  Twins(TestGateway gateway, String collation) throws SQLException {
    gateway.execute("CREATE DATABASE " + database + " " + collation);
    fast = gateway.connect(database);
    plain = gateway.connect(database);
    Sql.execute(plain, "SET ACCELERATION OFF");
  }

  Twins(TestGateway gateway) throws SQLException {
    this(gateway, "");
  }

  void execute(String... scripts) throws SQLException {
    Sql.execute(fast, scripts);
  }

  /** Fails unless both sessions give the same rows, in the same order under ORDER BY. */
  Outcome agree(String query) throws SQLException {
    List<String> expected = Sql.rows(plain, query);
    List<String> actual = Sql.rows(fast, query);
    if (query.matches("(?s).*ORDER BY[^)]*")) {
      assertThat(actual).as(query).isEqualTo(expected);
    } else {
      assertThat(actual).as(query).containsExactlyInAnyOrderElementsOf(expected);
    }
    return latest();
  }

  Outcome latest() throws SQLException {
    return latest(fast);
  }

  static Outcome latest(Connection session) throws SQLException {
    try (Statement statement = session.createStatement();
        ResultSet row =
            statement.executeQuery(
                """
                SELECT TOP 1 materialized_view, result_cache_hit, plan_cache_hit, rejected_rows
                FROM sys.dm_pdw_exec_requests
                WHERE session_id = CONCAT('SID', @@SPID) AND command NOT LIKE '%dm_pdw_exec%'
                ORDER BY CAST(SUBSTRING(request_id, 4, 20) AS int) DESC
                """)) {
      row.next();
      return new Outcome(row.getString(1), row.getInt(2), row.getBoolean(3), row.getLong(4));
    }
  }

  /** Columns of the view's row in sys.materialized_views, once no refresh is running. */
  String status(String view, String columns) throws SQLException {
    String query =
        "SELECT %s FROM sys.materialized_views WHERE name = '%s' AND is_refreshing = 0"
            .formatted(columns, view);
    for (int attempt = 0; attempt < 3000; attempt++) {
      if (!Sql.rows(plain, query).isEmpty()) {
        // That statement's snapshot may be older than the end of the refresh.
        return Sql.rows(plain, query).get(0);
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
    }
    throw new AssertionError(view + " does not exist, or never stopped refreshing");
  }

  @Override
  public void close() throws SQLException {
    fast.close();
    plain.close();
  }
}
