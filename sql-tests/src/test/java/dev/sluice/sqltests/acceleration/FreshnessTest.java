package dev.sluice.sqltests.acceleration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.testing.DeltaFixture;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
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

/** Nothing stale is served: by the result cache, by the plan cache, or by a view. */
class FreshnessTest {
  private static final String TOTALS = "SELECT k, SUM(n), COUNT(*) FROM files GROUP BY k";
  private static final String VIEW =
      "CREATE MATERIALIZED VIEW v WITH (DISTRIBUTION = HASH(k), FOR_APPEND) AS SELECT k, SUM(n) AS n FROM files GROUP BY k";

  private static TestGateway gateway;

  private Twins twins;
  private Path folder;

  @BeforeAll
  static void startGateway() throws IOException {
    gateway =
        TestGateway.start(settings -> settings.withLimits(100L << 20, settings.engineLimits()));
  }

  @AfterAll
  static void stopGateway() throws IOException {
    gateway.close();
  }

  @BeforeEach
  void makeTables() throws IOException, SQLException {
    twins = new Twins(gateway);
    folder = Files.createDirectories(gateway.lake().resolve(twins.database).resolve("files"));
    write("a.csv", "1,10\n2,20\n");
    twins.execute(
        """
        CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = '%s');
        CREATE EXTERNAL FILE FORMAT csv WITH (FORMAT_TYPE = DELIMITEDTEXT, FORMAT_OPTIONS (FIELD_TERMINATOR = ','));
        CREATE EXTERNAL TABLE files (k int, n int) WITH (LOCATION = 'files', DATA_SOURCE = lake, FILE_FORMAT = csv, REJECT_VALUE = 1);
        CREATE TABLE kept (k int); INSERT kept VALUES (1)
        """
            .formatted(folder.getParent().toUri()));
  }

  @AfterEach
  void disconnect() throws SQLException {
    twins.close();
  }

  @Test
  void aResultIsServedUntilAFileChanges() throws IOException, SQLException {
    assertThat(twins.agree(TOTALS)).isEqualTo(new Twins.Outcome(null, 0, false, 0));
    assertThat(twins.agree(TOTALS)).isEqualTo(new Twins.Outcome(null, 1, true, 0));
    assertThat(twins.agree("select k, sum(n) as other, count(*) from dbo.files f group by k"))
        .isEqualTo(new Twins.Outcome(null, 1, false, 0));
    FileTime modified = Files.getLastModifiedTime(folder.resolve("a.csv"));
    for (int n = 11; n < 20; n++) {
      write("a.csv", "1," + n + "\n2,20\n");
      Files.setLastModifiedTime(folder.resolve("a.csv"), modified);
      assertThat(Sql.rows(twins.fast, TOTALS)).contains("1|" + n + "|1");
    }
    twins.execute(
        "ALTER EXTERNAL FILE FORMAT csv SET (FORMAT_OPTIONS (FIELD_TERMINATOR = ',', FIRST_ROW = 2))");
    assertThat(Sql.rows(twins.fast, TOTALS)).containsExactly("2|20|1");
  }

