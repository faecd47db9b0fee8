package dev.sluice.sqltests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.TestGateway;
import java.sql.SQLException;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Queries nest and join up to the documented limits, and are refused past them. */
class QueryLimitsTest {
  private static TestGateway gateway;

  @BeforeAll
  static void start() throws Exception {
    gateway = TestGateway.start();
    gateway.execute("CREATE TABLE t (n int)", "INSERT INTO t VALUES (1)");
  }

  @AfterAll
  static void stop() throws Exception {
    gateway.close();
  }

  @Test
  void subqueries() throws SQLException {
    IntFunction<String> nested =
        depth -> "SELECT n FROM t WHERE n IN (".repeat(depth) + "SELECT 1" + ")".repeat(depth);
    assertThat(gateway.rows(nested.apply(32))).containsExactly("1");
    assertRefused(nested.apply(33), "more than 32 deep");
  }

  @Test
  void derivedTables() throws SQLException {
    IntFunction<String> nested =
        depth -> "SELECT n + 1 AS n FROM (".repeat(depth) + "SELECT n FROM t" + ") x".repeat(depth);
    assertThat(gateway.rows(nested.apply(190))).containsExactly("191");
    assertRefused(nested.apply(201), "200");
  }

  @Test
  void joins() throws SQLException {
    IntFunction<String> joined =
        tables ->
            "SELECT COUNT(*) FROM t a0" + chain(tables - 1, " JOIN t a%2$s ON a%2$s.n = a%1$s.n");
    assertThat(gateway.rows(joined.apply(64))).containsExactly("1");
    assertRefused(joined.apply(300), "joins more than");
  }

  @Test
  void applies() throws SQLException {
    assertThat(
            gateway.rows(
                "SELECT a60.n FROM t a0" + chain(60, " CROSS APPLY (SELECT a%s.n + 1 AS n) a%s")))
        .containsExactly("61");
    assertRefused(
        "SELECT 1 FROM t a0" + chain(201, " CROSS APPLY (SELECT n FROM t WHERE n = a%s.n) a%s"),
        "APPLY");
  }

  @Test
  void correlatedSubqueries() throws SQLException {
    String subquery = " + (SELECT MAX(n) FROM t WHERE n <= a.n + %s)";
    assertThat(gateway.rows("SELECT 0" + chain(60, subquery) + " FROM t a")).containsExactly("60");
    assertRefused("SELECT 0" + chain(201, subquery) + " FROM t a", "correlated subqueries");
  }

  @Test
  void commonTablesCountAsIfWrittenOut() {
    assertRefused(
        "WITH c0 AS (SELECT n FROM t)"
            + chain(900, ", c%2$s AS (SELECT n FROM c%1$s WHERE n > 0)")
            + " SELECT 1",
        "steps");
  }

  @Test
  void views() throws SQLException {
    gateway.execute(
        "CREATE VIEW v0 AS SELECT n FROM t",
        chain(32, "CREATE VIEW v%2$s AS SELECT n + 1 AS n FROM v%1$s\nGO\n"));
    assertThat(gateway.rows("SELECT n FROM v31")).containsExactly("32");
    assertRefused("SELECT n FROM v32", "nested more than 32");
  }

  private static void assertRefused(String sql, String why) {
    assertThatThrownBy(() -> gateway.rows(sql))
        .hasFieldOrPropertyWithValue("SQLState", "54000")
        .hasMessageContaining(why);
  }

  /** The links, each formatted with the number before its own and its own. */
  private static String chain(int count, String link) {
    return IntStream.range(0, count).mapToObj(i -> link.formatted(i, i + 1)).collect(joining());
  }
}
