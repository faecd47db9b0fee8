package dev.sluice.sqltests.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.admission.LoadLimits;
import dev.sluice.admission.LoadLimits.Quota;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.net.HttpURLConnection;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** A gateway with one turn, so that a turn which is not given back stops everything. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(60)
class QueueTest {
  private static final String ENDLESS =
      "SELECT COUNT(*) FROM n a, n b, n c, n d WHERE (a.i + b.i + c.i + d.i) % 7 = 3";
  private static final String MANY_ROWS = "SELECT a.i, b.i FROM n a, n b";

  private final ExecutorService clients = Executors.newCachedThreadPool();
  private TestGateway gateway;
  private Connection admin;

  @BeforeAll
  void start() throws Exception {
    Quota two = new Quota(100, 2);
    LoadLimits limits = new LoadLimits(new Quota(1, 1), two, Duration.ofMinutes(2), two, two);
    gateway = TestGateway.start(settings -> settings.withLoadLimits(limits));
    admin = gateway.connect();
    Sql.execute(admin, "SELECT value AS i INTO n FROM GENERATE_SERIES(1, 2000)");
  }

  @AfterAll
  void stop() throws Exception {
    gateway.close();
    clients.shutdownNow();
  }

  @Test
  void statementsWaitAreRefusedOrGiveUpWhileAnAdministratorLooksAndKills() throws Exception {
    Future<List<String>> hog = clients.submit(() -> gateway.rows(ENDLESS));
    String hogId = awaitRequest(ENDLESS, "Running");
    Future<List<String>> patient = clients.submit(() -> gateway.rows("SELECT 41"));
    awaitRequest("SELECT 41", "Suspended");
    try (Connection connection = gateway.connect();
        Statement statement = connection.createStatement()) {
      Future<?> cancelled = clients.submit(() -> statement.execute("SELECT 42"));
      awaitRequest("SELECT 42", "Suspended");
      assertFails("53400", "at most 2 waiting", () -> gateway.rows("SELECT 43"));
      assertFails("53400", "at most 2 waiting", () -> asStockClient("SELECT 43"));
      statement.cancel();
      assertFails("HY008", "cancelled", cancelled::get);
      statement.setQueryTimeout(1);
      assertFails("HYT00", "timeout", () -> statement.execute("SELECT 44"));
    }
    Sql.execute(admin, "KILL " + Sql.literal(hogId));
    assertFails("HY008", "by KILL", hog::get);
    assertThat(patient.get()).containsExactly("41");
    assertFails("42S02", hogId, () -> Sql.execute(admin, "KILL " + Sql.literal(hogId)));
  }

  @Test
  void anIdleReaderHoldsNoTurnAndNorDoesOneWhoWaitsForItsResult() throws Exception {
    try (Connection reader = gateway.connect();
        ResultSet idle = reader.createStatement().executeQuery(MANY_ROWS);
        Connection second = gateway.connect();
        ResultSet same = second.createStatement().executeQuery(MANY_ROWS)) {
      assertThat(gateway.rows("SELECT COUNT(*) FROM n")).containsExactly("2000");
      assertThat(same.next()).isTrue();
      Sql.execute(admin, "KILL " + Sql.literal(awaitRequest(MANY_ROWS, "Running")));
      assertFails("HY008", "by KILL", () -> Sql.rows(idle));
    }
  }

  @Test
  void aWriterThatWaitsForATableLetsItsHolderGoOn() throws Exception {
    try (Connection holder = gateway.connect()) {
      Sql.execute(holder, "SELECT 1 AS i INTO claimed", "BEGIN TRAN", "UPDATE claimed SET i = 2");
      Future<?> waiter = inBackground("UPDATE claimed SET i = i * 10");
      awaitRequest("UPDATE claimed SET i = i * 10", "Suspended");
      Sql.execute(holder, "UPDATE claimed SET i = i + 1", "COMMIT");
      waiter.get();
      assertThat(Sql.rows(holder, "SELECT i FROM claimed")).containsExactly("30");
    }
  }