  @Test
  void parametersVariablesAndSettingsTellResultsApart() throws SQLException {
    try (PreparedStatement statement =
        twins.fast.prepareStatement("SELECT n FROM files WHERE k = ?")) {
      for (int k : List.of(1, 2, 1, 1)) {
        statement.setInt(1, k);
        assertThat(Sql.rows(statement.executeQuery())).containsExactly(k + "0");
      }
      assertThat(twins.latest()).isEqualTo(new Twins.Outcome(null, 1, true, 0));
    }
    twins.execute(
        "DECLARE @k int = 1, @n int; WHILE @k < 3 BEGIN SELECT @n = n FROM files WHERE k = @k; INSERT kept VALUES (@n); SET @k += 1 END");
    assertThat(Sql.rows(twins.fast, "SELECT k FROM kept ORDER BY k"))
        .containsExactly("1", "10", "20");
    String weekday = "SELECT DATEPART(weekday, DATEADD(day, k, 0)) FROM files WHERE k = 1";
    assertThat(Sql.rows(twins.fast, weekday)).containsExactly("3");
    twins.execute("SET DATEFIRST 1");
    assertThat(Sql.rows(twins.fast, weekday)).containsExactly("2");
    try (Statement statement = twins.fast.createStatement()) {
      statement.setMaxRows(1);
      assertThat(Sql.rows(statement.executeQuery(TOTALS))).hasSize(1);
    }
    assertThat(Sql.rows(twins.fast, TOTALS)).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          SELECT 1 => -4
          SELECT name FROM sys.tables => -16
          SELECT NEWID() FROM files => -32
          SELECT GETDATE() FROM files => -32
          SELECT GETDATE() => -36
          SET RESULT_SET_CACHING OFF; SELECT k FROM files => -2
          ALTER DATABASE CURRENT SET RESULT_SET_CACHING OFF; SET RESULT_SET_CACHING ON; SELECT k FROM files => -1
          BEGIN TRAN; INSERT kept VALUES (2); SELECT k FROM kept => -512
          """)
  void saysWhyAResultIsNotCached(String script, int code) throws SQLException {
    twins.execute(script, script);
    assertThat(twins.latest().resultCache()).isEqualTo(code);
  }

  @Test
  void keepsNoFailedUnreadOrHugeResult() throws SQLException {
    twins.execute(
        "SELECT value AS k INTO many FROM STRING_SPLIT(REPLICATE(CAST('1,' AS varchar(max)), 1500) + '0', ',')");
    String huge = "SELECT a.k FROM many a, many b";
    try (Statement statement = twins.fast.createStatement()) {
      statement.setFetchSize(10);
      assertThat(
              statement
                  .executeQuery("SELECT a.k FROM many a, (SELECT TOP 50 k FROM many) b")
                  .next())
          .isTrue();
    }
    assertThat(Sql.rows(twins.fast, "SELECT a.k FROM many a, (SELECT TOP 50 k FROM many) b"))
        .hasSize(1501 * 50);
    for (int round = 0; round < 2; round++) {
      assertThatThrownBy(() -> Sql.rows(twins.fast, "SELECT 1 / CAST(k AS int) FROM many"))
          .hasMessageContaining("Divide by zero");
      assertThat(Sql.rows(twins.fast, huge.replace("SELECT", "SELECT TOP 150000")))
          .hasSize(150_000);
    }
    assertThat(twins.latest().resultCache()).isEqualTo(-64);
  }

  @Test
  void keepsNoCancelledResult() throws IOException, SQLException {
    write("b.csv", "3,1\n".repeat(98));
    String pairs = "SELECT a.k FROM files a, files b";
    try (Statement statement = twins.fast.createStatement()) {
      statement.setFetchSize(10);
      ResultSet rows = statement.executeQuery(pairs);
      assertThat(rows.next()).isTrue();
      statement.cancel();
      assertThatThrownBy(() -> Sql.rows(rows)).hasMessageContaining("cancel");
    }
    for (int hit : List.of(0, 1)) {
      assertThat(Sql.rows(twins.fast, pairs)).hasSize(100 * 100);
      assertThat(twins.latest().resultCache()).isEqualTo(hit);
    }
  }

  @Test
  void theCacheCanBeMeasuredEmptiedAndDeleted() throws IOException, SQLException {
    twins.agree(TOTALS);
    assertThat(Sql.rows(twins.fast, "DBCC SHOWRESULTCACHESPACEUSED")).containsExactly("1|1|0|0");
    twins.execute("DBCC DROPRESULTSETCACHE WITH NO_INFOMSGS; DBCC FREEPROCCACHE");
    assertThat(Sql.rows(twins.fast, "DBCC SHOWRESULTCACHESPACEUSED")).containsExactly("0|0|0|0");
    assertThat(twins.agree(TOTALS)).isEqualTo(new Twins.Outcome(null, 0, false, 0));
    MoreFiles.deleteRecursively(
        gateway.dataFolder().resolve("cache/results"), RecursiveDeleteOption.ALLOW_INSECURE);
    assertThat(twins.agree(TOTALS).resultCache()).isZero();
    for (File stored : gateway.dataFolder().resolve("cache/results").toFile().listFiles()) {
      Files.writeString(stored.toPath(), "cut");
    }
    assertThat(twins.agree(TOTALS).resultCache()).isZero();
    assertThat(twins.agree(TOTALS).resultCache()).isOne();
  }

  @Test
  void aHitRepeatsTheWarningAboutRejectedRows() throws IOException, SQLException {
    write("b.csv", "x,1\n");
    twins.agree(TOTALS);
    try (Statement statement = twins.fast.createStatement()) {
      assertThat(Sql.rows(statement.executeQuery(TOTALS))).hasSize(2);
      assertThat((Throwable) statement.getWarnings()).hasMessageContaining("rejected");
    }
    assertThat(twins.latest()).isEqualTo(new Twins.Outcome(null, 1, true, 1));
  }

  @Test
  void queriesThatArriveTogetherComputeOnce() throws Exception {
    write("b.csv", "3,1\n".repeat(3000));
    String query = "SELECT SUM(a.n * b.n) FROM files a, files b OPTION (LABEL = 'together')";
    CyclicBarrier start = new CyclicBarrier(4);
    Callable<List<String>> client =
        () -> {
          try (Connection session = gateway.connect(twins.database)) {
            start.await();
            return Sql.rows(session, query);
          }
        };
    ExecutorService clients = Executors.newCachedThreadPool();
    for (Future<List<String>> answer : clients.invokeAll(Collections.nCopies(4, client))) {
      assertThat(answer.get()).containsExactly("9180900");
    }
    clients.shutdown();
    assertThat(
            Sql.rows(
                twins.fast,
                "SELECT result_cache_hit FROM sys.dm_pdw_exec_requests WHERE label = 'together'"))
        .containsExactlyInAnyOrder("0", "1", "1", "1");
  }

  @Test
  void aTransactionKeepsItsSnapshotAndSeesItsOwnWrites() throws SQLException {
    String count = "SELECT COUNT(*) FROM kept";
    twins.execute("CREATE MATERIALIZED VIEW v AS SELECT COUNT(*) AS n FROM kept");
    try (Connection reader = gateway.connect(twins.database)) {
      reader.setAutoCommit(false);
      assertThat(Sql.rows(reader, count)).containsExactly("1");
      assertThat(Twins.latest(reader).view()).isEqualTo("dbo.v");
      twins.execute("INSERT kept VALUES (2)", "ALTER MATERIALIZED VIEW v REBUILD");
      assertThat(Sql.rows(twins.fast, count)).containsExactly("2");
      assertThat(Sql.rows(reader, count)).containsExactly("1");
      Sql.execute(reader, "INSERT kept VALUES (3), (4)");
      assertThat(Sql.rows(reader, count)).containsExactly("3");
      assertThat(Sql.rows(twins.fast, count)).containsExactly("2");
      reader.commit();
      assertThat(Sql.rows(twins.fast, count)).containsExactly("4");
    }
  }

  @Test
  void aQueryOutlastsAnAlterTableBesideIt() throws Exception {
    ExecutorService thread = Executors.newSingleThreadExecutor();
    Future<?> changes =
        thread.submit(
            () -> {
              for (int round = 0; round < 10; round++) {
                Sql.execute(
                    twins.plain, "ALTER TABLE kept ADD n int; ALTER TABLE kept DROP COLUMN n");
              }
              return null;
            });
    thread.shutdown();
    do {
      assertThat(Sql.rows(twins.fast, "SELECT k FROM kept")).containsExactly("1");
    } while (!changes.isDone());
    changes.get();
  }

  @Test
  void aStaleViewIsPassedOverAndRefreshed() throws IOException, SQLException {
    twins.execute(VIEW, "SET RESULT_SET_CACHING OFF");
    assertThat(twins.agree("SELECT * FROM v").view()).isEqualTo("dbo.v");
    write("b.csv", "1,5\n3,30\n");
    assertThat(twins.status("v", "state, reason")).isEqualTo("STALE|dbo.files has changed");
    assertThat(Sql.rows(twins.fast, "EXPLAIN " + TOTALS))
        .contains("Materialized view dbo.v: not used: it is stale, as dbo.files has changed");
    assertRefreshed("INCREMENTAL|3");
    write("a.csv", "1,11\n");
    assertRefreshed("FULL|2");
    Files.delete(folder.resolve("b.csv"));
    assertRefreshed("FULL|1");
  }

  @Test
  void aRejectLimitIsOnAllOfAViewsFiles() throws IOException, SQLException {
    twins.execute(VIEW, "SET RESULT_SET_CACHING OFF");
    write("b.csv", "x,5\n3,30\n");
    assertRefreshed("FULL|3");
    write("c.csv", "y,5\n4,40\n");
    for (int round = 0; round < 2; round++) {
      assertThatThrownBy(() -> Sql.rows(twins.fast, TOTALS)).hasMessageContaining("rejected");
      assertThat(twins.status("v", "state, last_error")).startsWith("STALE|").contains("rejected");
    }
  }

  @Test
  void aViewDoesNotMakeAQueryReadOtherPartitions() throws IOException, SQLException {
    write("day=1/a.csv", "1,10\n");
    Files.delete(folder.resolve("a.csv"));
    twins.execute(
        "SET RESULT_SET_CACHING OFF",
        "CREATE EXTERNAL TABLE days (k int, n int, day int) WITH (LOCATION = 'files', DATA_SOURCE = lake, FILE_FORMAT = csv)",
        "CREATE MATERIALIZED VIEW v AS SELECT day, SUM(n) AS n FROM days GROUP BY day");
    write("day=2/a.csv", "x,20\n");
    String first = "SELECT SUM(n) AS n FROM days WHERE day = 1";
    assertThat(twins.agree(first).view()).isNull();
    twins.execute("CREATE MATERIALIZED VIEW one AS " + first);
    for (String file : List.of("day=1/b.csv", "day=3/b.csv")) {
      write(file, "1,5\n");
      twins.agree(first);
      assertThat(twins.status("one", "state, last_refresh")).isEqualTo("FRESH|INCREMENTAL");
      assertThat(twins.agree(first).view()).isEqualTo("dbo.one");
    }
    write("day=2/day=3/a.csv", "1,5\n");
    assertThatThrownBy(() -> Sql.rows(twins.plain, "SELECT n FROM days"))
        .hasMessageContaining("day=3");
    assertThat(Sql.rows(twins.fast, first)).containsExactly("15");
  }

  @Test
  void theRowsOfDroppedAndDisabledViewsAreFreed() throws IOException, SQLException {
    try (TestGateway own = TestGateway.start()) {
      own.execute("CREATE TABLE t (k int); INSERT t VALUES (1)");
      for (String script :
          List.of(
              "CREATE MATERIALIZED VIEW wanted %s; ALTER MATERIALIZED VIEW wanted REBUILD",
              "CREATE MATERIALIZED VIEW a %s; DROP VIEW a",
              "CREATE MATERIALIZED VIEW b %s; ALTER MATERIALIZED VIEW b DISABLE",
              "BEGIN TRAN; CREATE MATERIALIZED VIEW c %s; DROP VIEW c; COMMIT",
              "BEGIN TRAN; CREATE MATERIALIZED VIEW d %s; ALTER MATERIALIZED VIEW d DISABLE; COMMIT",
              "BEGIN TRAN; CREATE MATERIALIZED VIEW e %s; ROLLBACK")) {
        own.execute(script.formatted("AS SELECT k FROM t"));
      }
      own.stop();
      try (Connection engine =
          DriverManager.getConnection("jdbc:duckdb:" + own.dataFolder().resolve("sluice.db"))) {
        assertThat(
                Sql.rows(
                    engine, "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'views'"))
            .hasSize(1);
        assertThat(Sql.rows(engine, "SELECT view_id FROM meta.view_builds")).hasSize(1);
      }
    }
  }

  @Test
  void aViewWithoutGroupsGrowsFileByFile() throws IOException, SQLException {
    twins.execute(
        "SET RESULT_SET_CACHING OFF",
        "CREATE MATERIALIZED VIEW v AS SELECT f.k, f.n FROM files f JOIN kept ON kept.k = f.k",
        "CREATE MATERIALIZED VIEW pairs AS SELECT COUNT(*) AS n FROM files a, files b");
    for (int file = 2; file < 20; file++) {
      write(file + ".csv", "1," + file + "\n2,0\n");
      assertThat(twins.agree("SELECT * FROM v").view()).isNull();
      assertThat(twins.status("v", "last_refresh, row_count")).isEqualTo("INCREMENTAL|" + file);
    }
    assertThat(twins.agree("SELECT * FROM v").view()).isEqualTo("dbo.v");
    twins.agree("SELECT * FROM pairs");
    assertThat(twins.status("pairs", "last_refresh")).isEqualTo("FULL");
    assertThat(twins.agree("SELECT * FROM pairs").view()).isEqualTo("dbo.pairs");
  }

  @Test
  void aViewOverOpenRowsetFollowsADeltaTable() throws IOException, SQLException {
    DeltaFixture delta = DeltaFixture.create(folder.resolveSibling("delta"));
    String first = delta.append("a", 1, 2);
    twins.execute(
        "SET RESULT_SET_CACHING OFF",
        "DROP EXTERNAL TABLE files",
        "CREATE VIEW files AS SELECT part AS k, id AS n FROM OPENROWSET(BULK 'delta', DATA_SOURCE = 'lake', FORMAT = 'DELTA') AS r",
        VIEW);
    delta.append("b", 3);
    assertRefreshed("INCREMENTAL|2");
    delta.remove(first);
    assertRefreshed("FULL|1");
  }

  @Test
  void aViewFollowsTheNamesInItsQuery() throws SQLException {
    twins.execute(VIEW, "SET RESULT_SET_CACHING OFF", "RENAME OBJECT files TO old");
    assertThat(twins.status("v", "state, reason")).startsWith("UNUSABLE|Invalid object name");
    twins.execute("CREATE TABLE files (k varchar(5), n bigint); INSERT files VALUES ('x', 1)");
    assertRefreshed("FULL|1");
    assertThatThrownBy(() -> twins.execute("ALTER VIEW v AS SELECT 1 AS n"))
        .hasMessageContaining("drop it and create it again");
  }

  @Test
  void aDatabaseIsCachedOnlyUnderMaxStaleness() throws SQLException {
    String file = folder.resolveSibling("shop.db").toString();
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite:" + file)) {
      Sql.execute(sqlite, "CREATE TABLE t (n INTEGER)", "INSERT INTO t VALUES (1)");
      twins.execute(
          "CREATE EXTERNAL DATA SOURCE shop WITH (LOCATION = 'sqlite://" + file + "')",
          "CREATE EXTERNAL TABLE t (n bigint) WITH (LOCATION = 't', DATA_SOURCE = shop)");
      String sum = "SELECT SUM(n) FROM t";
      assertThat(twins.agree(sum).resultCache()).isEqualTo(-16);
      assertThatThrownBy(
              () -> twins.execute("CREATE MATERIALIZED VIEW v AS SELECT SUM(n) AS n FROM t"))
          .hasMessageContaining("MAX_STALENESS");

      twins.execute("ALTER EXTERNAL DATA SOURCE shop SET MAX_STALENESS = '1 hour'", sum);
      Sql.execute(sqlite, "INSERT INTO t VALUES (1)");
      assertThat(Sql.rows(twins.fast, sum)).containsExactly("1");

      twins.execute(
          "ALTER EXTERNAL TABLE t SET MAX_STALENESS = '1 second'",
          "CREATE MATERIALIZED VIEW v AS SELECT SUM(n) AS n FROM t",
          sum);
      Sql.execute(sqlite, "INSERT INTO t VALUES (1)");
      Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
      assertThat(Sql.rows(twins.fast, sum)).containsExactly("3");

      twins.execute(
          "ALTER EXTERNAL TABLE t SET MAX_STALENESS = '0 seconds'",
          "CREATE MATERIALIZED VIEW mixed WITH (MAX_STALENESS = '1 day') AS SELECT k, SUM(t.n) AS n FROM t, files GROUP BY k");
      assertThat(twins.agree("SELECT SUM(t.n) FROM t, files"))
          .isEqualTo(new Twins.Outcome("dbo.mixed", -16, false, 0));
    }
  }

  @Test
  void viewsOutlastARestartAndRollBackWithTheirTransaction() throws SQLException {
    twins.execute(
        VIEW,
        "CREATE MATERIALIZED VIEW local AS SELECT SUM(k) AS k FROM kept",
        "BEGIN TRAN; INSERT kept VALUES (5); CREATE MATERIALIZED VIEW undone AS SELECT k FROM kept; ROLLBACK");
    twins.close();
    gateway.restart();
    try (Connection session = gateway.connect(twins.database)) {
      assertThat(Sql.rows(session, "SELECT name, state FROM sys.materialized_views"))
          .containsExactly("v|FRESH", "local|FRESH");
      assertThat(Sql.rows(session, "SELECT SUM(n), (SELECT SUM(k) FROM kept) FROM files"))
          .containsExactly("30|1");
      assertThat(Twins.latest(session).view()).isEqualTo("dbo.v, dbo.local");
    }
  }

  /** The view is stale: the next query must pass it over, and a later one find it refreshed. */
  private void assertRefreshed(String kindAndRows) throws SQLException {
    assertThat(twins.agree("SELECT * FROM v").view()).isNull();
    assertThat(twins.status("v", "state, last_refresh, row_count"))
        .isEqualTo("FRESH|" + kindAndRows);
    assertThat(twins.agree(TOTALS).view()).isEqualTo("dbo.v");
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }
}
