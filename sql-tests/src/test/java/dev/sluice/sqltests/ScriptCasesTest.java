package dev.sluice.sqltests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each case of {@code cases/scripts.txt} in one execute, in a database of its own, and
 * compares all that comes back.
 */
class ScriptCasesTest {
  private static final AtomicInteger DATABASES = new AtomicInteger();
  private static TestGateway gateway;

  @BeforeAll
  static void start() throws IOException {
    gateway = TestGateway.start();
  }

  @AfterAll
  static void stop() throws IOException {
    gateway.close();
  }

  static Stream<String> cases() throws IOException {
    try (InputStream file = ScriptCasesTest.class.getResourceAsStream("/cases/scripts.txt")) {
      return new String(file.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"));
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void givesWhatIsExpected(String line) throws SQLException {
    String[] parts = line.split(" => ", 2);
    String database = "script" + DATABASES.incrementAndGet();
    gateway.execute("CREATE DATABASE " + database);
    try (Connection connection = gateway.connect(database)) {
      String actual =
          transcript(connection, parts[0].replace(" GO ", "\nGO\n").replace("\\n", "\n"));
      if (parts[1].endsWith("...")) {
        assertThat(actual).as(parts[0]).startsWith(parts[1].substring(0, parts[1].length() - 3));
      } else {
        assertThat(actual).as(parts[0]).isEqualTo(parts[1]);
      }
    }
  }

  private static String transcript(Connection connection, String script) throws SQLException {
    StringJoiner events = new StringJoiner(" ");
    String failure = null;
    try (Statement statement = connection.createStatement()) {
      try {
        for (boolean rows = statement.execute(script);
            rows || statement.getUpdateCount() >= 0;
            rows = statement.getMoreResults()) {
          if (rows) {
            events.add(Sql.rows(statement.getResultSet()).toString());
          } else if (statement.getUpdateCount() > 0) {
            events.add("(" + statement.getUpdateCount() + ")");
          }
        }
      } catch (SQLException e) {
        failure = "!" + e.getErrorCode() + " " + e.getMessage();
      }
      for (SQLWarning next = statement.getWarnings(); next != null; next = next.getNextWarning()) {
        events.add("<" + next.getMessage() + ">");
      }
    }
    return (failure == null ? events : events.add(failure)).toString();
  }
}
