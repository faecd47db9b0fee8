package dev.sluice.sqltests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.GatewayProcess;
import dev.sluice.testing.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a real {@code serve} process leaves behind when it is killed, and when it is stopped. */
class CrashTest {
  private static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1");
  private static final int INSERTS_BEFORE_KILL = 20;

  @TempDir Path data;

  @Test
  void acknowledgedWorkSurvives() throws Exception {
    int acknowledged;
    try (GatewayProcess server = GatewayProcess.start(data, QUICK_START)) {
      Connection connection = server.connect();
      define(connection);
      acknowledged = insertUntilKilled(connection, server);
    }

    try (GatewayProcess server = GatewayProcess.start(data, QUICK_START)) {
      try (Connection connection = server.connect()) {
        // The insert that was in flight may have been committed too.
        assertThat(Sql.rows(connection, "SELECT n FROM shop.recent ORDER BY n"))
            .isIn(numbers(acknowledged), numbers(acknowledged + 1));
        assertThat(Sql.rows(connection, "SELECT name FROM sys.database_scoped_credentials"))
            .containsExactly("lake_key");
        assertThatThrownBy(() -> Sql.rows(connection, "SELECT * FROM #scratch"))
            .hasMessageContaining("Invalid object name");
      }
      server.stop();
      assertThat(server.log()).contains("Sluice has stopped.");
    }
  }

  private static void define(Connection connection) throws SQLException {
    Sql.execute(
        connection,
        "CREATE MASTER KEY",
        "CREATE DATABASE SCOPED CREDENTIAL lake_key WITH IDENTITY = 'account', SECRET = 'a2V5'",
        "CREATE SCHEMA shop",
        "CREATE TABLE shop.events (n int)",
        "SELECT 1 AS n INTO #scratch",
        "CREATE VIEW shop.recent AS SELECT n FROM shop.events");
  }

  private static int insertUntilKilled(Connection connection, GatewayProcess server)
      throws SQLException {
    int acknowledged = 0;
    try {
      while (true) {
        if (acknowledged == INSERTS_BEFORE_KILL) {
          CompletableFuture.runAsync(server::kill);
        }
        Sql.execute(connection, "INSERT INTO shop.events VALUES (" + acknowledged + ")");
        acknowledged++;
      }
    } catch (SQLException e) {
      if (acknowledged < INSERTS_BEFORE_KILL) {
        throw e;
      }
      server.kill();
      return acknowledged;
    }
  }

  private static List<String> numbers(int count) {
    return IntStream.range(0, count).mapToObj(String::valueOf).toList();
  }
}
