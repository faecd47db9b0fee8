package dev.sluice.sqltests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The catalog and local tables commit together, or not at all. */
class TransactionTest {
  private static final AtomicInteger DATABASES = new AtomicInteger();

  private static TestGateway gateway;
  private Connection manual;
  private Connection other;

  @BeforeAll
  static void start() throws Exception {
    gateway = TestGateway.start();
  }

  @AfterAll
  static void stop() throws Exception {
    gateway.close();
  }

  @BeforeEach
  void connect() throws SQLException {
    String database = "d" + DATABASES.incrementAndGet();
    gateway.execute("CREATE DATABASE " + database);
    other = gateway.connect(database);
    Sql.execute(other, "CREATE TABLE t (n int)");
    manual = gateway.connect(database);
    manual.setAutoCommit(false);
  }

  @AfterEach
  void disconnect() throws SQLException {
    manual.close();
    other.close();
  }

  @Test
  void othersSeeNothingBeforeTheCommit() throws SQLException {
    Sql.execute(manual, "INSERT INTO t VALUES (1); CREATE TABLE u AS SELECT n + 1 AS n FROM t");

    assertThat(Sql.rows(manual, "SELECT n FROM u")).containsExactly("2");
    assertThat(Sql.rows(other, "SELECT n FROM t")).isEmpty();
    assertThatThrownBy(() -> Sql.rows(other, "SELECT n FROM u"))
        .hasMessageContaining("Invalid object name");
    manual.commit();
    assertThat(Sql.rows(other, "SELECT t.n, u.n FROM t, u")).containsExactly("1|2");
  }

  @Test
  void rollbackBringsBackADroppedTable() throws SQLException {
    Sql.execute(other, "INSERT INTO t VALUES (1)");
    Sql.execute(
        manual, "DROP TABLE t; CREATE TABLE t (s varchar(5)); INSERT INTO t VALUES ('new')");
    manual.rollback();

    assertThat(Sql.rows(manual, "SELECT * FROM t")).containsExactly("1");
  }

  @Test
  void commitFailsAfterAFailedStatement() throws SQLException {
    Sql.execute(manual, "INSERT INTO t VALUES (1)");
    assertThatThrownBy(() -> Sql.execute(manual, "INSERT INTO t SELECT 1 / (n - 1) FROM t"))
        .hasFieldOrPropertyWithValue("SQLState", "22012");

    assertThatThrownBy(() -> Sql.execute(manual, "INSERT INTO t VALUES (2)"))
        .hasMessageContaining("Roll back");
    assertThatThrownBy(manual::commit).hasMessageContaining("rolled back");
    assertThat(Sql.rows(manual, "SELECT n FROM t")).isEmpty();
  }

  @Test
  void aMistakeFoundBeforeRunningLeavesTheTransactionWhole() throws SQLException {
    Sql.execute(manual, "INSERT INTO t VALUES (1)");
    assertThatThrownBy(() -> Sql.execute(manual, "INSERT INTO t SELECT missing FROM t"))
        .hasMessageContaining("missing");
    assertThatThrownBy(() -> Sql.execute(manual, "CREATE TABLE t (n int)"))
        .hasFieldOrPropertyWithValue("SQLState", "42S01");
    manual.commit();

    assertThat(Sql.rows(other, "SELECT n FROM t")).containsExactly("1");
  }

  @Test
  void aFailedCreateTableAsLeavesNoTable() throws SQLException {
    assertThatThrownBy(() -> Sql.execute(other, "CREATE TABLE u AS SELECT 1 / 0 AS n"))
        .hasFieldOrPropertyWithValue("SQLState", "22012");

    assertThat(Sql.rows(other, "SELECT name FROM sys.tables")).containsExactly("t");
  }

  @Test
  void anOpenResultOutlastsWritesAndTheCommit() throws SQLException {
    fillWithAMillion();
    try (Statement statement = manual.createStatement();
        ResultSet result =
            statement.executeQuery(
                "SELECT n, CAST(n AS varchar(9)), n * 1.5, NULLIF(n, n) FROM t ORDER BY n")) {
      assertThat(result.next()).isTrue();
      Sql.execute(manual, "INSERT INTO t VALUES (-1)");
      manual.commit();

      assertThat(Sql.rows(result)).hasSize(999_999).endsWith("1000000|1000000|1500000.0|NULL");
    }
  }

  @Test
  void aResultClosedEarlyLeavesTheTransactionWhole() throws SQLException {
    fillWithAMillion();
    try (Statement statement = manual.createStatement();
        ResultSet result = statement.executeQuery("SELECT a.n FROM t a, t b")) {
      assertThat(result.next()).isTrue();
    }
    manual.commit();

    assertThat(Sql.rows(other, "SELECT COUNT(*) FROM t")).containsExactly("1000000");
  }

  @Test
  void theSecondOfTwoTablesOfOneNameFailsAtCommit() throws SQLException {
    Sql.execute(manual, "CREATE TABLE u AS SELECT 1 AS n");
    Sql.execute(other, "CREATE TABLE u AS SELECT 2 AS n");

    assertThatThrownBy(manual::commit).isInstanceOf(SQLException.class);
    assertThat(Sql.rows(manual, "SELECT n FROM u")).containsExactly("2");
  }

  @Test
  void rowsForATableDroppedMeanwhileAreNotAcknowledged() throws SQLException {
    Sql.execute(manual, "INSERT INTO t VALUES (1)");
    Sql.execute(other, "DROP TABLE t");

    assertThatThrownBy(manual::commit).hasFieldOrPropertyWithValue("SQLState", "40001");
  }

  @Test
  void onlyTheOutermostCommitCommits() throws SQLException {
    Sql.execute(other, "BEGIN TRAN; BEGIN TRAN; INSERT INTO t VALUES (1); COMMIT; ROLLBACK");

    assertThat(Sql.rows(other, "SELECT n FROM t")).isEmpty();
    assertThatThrownBy(() -> Sql.execute(other, "ROLLBACK"))
        .hasFieldOrPropertyWithValue("SQLState", "25000");
  }

  private void fillWithAMillion() throws SQLException {
    Sql.execute(
        manual,
        """
        WITH d AS (SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) AS v(n))
        INSERT INTO t SELECT ROW_NUMBER() OVER (ORDER BY a.n) FROM d a, d b, d c, d e, d f, d g
        """);
  }
}