  @Test
  void aStatementThatWaitsForASourcesPoolLetsItsHolderGoOn() throws Exception {
    String file = gateway.lake().resolve("source.db").toString();
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite:" + file)) {
      Sql.execute(sqlite, "CREATE TABLE t (i integer)", "INSERT INTO t VALUES (7)");
    }
    Sql.execute(
        admin,
        "CREATE MASTER KEY",
        "CREATE EXTERNAL DATA SOURCE s WITH (LOCATION = %s, CONNECTION_OPTIONS = 'Max Pool Size=1')"
            .formatted(Sql.literal("sqlite://" + file)),
        "CREATE EXTERNAL TABLE t WITH (DATA_SOURCE = s, LOCATION = 'main.t')");
    Future<List<String>> waiter;
    try (Connection holder = gateway.connect();
        ResultSet open = holder.createStatement().executeQuery("SELECT * FROM t, n a, n b")) {
      waiter = clients.submit(() -> gateway.rows("SELECT i FROM t"));
      awaitRequest("SELECT i FROM t", "Suspended");
      assertThat(Sql.rows(holder, "SELECT 1")).containsExactly("1");
      assertThat(open.next()).isTrue();
    }
    assertThat(waiter.get()).containsExactly("7");
  }

  @Test
  void killingASessionEndsItsLoopAndItsTransaction() throws Exception {
    try (Connection victim = gateway.connect()) {
      Sql.execute(victim, "SELECT 1 AS i INTO kept");
      String number = Sql.rows(victim, "SELECT @@SPID").get(0);
      assertFails("22023", "its own session", () -> Sql.execute(victim, "KILL " + number));
      victim.setAutoCommit(false);
      Sql.execute(victim, "UPDATE kept SET i = 2");
      Future<?> loop =
          clients.submit(
              () -> victim.createStatement().execute("DECLARE @i int WHILE 1 = 1 SET @i = 1"));
      await(
          "SELECT 1 FROM sys.dm_pdw_exec_sessions WHERE status = 'Active' AND is_transactional = 1");
      Sql.execute(admin, "KILL " + number);
      assertThatThrownBy(loop::get).hasCauseInstanceOf(SQLException.class);
      assertThatThrownBy(victim::commit).isInstanceOf(SQLException.class);
      assertThat(victim.isValid(0)).isFalse();
      Sql.execute(admin, "UPDATE kept SET i = i + 10");
      assertThat(Sql.rows(admin, "SELECT i FROM kept")).containsExactly("11");
    }
  }

  @Test
  void aUserHasSoManyConnectionsAndResultsAndKillsOnlyTheirOwn() throws Exception {
    Sql.execute(admin, "CREATE USER ann WITH PASSWORD = 'Ann-pass-4711'");
    String adminsNumber = Sql.rows(admin, "SELECT @@SPID").get(0);
    try (Connection first = connectAnn();
        Connection second = connectAnn()) {
      assertFails("53400", "--max-user-connections", this::connectAnn);
      assertFails("42S02", "may end", () -> Sql.execute(first, "KILL " + adminsNumber));
      String rows = "SELECT value FROM GENERATE_SERIES(1, 9000000)";
      first.createStatement().executeQuery(rows);
      Statement open = second.createStatement();
      open.executeQuery(rows);
      assertFails("53400", "--max-user-cursors", () -> Sql.rows(first, "SELECT 1"));
      open.close();
      Sql.execute(second, "KILL " + Sql.rows(first, "SELECT @@SPID").get(0));
      assertThat(first.isValid(0)).isFalse();
    }
  }

  @Test
  void aStoppingGatewayLetsATransactionFinishAndCancelsWhatDoesNot() throws Exception {
    try (Connection writer = gateway.connect()) {
      Sql.execute(writer, "CREATE TABLE last (i int)", "BEGIN TRAN", "INSERT INTO last VALUES (1)");
      Future<?> loop = inBackground("DECLARE @i int WHILE 1 = 1 SET @i = 1");
      await("SELECT 1 FROM sys.dm_pdw_exec_sessions WHERE status = 'Active' HAVING COUNT(*) = 2");
      assertThat(health()).isEqualTo(200);
      Future<?> patientDrain = clients.submit(() -> gateway.drain(Duration.ofMinutes(2)));
      while (health() != 503) {
        Thread.sleep(10);
      }
      Sql.execute(writer, "INSERT INTO last VALUES (2)", "COMMIT");
      assertFails("57P01", "stopping", () -> Sql.rows(writer, "SELECT 1"));
      assertFails("57P01", "stopping", () -> asStockClient("SELECT 1"));
      assertThat(loop).isNotDone();

      gateway.drain(Duration.ZERO);
      assertFails("HY008", "stopping", loop::get);
      patientDrain.get();
    } finally {
      gateway.restart();
      admin = gateway.connect();
    }
    assertThat(Sql.rows(admin, "SELECT SUM(i) FROM last")).containsExactly("3");
  }

  private Connection connectAnn() throws SQLException {
    return DriverManager.getConnection(gateway.jdbcUrl(), "ann", "Ann-pass-4711");
  }

  private Future<?> inBackground(String script) {
    return clients.submit(
        () -> {
          gateway.execute(script);
          return script;
        });
  }

  private void asStockClient(String query) throws SQLException {
    try (Connection stock =
        DriverManager.getConnection(
            "jdbc:avatica:remote:url=" + httpUrl(), "admin", TestGateway.PASSWORD)) {
      Sql.rows(stock, query);
    }
  }

  private int health() throws Exception {
    return ((HttpURLConnection) URI.create(httpUrl() + "/health").toURL().openConnection())
        .getResponseCode();
  }

  private String httpUrl() {
    return gateway.jdbcUrl().replace("jdbc:sluice", "http");
  }

  private String awaitRequest(String command, String status) throws Exception {
    return await(
        "SELECT request_id FROM sys.dm_pdw_exec_requests WHERE command = %s AND status = %s ORDER BY submit_time"
            .formatted(Sql.literal(command), Sql.literal(status)));
  }

  private String await(String query) throws Exception {
    List<String> rows = Sql.rows(admin, query);
    for (; rows.isEmpty(); rows = Sql.rows(admin, query)) {
      Thread.sleep(10);
    }
    return rows.get(0);
  }

  private static void assertFails(String sqlState, String words, ThrowingCallable call) {
    assertThatThrownBy(call)
        .extracting(thrown -> thrown instanceof SQLException ? thrown : thrown.getCause())
        .isInstanceOfSatisfying(
            SQLException.class,
            e -> {
              assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo(sqlState);
              assertThat(e.getMessage()).contains(words);
            });
  }
}
