package dev.sluice.sqltests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.DatabaseServer;
import dev.sluice.testing.MariaDb;
import dev.sluice.testing.Postgres;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each rule on each database: the rows are right, and only so many of them left the source. */
class PushdownTest {
  private static final int ORDERS = 10_000;

  private static Postgres postgres;
  private static MariaDb mariaDb;
  private static TestGateway gateway;
  private static Connection connection;
  private static int labels;

  @BeforeAll
  static void start() throws Exception {
    postgres = Postgres.start();
    mariaDb = MariaDb.start();
    gateway = TestGateway.start();
    Path sqlite = gateway.lake().resolve("shop.db");
    try (Connection pg = postgres.connect();
        Connection maria = mariaDb.connect();
        Connection lite = DriverManager.getConnection("jdbc:sqlite:" + sqlite)) {
      fill(pg, "ANALYZE");
      fill(maria, "ANALYZE TABLE orders, customers");
      fill(lite, "ANALYZE");
    }
    connection = gateway.connect();
    Sql.execute(
        connection,
        "CREATE MASTER KEY",
        mount("pg", postgres, "postgresql", DatabaseServer.DATABASE + ".public"),
        mount("maria", mariaDb, "mariadb", DatabaseServer.DATABASE),
        "CREATE EXTERNAL DATA SOURCE lite WITH (LOCATION = 'sqlite://" + sqlite + "')",
        "CREATE EXTERNAL SCHEMA lite WITH (DATA_SOURCE = lite, LOCATION = 'main')",
        "CREATE TABLE picks (id bigint); INSERT INTO picks VALUES (7), (8), (NULL), (-1)",
        "CREATE TABLE regions AS SELECT id, IIF(id < 2, 'north', 'south') AS region FROM pg.customers");
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable resource : Arrays.asList(connection, gateway, mariaDb, postgres)) {
      if (resource != null) {
        resource.close();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria", "lite"})
  void filtersAreSentAndCompareExactly(String source) throws SQLException {
    check(source, "SELECT id FROM @.customers WHERE name = 'a'", 1, "0");
    check(source, "SELECT id FROM @.customers WHERE name LIKE 'a%' ORDER BY id", 2, "0", "2");
    check(source, "SELECT id FROM @.customers WHERE name = 'o''\\?😀'", 1, "3");
    check(
        source,
        "SELECT id FROM @.orders WHERE id / 2 = 3 AND id > LEN('abc') ORDER BY id",
        2,
        "6",
        "7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria", "lite"})
  void whatCouldDifferStaysAndExplainSaysWhy(String source) throws SQLException {
    String sql = "SELECT id FROM @.customers WHERE UPPER(name) = 'A' AND id < 4 ORDER BY id";

    check(source, sql, 4, "0", "1");
    assertThat(explain(source, sql))
        .contains(
            "Not sent: the filter (UPPER(name) = 'A'), because UPPER could mean something else in");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria", "lite"})
  void failuresAreTheSameAtTheSource(String source) {
    assertThatThrownBy(
            () ->
                rows(
                    source, "SELECT COUNT(*) FROM @.orders WHERE CAST(id AS int) * 2000000000 > 0"))
        .hasFieldOrPropertyWithValue("SQLState", "22003");
    assertThatThrownBy(() -> rows(source, "SELECT COUNT(*) FROM @.orders WHERE 1 / (id - 5) > 0"))
        .hasFieldOrPropertyWithValue("SQLState", "22012");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria", "lite"})
  void aggregatesAndDistinctAreSent(String source) throws SQLException {
    check(
        source,
        "SELECT customer, COUNT(*), AVG(id) FROM @.orders GROUP BY customer HAVING SUM(id) > 0 AND customer < 2 ORDER BY 1",
        2,
        "0|2000|4997",
        "1|2000|4998");
    check(source, "SELECT COUNT(*) FROM (SELECT DISTINCT name FROM @.customers) d", 1, "5");
    check(
        source,
        "SELECT customer, COUNT(*) FROM @.orders WHERE id < 2 GROUP BY ROLLUP (customer) ORDER BY 1",
        2,
        "NULL|2",
        "0|1",
        "1|1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria", "lite"})
  void limitsAreSentWithOurOrder(String source) throws SQLException {
    check(source, "SELECT TOP 3 id FROM @.customers ORDER BY name", 3, "4", "1", "0");
    check(
        source,
        "SELECT SQRT(id) FROM @.orders ORDER BY id OFFSET 9 ROWS FETCH NEXT 1 ROWS ONLY",
        1,
        "3.0");
    check(source, "SELECT TOP 1 id FROM @.customers WHERE UPPER(name) = 'A ' ORDER BY id", 5, "2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria", "lite"})
  void joinsAndUnionsWithinASourceAreSent(String source) throws SQLException {
    check(
        source,
        "SELECT COUNT(*) FROM @.orders o JOIN @.customers c ON c.id = o.customer WHERE c.name = 'A'",
        1,
        "2000");
    check(
        source,
        "SELECT c.id, o.id FROM @.customers c LEFT JOIN @.orders o ON o.id = c.id AND o.id = 1 WHERE c.id < 2 ORDER BY 1",
        2,
        "0|NULL",
        "1|1");
    check(
        source,
        "SELECT COUNT(*) FROM (SELECT id FROM @.customers UNION SELECT customer FROM @.orders) u",
        1,
        "5");
    check(
        source,
        "SELECT o.id FROM @.orders o, regions r, @.customers c WHERE r.id = o.customer AND c.id = o.customer AND c.name = 'a' AND o.id < 6 ORDER BY 1",
        2,
        "0",
        "5");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria", "lite"})
  void aCrossJoinIsSentOnlyByForce(String source) throws SQLException {
    String sql = "SELECT COUNT(*) FROM @.customers a, @.customers b";

    check(source, sql, 10, "25");
    assertThat(explain(source, sql + " OPTION (FORCE EXTERNALPUSHDOWN)"))
        .containsOnlyOnce("SQL: ")
        .contains("JOIN");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria", "lite"})
  void keysOfASmallSideAreSent(String source) throws SQLException {
    check(
        source,
        "SELECT p.id, o.customer FROM picks p LEFT JOIN @.orders o ON o.id = p.id ORDER BY 1",
        2,
        "NULL|NULL",
        "-1|NULL",
        "7|2",
        "8|3");
    check(
        source,
        "SELECT id FROM @.orders WHERE id IN (SELECT id FROM picks) ORDER BY 1",
        2,
        "7",
        "8");
    check(source, "SELECT o.id FROM picks p JOIN @.orders o ON o.id = p.id WHERE p.id > 100", 0);
    // The rows of a side that is kept whole, or that NOT IN asks for, have other keys.
    check(
        source,
        "SELECT COUNT(*), COUNT(p.id) FROM picks p RIGHT JOIN @.orders o ON o.id = p.id",
        ORDERS,
        "10000|2");
    check(
        source,
        "SELECT COUNT(*) FROM @.orders WHERE id NOT IN (SELECT id FROM picks WHERE id > 0)",
        ORDERS,
        "9998");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria", "lite"})
  void partialTotalsAreSentBelowAJoinElsewhere(String source) throws SQLException {
    String from = " FROM @.orders o JOIN regions r ON r.id = o.customer ";

    check(
        source,
        "SELECT r.region, COUNT(*), MAX(o.id), SUM(o.id)" + from + "GROUP BY r.region ORDER BY 1",
        5,
        "north|4000|9996|19992000",
        "south|6000|9999|30003000");
    check(source, "SELECT COUNT(*), SUM(o.id)" + from + "WHERE r.region = 'none'", 5, "0|NULL");
    check(source, "SELECT COUNT(DISTINCT o.id)" + from, ORDERS, "10000");
  }

  @Test
  void aCaseBlindPostgresColumnStillGroupsExactly() throws SQLException {
    postgres.execute(
        "CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false)",
        "CREATE TABLE blind AS SELECT name COLLATE blind AS name FROM customers");
    Sql.execute(connection, "ALTER EXTERNAL SCHEMA pg REFRESH");

    check("pg", "SELECT COUNT(*) FROM (SELECT DISTINCT name FROM @.blind) d", 1, "5");
    check("pg", "SELECT name FROM @.blind WHERE name = 'A'", 1, "A");
  }

  @Test
  void aFalseFilterReadsNothing() throws SQLException {
    check("pg", "SELECT * FROM @.customers WHERE 1 = 0", 0);
    check(
        "pg",
        "SELECT COUNT(*), MAX(c.name) FROM @.customers c JOIN @.orders o ON o.id = c.id WHERE 1 = 0",
        0,
        "0|NULL");
  }

  @Test
  void theHintTurnsPushdownOff() throws SQLException {
    String sql = "SELECT COUNT(*) FROM @.orders WHERE id = 1 OPTION (DISABLE EXTERNALPUSHDOWN)";

    assertThat(explain("pg", sql))
        .doesNotContain("WHERE")
        .contains("because the query has DISABLE EXTERNALPUSHDOWN");
    assertThat(explain("pg", "ANALYZE " + sql))
        .containsPattern("Query pg \\(PostgreSQL\\): 10000 rows, \\d+ bytes, \\d+ ms");
  }

  @Test
  void maxRowsIsSent() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setMaxRows(2);
      assertThat(
              Sql.rows(
                  statement.executeQuery("SELECT * FROM pg.orders OPTION (LABEL = 'preview')")))
          .hasSize(2);
    }
    assertThat(sourceRows("preview")).isEqualTo(2);
  }

  private static void check(String source, String sql, int sourceRows, String... expected)
      throws SQLException {
    String label = "q" + ++labels;
    assertThat(rows(source, sql + " OPTION (LABEL = '" + label + "')"))
        .as(sql)
        .containsExactly(expected);
    assertThat(sourceRows(label)).as(explain(source, sql)).isEqualTo(sourceRows);
    assertThat(rows(source, sql + " OPTION (DISABLE EXTERNALPUSHDOWN)"))
        .as(sql)
        .containsExactly(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria", "lite"})
  void localRowsChangeByWhatADatabaseHolds(String source) throws SQLException {
    String copy = "SELECT id, name FROM copy_@ ORDER BY id";
    change(source, "CREATE TABLE copy_@ (id int, name varchar(20))");
    change(source, "INSERT INTO copy_@ VALUES (0, '-'), (1, '-'), (2, '-'), (9, '-'), (-5, '-')");

    change(
        source,
        "UPDATE t SET name = c.name FROM copy_@ t JOIN @.customers c ON c.id = t.id WHERE c.name <> 'A'");
    assertThat(rows(source, copy)).containsExactly("-5|-", "0|a", "1|-", "2|a ", "9|-");

    change(
        source,
        "DELETE t FROM copy_@ t JOIN @.orders o ON o.id = t.id WHERE o.customer IN (2, 4) OPTION (LABEL = 'delete @')");
    assertThat(rows(source, copy)).containsExactly("-5|-", "0|a", "1|-");
    assertThat(sourceRows("delete " + source)).isEqualTo(ORDERS * 2 / 5);

    change(
        source,
        """
        MERGE copy_@ t USING (SELECT * FROM @.customers WHERE id <> 3) c ON c.id = t.id
        WHEN MATCHED AND t.name <> c.name THEN UPDATE SET name = c.name
        WHEN NOT MATCHED THEN INSERT VALUES (c.id, c.name)
        WHEN NOT MATCHED BY SOURCE THEN DELETE;
        """);
    assertThat(rows(source, copy)).containsExactly("0|a", "1|A", "2|a ", "4|NULL");

    change(
        source,
        "BEGIN TRAN; DELETE FROM copy_@ WHERE id IN (SELECT customer FROM @.orders WHERE id < 2)");
    assertThat(rows(source, copy)).containsExactly("2|a ", "4|NULL");
    change(
        source,
        "ROLLBACK; UPDATE copy_@ SET name = (SELECT COUNT(*) FROM @.orders o WHERE o.customer = copy_@.id) WHERE id = 4");
    assertThat(rows(source, copy)).containsExactly("0|a", "1|A", "2|a ", "4|2000");
  }

  private static void change(String source, String sql) throws SQLException {
    Sql.execute(connection, sql.replace("@", source));
  }

  private static int sourceRows(String label) throws SQLException {
    return Integer.parseInt(
        Sql.rows(
                connection,
                "SELECT source_rows FROM sys.dm_pdw_exec_requests WHERE label = '" + label + "'")
            .get(0));
  }

  private static List<String> rows(String source, String sql) throws SQLException {
    return Sql.rows(connection, sql.replace("@", source));
  }

  private static String explain(String source, String sql) throws SQLException {
    return String.join("\n", rows(source, "EXPLAIN " + sql));
  }

  private static String mount(String name, DatabaseServer server, String prefix, String schema) {
    return """
        CREATE DATABASE SCOPED CREDENTIAL %1$s WITH IDENTITY = '%2$s', SECRET = '%3$s';
        CREATE EXTERNAL DATA SOURCE %1$s WITH (LOCATION = '%4$s://127.0.0.1:%5$s', CREDENTIAL = %1$s);
        CREATE EXTERNAL SCHEMA %1$s WITH (DATA_SOURCE = %1$s, LOCATION = '%6$s');
        """
        .formatted(name, server.user(), server.password(), prefix, server.port(), schema);
  }

  private static void fill(Connection source, String analyze) throws SQLException {
    Sql.execute(
        source,
        "CREATE TABLE customers (id integer PRIMARY KEY, name varchar(20))",
        "CREATE TABLE orders (id integer PRIMARY KEY, customer integer)",
        IntStream.range(0, ORDERS)
            .mapToObj(id -> "(" + id + ", " + id % 5 + ")")
            .collect(joining(", ", "INSERT INTO orders VALUES ", "")));
    try (PreparedStatement insert =
        source.prepareStatement("INSERT INTO customers VALUES (?, ?)")) {
      List<String> names = Arrays.asList("a", "A", "a ", "o'\\?😀", null);
      for (int id = 0; id < names.size(); id++) {
        insert.setInt(1, id);
        insert.setString(2, names.get(id));
        insert.executeUpdate();
      }
    }
    Sql.execute(source, analyze);
  }
}
