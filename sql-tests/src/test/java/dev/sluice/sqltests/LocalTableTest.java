package dev.sluice.sqltests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the scripts under sql/local cannot show: several sessions, restarts and stored order. */
class LocalTableTest {
  private static final String DIGITS = "(VALUES (3), (1), (4), (0), (5), (9), (2), (6), (8), (7))";

  /** 0 to 299,999 out of order, which is more than two of the engine's row groups. */
  private static final String SHUFFLED =
      "SELECT a.n + 10 * b.n + 100 * c.n + 1000 * d.n + 10000 * e.n + 100000 * f.n AS n FROM "
          + Stream.of("a", "b", "c", "d", "e")
              .map(name -> DIGITS + name + " (n), ")
              .collect(joining())
          + "(VALUES (2), (0), (1)) f (n)";

  private static TestGateway gateway;

  @BeforeAll
  static void start() throws IOException {
    gateway = TestGateway.start();
  }

  @AfterAll
  static void stop() throws IOException {
    gateway.close();
  }

  @Test
  void temporaryTablesBelongToOneSession() throws SQLException {
    try (Connection one = gateway.connect();
        Connection other = gateway.connect()) {
      Sql.execute(
          one,
          "CREATE TABLE #t (n int PRIMARY KEY)",
          "INSERT #t VALUES (1)",
          "CREATE STATISTICS s ON #t (n)");
      assertThatThrownBy(() -> Sql.rows(other, "SELECT * FROM #t"))
          .hasMessageContaining("Invalid object name '#t'");
      Sql.execute(other, "SELECT 'x' AS s INTO #T");
      assertThatThrownBy(() -> Sql.execute(one, "CREATE VIEW v AS SELECT * FROM #t"))
          .hasMessageContaining("'#t'");
      Sql.execute(one, "USE master", "UPDATE #t SET n = #t.n + 1");

      assertThat(Sql.rows(one, "SELECT * FROM tempdb..#t")).containsExactly("2");
      assertThat(Sql.rows(other, "SELECT * FROM tempdb.dbo.#t")).containsExactly("x");
      assertThat(Sql.rows(one, "SELECT name FROM sys.tables UNION SELECT name FROM sys.schemas"))
          .noneMatch(name -> name.startsWith("#"));
      Sql.execute(other, "DROP TABLE #t", "DROP TABLE IF EXISTS #t");
      assertThat(Sql.rows(one, "SELECT * FROM #t")).containsExactly("2");
    }
  }

  @Test
  void identityAndKeysOutliveARestart() throws SQLException {
    gateway.execute(
        "CREATE TABLE kept (id int IDENTITY, code int UNIQUE)",
        "INSERT kept VALUES (1), (2)",
        "DELETE kept WHERE id = 2",
        "ALTER TABLE kept ADD n int DEFAULT 7");
    gateway.restart();
    gateway.restart();
    gateway.execute("INSERT kept (code) VALUES (3)");

    assertThat(gateway.rows("SELECT * FROM kept ORDER BY id")).containsExactly("1|1|NULL", "3|3|7");
    assertThatThrownBy(() -> gateway.execute("INSERT kept (code) VALUES (1)"))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getErrorCode()).isEqualTo(2627));
  }

  @Test
  void identityFollowsOrderByOverManyRows() throws SQLException {
    gateway.execute(
        "CREATE TABLE numbered (id int IDENTITY(0, 1), n int)",
        "INSERT numbered " + SHUFFLED + " ORDER BY 1");
    assertThat(gateway.rows("SELECT COUNT(*) FROM numbered WHERE id = n"))
        .containsExactly("300000");
  }

  @Test
  void orderedColumnstoreIsStoredInOrder() throws SQLException {
    gateway.execute(
        "CREATE TABLE unsorted WITH (DISTRIBUTION = ROUND_ROBIN) AS " + SHUFFLED,
        "CREATE TABLE sorted WITH (DISTRIBUTION = HASH(n), CLUSTERED COLUMNSTORE INDEX ORDER (n)) AS "
            + SHUFFLED);
    assertThat(descents("unsorted")).isGreaterThan(1000);
    assertThat(descents("sorted")).isZero();

    gateway.execute("INSERT sorted VALUES (3), (2), (1)");
    assertThat(descents("sorted")).isOne();
    gateway.execute(
        "ALTER INDEX ALL ON sorted REBUILD",
        "CREATE CLUSTERED COLUMNSTORE INDEX c ON unsorted ORDER (n)");
    assertThat(descents("sorted")).isZero();
    assertThat(descents("unsorted")).isZero();
    assertThat(gateway.rows("SELECT COUNT(*) FROM sorted")).containsExactly("300003");
  }

  @Test
  void changesTakeParametersAndJoinLakeFiles() throws Exception {
    Files.writeString(gateway.lake().resolve("prices.csv"), "1,10\n2,20\n");
    gateway.execute(
        "CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = "
            + Sql.literal("file://" + gateway.lake())
            + ")",
        "CREATE EXTERNAL FILE FORMAT csv WITH (FORMAT_TYPE = DELIMITEDTEXT, FORMAT_OPTIONS (FIELD_TERMINATOR = ','))",
        "CREATE EXTERNAL TABLE prices (id int, price int) WITH (LOCATION = 'prices.csv', DATA_SOURCE = lake, FILE_FORMAT = csv)",
        "SELECT id, 0 AS price INTO items FROM prices");
    try (Connection connection = gateway.connect();
        PreparedStatement update =
            connection.prepareStatement(
                "UPDATE i SET price = p.price + ? FROM items i JOIN prices p ON p.id = i.id WHERE i.id = ?")) {
      update.setInt(1, 5);
      update.setInt(2, 2);
      assertThat(update.executeUpdate()).isOne();
    }
    assertThat(gateway.rows("SELECT * FROM items ORDER BY id")).containsExactly("1|0", "2|25");
    assertThat(gateway.rows("EXPLAIN DELETE items FROM prices WHERE prices.id = items.id"))
        .anyMatch(line -> line.contains("dbo.prices"));
    assertThatThrownBy(() -> gateway.execute("DELETE prices"))
        .hasMessageContaining("an external table");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE t SET n = 1",
        "DELETE t",
        "MERGE t USING s ON 1 = 1 WHEN MATCHED THEN DELETE;",
        "TRUNCATE TABLE t",
        "RENAME OBJECT t TO u",
        "SELECT 1 AS n INTO t",
        "CREATE INDEX i ON t (n)"
      })
  void readOnlyConnectionRefuses(String sql) throws SQLException {
    try (Connection connection = gateway.connect()) {
      connection.setReadOnly(true);
      assertThatThrownBy(() -> Sql.execute(connection, sql)).hasMessageContaining("read-only");
    }
  }

  /**
   * How often a value is less than the one stored before it. A bare scan keeps the stored order.
   */
  private static int descents(String table) throws SQLException {
    try (Connection connection = gateway.connect();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT n FROM " + table)) {
      int descents = 0;
      for (int previous = -1; rows.next(); previous = rows.getInt(1)) {
        descents += rows.getInt(1) < previous ? 1 : 0;
      }
      return descents;
    }
  }
}
