package dev.sluice.sqltests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatisticsTest {
  private static final String COUNTS =
      "SELECT name, row_count, distinct_count FROM sys.stats ORDER BY name";

  private static TestGateway gateway;
  private static int databases;
  private String database;
  private Connection connection;

  @BeforeAll
  static void start() throws IOException {
    gateway = TestGateway.start();
  }

  @AfterAll
  static void stop() throws IOException {
    gateway.close();
  }

  @BeforeEach
  void createTable() throws SQLException {
    database = "d" + ++databases;
    gateway.execute("CREATE DATABASE " + database);
    connection = gateway.connect(database);
    Sql.execute(
        connection,
        "CREATE TABLE t (a int, b varchar(5))",
        "INSERT t VALUES (1, 'x'), (1, 'X'), (NULL, 'y'), (2, NULL)");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  @Test
  void countsChangeOnlyWhenUpdated() throws SQLException {
    Sql.execute(
        connection,
        "CREATE STATISTICS by_a ON t (A) WITH FULLSCAN",
        "CREATE STATISTICS by_b ON dbo.t (b, a) WITH SAMPLE 10 PERCENT, NORECOMPUTE",
        "INSERT t VALUES (3, 'z')");
    assertThat(Sql.rows(connection, COUNTS)).containsExactly("by_a|4|2", "by_b|4|3");
    assertThat(
            Sql.rows(
                connection,
                "SELECT column_id FROM sys.stats_columns ORDER BY stats_id, stats_column_id"))
        .containsExactly("1", "2", "1");

    Sql.execute(connection, "UPDATE STATISTICS t BY_A");
    assertThat(Sql.rows(connection, COUNTS)).containsExactly("by_a|5|3", "by_b|4|3");
    Sql.execute(connection, "UPDATE STATISTICS t (by_b) WITH RESAMPLE");
    assertThat(Sql.rows(connection, COUNTS)).containsExactly("by_a|5|3", "by_b|5|4");
    Sql.execute(
        connection,
        "INSERT t VALUES (3, 'z') UPDATE STATISTICS t DROP STATISTICS " + database + ".dbo.t.by_a");
    assertThat(Sql.rows(connection, COUNTS)).containsExactly("by_b|6|4");
  }

  @Test
  void theySurviveARestartAndGoWithTheirTable() throws SQLException {
    Sql.execute(connection, "CREATE STATISTICS s ON t (a)");
    connection.close();
    gateway.restart();
    connection = gateway.connect(database);
    assertThat(Sql.rows(connection, COUNTS)).containsExactly("s|4|2");

    Sql.execute(connection, "DROP TABLE t", "CREATE TABLE t (a int)");
    assertThat(Sql.rows(connection, COUNTS)).isEmpty();
  }

  @Test
  void theyCountTheirTransactionsRowsAndRollBackWithIt() throws SQLException {
    Sql.execute(
        connection,
        "BEGIN TRAN",
        "CREATE TABLE [a]]; b] ([c]] d] int)",
        "INSERT [a]]; b] VALUES (7), (7)",
        "CREATE STATISTICS s ON [a]]; b] ([c]] d])");
    assertThat(Sql.rows(connection, COUNTS)).containsExactly("s|2|1");
    Sql.execute(connection, "ROLLBACK");
    assertThat(Sql.rows(connection, COUNTS)).isEmpty();
  }

  @Test
  void filesAreCounted() throws IOException, SQLException {
    Files.writeString(gateway.lake().resolve("n.csv"), "1\n2\n2\n");
    Sql.execute(
        connection,
        "CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = %s)"
            .formatted(Sql.literal(gateway.lake().toUri())),
        "CREATE EXTERNAL FILE FORMAT csv WITH (FORMAT_TYPE = DELIMITEDTEXT)",
        "CREATE EXTERNAL TABLE e (n int) WITH (LOCATION = 'n.csv', DATA_SOURCE = lake, FILE_FORMAT = csv)",
        "CREATE STATISTICS s ON e (n)");
    assertThat(Sql.rows(connection, COUNTS)).containsExactly("s|3|2");

    Files.writeString(gateway.lake().resolve("n.csv"), "1\nnot a number\n");
    assertThatThrownBy(() -> Sql.execute(connection, "CREATE STATISTICS other ON e (n)"))
        .hasMessageContaining("REJECT_VALUE");
    assertThat(Sql.rows(connection, COUNTS)).containsExactly("s|3|2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CREATE STATISTICS S ON t (b)             | statistics s already exists
          CREATE STATISTICS x ON t (c)             | no column c in table dbo.t
          CREATE STATISTICS x ON t (a, A)          | listed twice
          CREATE STATISTICS x ON nothing (a)       | no table nothing
          CREATE STATISTICS x ON v (a)             | is a view
          CREATE STATISTICS x ON sys.tables (name) | reserved
          CREATE STATISTICS x ON t (a) WHERE a > 1 | WHERE is not supported
          CREATE STATISTICS x ON t (a) WITH MAXDOP | MAXDOP
          UPDATE STATISTICS t x                    | no statistics x on table dbo.t
          DROP STATISTICS t.s, t.x                 | no statistics x
          DROP STATISTICS s                        | table.name
          """)
  void aMistakeChangesNothing(String statement, String message) throws SQLException {
    Sql.execute(connection, "CREATE STATISTICS s ON t (a)", "CREATE VIEW v AS SELECT a FROM t");
    assertThatThrownBy(() -> Sql.execute(connection, statement)).hasMessageContaining(message);
    assertThat(Sql.rows(connection, COUNTS)).containsExactly("s|4|2");
  }
}
