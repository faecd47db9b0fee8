package dev.sluice.sqltests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What happens to a statement after it has started: a late error, a cancel, a timeout. */
class LongQueryTest {
  private static final String ENDLESS =
      "SELECT SUM(a.n % 7 + b.n % 5 + c.n % 3) FROM numbers a, numbers b, numbers c WHERE a.n + b.n + c.n > 5";

  private static TestGateway gateway;

  @BeforeAll
  static void start() throws Exception {
    gateway = TestGateway.start();
    gateway.execute(
        "CREATE TABLE digits (d int); INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
        """
        CREATE TABLE numbers AS
        SELECT a.d + 10 * b.d + 100 * c.d + 1000 * d.d + 10000 * e.d + 100000 * f.d + 1000000 * g.d AS n
        FROM digits a, digits b, digits c, digits d, digits e, digits f, digits g WHERE g.d < 6 ORDER BY n
        """);
  }

  @AfterAll
  static void stop() throws Exception {
    gateway.close();
  }

  @Test
  void anErrorAfterFiveMillionRowsReachesTheClient() throws SQLException {
    AtomicInteger delivered = new AtomicInteger();
    try (Connection connection = gateway.connect();
        Statement statement = connection.createStatement();
        ResultSet result =
            statement.executeQuery(
                "SELECT n, 1 / (n - 5990000) FROM numbers OPTION (LABEL = 'late')")) {
      assertThatThrownBy(
              () -> {
                while (result.next()) {
                  delivered.incrementAndGet();
                }
              })
          .hasFieldOrPropertyWithValue("SQLState", "22012");
    }
    assertThat(delivered.get()).isGreaterThan(5_000_000);
    assertThat(status("late")).containsExactly("Failed");
  }

  @Test
  void cancelStopsTheEngineBeforeTheFirstRow() throws Exception {
    try (Connection connection = gateway.connect();
        Statement statement = connection.createStatement()) {
      FutureTask<Boolean> running =
          new FutureTask<>(() -> statement.execute(ENDLESS + " OPTION (LABEL = 'endless')"));
      new Thread(running).start();
      while (!running.isDone() && !status("endless").contains("Running")) {
        Thread.onSpinWait();
      }
      statement.cancel();

      assertThatThrownBy(running::get).cause().hasFieldOrPropertyWithValue("SQLState", "HY008");
      assertThat(Sql.rows(statement.executeQuery("SELECT 1"))).containsExactly("1");
      assertThat(status("endless")).containsExactly("Cancelled");
    }
  }

  @Test
  void cancelStopsAResultThatIsFlowing() throws SQLException {
    try (Connection connection = gateway.connect();
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT a.n FROM numbers a, numbers b")) {
      assertThat(result.next()).isTrue();
      statement.cancel();

      assertThatThrownBy(
              () -> {
                while (result.next()) {
                  result.getInt(1);
                }
              })
          .hasFieldOrPropertyWithValue("SQLState", "HY008");
    }
  }

  @Test
  void aTimeoutUndoesAnInsert() throws SQLException {
    try (Connection connection = gateway.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE sums (total bigint)");
      statement.setQueryTimeout(1);

      assertThatThrownBy(() -> statement.execute("INSERT INTO sums SELECT 1 UNION ALL " + ENDLESS))
          .isInstanceOf(SQLTimeoutException.class);
      assertThat(gateway.rows("SELECT COUNT(*) FROM sums")).containsExactly("0");
    }
  }

  @Test
  void maxRowsEndsAnEndlessResult() throws SQLException {
    try (Connection connection = gateway.connect();
        Statement statement = connection.createStatement()) {
      statement.setMaxRows(3);

      assertThat(Sql.rows(statement.executeQuery("SELECT 7 FROM numbers a, digits b, numbers c")))
          .containsExactly("7", "7", "7");
      assertThat(Sql.rows(statement.executeQuery("SELECT d FROM digits ORDER BY -d")))
          .containsExactly("9", "8", "7");
    }
  }

  private static List<String> status(String label) throws SQLException {
    return gateway.rows(
        "SELECT status FROM sys.dm_pdw_exec_requests WHERE label = '" + label + "'");
  }
}
