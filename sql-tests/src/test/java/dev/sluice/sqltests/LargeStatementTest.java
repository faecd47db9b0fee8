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

/** Big statements run, and those past a limit are refused cleanly. */
class LargeStatementTest {
  private static TestGateway gateway;

  @BeforeAll
  static void start() throws Exception {
    gateway = TestGateway.start();
    gateway.execute(
        "CREATE TABLE t (n int, d decimal(30,10), s varchar(9))",
        "INSERT INTO t VALUES " + repeat(10_000, ", ", i -> "(" + i + ", 1, '" + i + "')"));
  }

  @AfterAll
  static void stop() throws Exception {
    gateway.close();
  }

  @Test
  void longListsRun() throws SQLException {
    assertThat(
            gateway.rows(
                "SELECT COUNT(*) FROM t WHERE n IN (" + repeat(10_000, ", ", i -> 2 * i) + ")"))
        .containsExactly("5000");
    assertThat(
            gateway.rows(
                "SELECT COUNT(*) FROM t WHERE " + repeat(2000, " OR ", i -> "n = " + 3 * i)))
        .containsExactly("2000");
    assertThat(
            gateway.rows(
                "SELECT SUM(n) FROM ("
                    + repeat(1000, " UNION ALL ", i -> "SELECT 1 AS n")
                    + ") AS u"))
        .containsExactly("1000");
  }

  @Test
  void nestedOperationsThatNameAnOperandTwiceDoNotExplode() throws SQLException {
    assertThat(gateway.rows("SELECT " + repeat(40, " / ", i -> "d") + " FROM t WHERE n = 1"))
        .containsExactly("1.000000");
    assertThat(
            gateway.rows(
                "SELECT " + "NULLIF(".repeat(60) + "n" + ", 0)".repeat(60) + " FROM t WHERE n = 1"))
        .containsExactly("1");
  }

  @Test
  void tablesThatDoubleAtEachLevelAreRefused() {
    String sql =
        "WITH c0 AS (SELECT 1 AS n), "
            + repeat(40, ", ", i -> "c%s AS (SELECT a.n FROM c%s a, c%s b)".formatted(i + 1, i, i))
            + " SELECT * FROM c40";

    assertThatThrownBy(() -> gateway.rows(sql)).hasFieldOrPropertyWithValue("SQLState", "54000");
  }

  @Test
  void expressionsThatDoubleAtEachLevelAreRefused() {
    String sql =
        "SELECT "
            + "CASE ".repeat(40)
            + "n"
            + " WHEN 1 THEN 2 WHEN 2 THEN 1 END".repeat(40)
            + " FROM t";

    assertThatThrownBy(() -> gateway.rows(sql)).hasFieldOrPropertyWithValue("SQLState", "54000");
  }

  @Test
  void aChainPastTheLimitIsRefused() {
    assertThatThrownBy(() -> gateway.rows("SELECT " + repeat(100_000, " + ", i -> "n") + " FROM t"))
        .hasFieldOrPropertyWithValue("SQLState", "54000");
  }

  private static String repeat(int count, String separator, IntFunction<Object> item) {
    return IntStream.range(0, count)
        .mapToObj(item)
        .map(String::valueOf)
        .collect(joining(separator));
  }
}
