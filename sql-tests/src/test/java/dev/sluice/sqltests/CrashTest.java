package dev.sluice.sqltests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.GatewayProcess;
import dev.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a real {@code serve} process leaves behind when it is killed, and when it is stopped. */
class CrashTest {
  private static final String KEY_BYTES = "an-account-key-that-must-not-leak";
  private static final String ACCOUNT_KEY =
      Base64.getEncoder().encodeToString(KEY_BYTES.getBytes(UTF_8));
  private static final String MASTER_PASSWORD = "Master-key-5d21";
  private static final List<String> SECRETS =
      List.of(KEY_BYTES, ACCOUNT_KEY, MASTER_PASSWORD, GatewayProcess.PASSWORD);
  private static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1");
  private static final int INSERTS_BEFORE_KILL = 20;

  @TempDir Path data;

  @Test
  void acknowledgedWorkSurvivesAndNoSecretIsWritten() throws Exception {
    int acknowledged;
    try (GatewayProcess server = GatewayProcess.start(data, QUICK_START)) {
      Connection connection = server.connect();
      define(connection);
      acknowledged = insertUntilKilled(connection, server);
      assertNoSecret(server);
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
      assertNoSecret(server);
    }
  }

  private static void define(Connection connection) throws SQLException {
    String credential =
        "CREATE DATABASE SCOPED CREDENTIAL lake_key WITH IDENTITY = 'account', SECRET = "
            + Sql.literal(ACCOUNT_KEY);
    Sql.execute(
        connection,
        "CREATE MASTER KEY ENCRYPTION BY PASSWORD = " + Sql.literal(MASTER_PASSWORD),
        credential,
        "CREATE SCHEMA shop",
        "CREATE TABLE shop.events (n int)",
        "SELECT 1 AS n INTO #scratch",
        "CREATE VIEW shop.recent AS SELECT n FROM shop.events");
    // A failure is the likeliest thing to be logged.
    assertThatThrownBy(() -> Sql.execute(connection, credential))
        .isInstanceOf(SQLException.class)
        .hasMessageNotContaining(ACCOUNT_KEY);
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

  private void assertNoSecret(GatewayProcess server) throws IOException {
    assertThat(server.log()).doesNotContain(SECRETS);
    try (Stream<Path> walk = Files.walk(data)) {
      List<Path> files = walk.filter(Files::isRegularFile).toList();
      assertThat(files).isNotEmpty();
      for (Path file : files) {
        String bytes = Files.readString(file, ISO_8859_1);
        assertThat(SECRETS).as("secrets in %s", file).noneMatch(bytes::contains);
      }
    }
  }
}
