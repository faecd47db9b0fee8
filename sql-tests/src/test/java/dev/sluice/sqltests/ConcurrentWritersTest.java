package dev.sluice.sqltests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two writers of one table take turns or conflict. Neither overwrites the other unseen. */
class ConcurrentWritersTest {
  private static TestGateway gateway;
  private Connection first;
  private Connection second;

  @BeforeAll
  static void start() throws IOException {
    gateway = TestGateway.start();
  }

  @AfterAll
  static void stop() throws IOException {
    gateway.close();
  }

  @BeforeEach
  void connect() throws SQLException {
    first = gateway.connect();
    second = gateway.connect();
    Sql.execute(
        first,
        "DROP TABLE IF EXISTS t, heap",
        "CREATE TABLE t (id int PRIMARY KEY, n int)",
        "INSERT t VALUES (1, 0)",
        "CREATE TABLE heap (n int)");
  }

  @AfterEach
  void disconnect() throws SQLException {
    first.close();
    second.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UPDATE t SET n = 5            | UPDATE t SET n = NULL           | 1,5
          UPDATE t SET n = 5            | DELETE t WHERE n = 0            | 1,5
          UPDATE t SET id = 2           | UPDATE t SET n = 7 WHERE id = 1 | 2,0
          DELETE t                      | UPDATE t SET n = 7              | none
          INSERT t VALUES (2, 1)        | INSERT t VALUES (2, 2)          | 1,0 2,1
          INSERT heap VALUES (1), (1)   | CREATE UNIQUE INDEX u ON heap (n) | 1,0
          INSERT heap VALUES (1)        | ALTER TABLE heap ADD b int      | 1,0
          CREATE UNIQUE INDEX u ON heap (n) | INSERT heap VALUES (1), (1) | 1,0
          """)
  void transactionCannotWriteOverWhatItHasNotSeen(String committed, String late, String rows)
      throws SQLException {
    Sql.execute(first, "BEGIN TRAN");
    Sql.rows(first, "SELECT * FROM t");
    Sql.execute(second, committed);

    assertConflict(first, late);
    assertThatThrownBy(() -> Sql.execute(first, "SELECT * FROM t"))
        .hasMessageContaining("Roll back");
    Sql.execute(first, "ROLLBACK");
    List<String> left = Sql.rows(first, "SELECT CONCAT(id, ',', n) FROM t ORDER BY id");
    assertThat(left.isEmpty() ? "none" : String.join(" ", left)).isEqualTo(rows);
  }

  @Test
  void transactionThatHasReadDoesNotWaitForAnOpenWriter() throws SQLException {
    Sql.execute(first, "BEGIN TRAN", "INSERT t VALUES (2, 1)");
    Sql.execute(second, "BEGIN TRAN", "INSERT heap VALUES (1)");
    assertConflict(second, "INSERT t VALUES (2, 2)");
  }

  @Test
  void appendersDoNotMeet() throws SQLException {
    Sql.execute(first, "BEGIN TRAN", "INSERT heap VALUES (1)", "DELETE heap WHERE n = 2");
    Sql.execute(second, "INSERT heap VALUES (2)");
    Sql.execute(first, "COMMIT");
    assertThat(Sql.rows(first, "SELECT n FROM heap")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void waitingStatementHeedsItsTimeoutAndAClosedSessionFreesItsTables() throws SQLException {
    Sql.execute(first, "BEGIN TRAN", "UPDATE t SET n = 1");
    try (Statement statement = second.createStatement()) {
      statement.setQueryTimeout(1);
      assertThatThrownBy(() -> statement.execute("UPDATE t SET n += 10"))
          .hasMessageContaining("timeout");
    }
    first.close();
    Sql.execute(second, "UPDATE t SET n += 10");
    assertThat(Sql.rows(second, "SELECT n FROM t")).containsExactly("10");
  }

  @Test
  void statementsTakeTurnsAndLoseNothing() throws Exception {
    String addKey =
        "MERGE t USING (SELECT 2 AS id) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (2, NULL);";
    List<Callable<Object>> writers =
        List.of(
            repeatedly("UPDATE t SET n += 1"),
            repeatedly("BEGIN TRAN UPDATE t SET n += 1 INSERT heap (n) VALUES (0) COMMIT"),
            repeatedly(addKey),
            repeatedly(addKey));
    runTogether(writers);
    assertThat(Sql.rows(first, "SELECT * FROM t ORDER BY id")).containsExactly("1|20", "2|NULL");
  }

  @Test
  void insertsSurviveAlterationsBesideThem() throws Exception {
    runTogether(
        List.of(
            repeatedly("INSERT heap (n) VALUES (1)"),
            repeatedly("ALTER TABLE heap ADD b int ALTER TABLE heap DROP COLUMN b")));
    assertThat(Sql.rows(first, "SELECT COUNT(*) FROM heap")).containsExactly("10");
  }

  private static Callable<Object> repeatedly(String script) {
    return () -> {
      gateway.execute(Collections.nCopies(10, script).toArray(String[]::new));
      return script;
    };
  }

  private static void runTogether(List<Callable<Object>> writers) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Object> writer : threads.invokeAll(writers)) {
        writer.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  private static void assertConflict(Connection connection, String sql) {
    assertThatThrownBy(() -> Sql.execute(connection, sql))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("40001"));
  }
}
