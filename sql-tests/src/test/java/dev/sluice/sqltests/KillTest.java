package dev.sluice.sqltests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.GatewayProcess;
import dev.sluice.testing.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code kill -9} at random moments of DDL, inserts, exports and refreshes. */
class KillTest {
  private static final List<String> QUICK_START =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
  private static final int ROWS = 300;
  private static final String NUMBERS = "SELECT n % 3 AS part, n FROM numbers";
  private static final String WHOLE = ROWS + "|" + ROWS * (ROWS - 1) / 2;

  @TempDir Path data;
  @TempDir Path lake;

  /** Of each kind of work: the numbers of those begun, and of those acknowledged. */
  private static final class Work {
    final Set<Integer> begun = new ConcurrentSkipListSet<>();
    final Set<Integer> acknowledged = new ConcurrentSkipListSet<>();
    final IntFunction<String> script;

    Work(IntFunction<String> script) {
      this.script = script;
    }

    /** What is found must be all that was acknowledged, and nothing that was never begun. */
    void check(List<String> found) {
      assertThat(found.stream().map(Integer::valueOf).toList())
          .doesNotHaveDuplicates()
          .containsAll(acknowledged)
          .allMatch(begun::contains);
    }
  }

  private final AtomicInteger next = new AtomicInteger();
  private final Work inserts =
      new Work(
          "BEGIN TRAN; INSERT events SELECT %1$s, n FROM numbers; INSERT marks VALUES (%1$s); COMMIT"
              ::formatted);
  private final Work tables =
      new Work(
          "SELECT n INTO t%1$s FROM numbers; ALTER TABLE t%1$s ADD m int NOT NULL DEFAULT 1"
              ::formatted);
  private final Work views =
      new Work(("CREATE MATERIALIZED VIEW v%1$s AS SELECT n, %1$s AS id FROM numbers")::formatted);
  private final Work exports =
      new Work(
          id ->
              "CREATE EXTERNAL TABLE x%1$s WITH (LOCATION = 'x%1$s', DATA_SOURCE = lake, FILE_FORMAT = pq, PARTITION_BY = (part)) AS %2$s"
                  .formatted(id, NUMBERS));
  private final Work refreshes =
      new Work(
          id ->
              id % 2 == 0 ? "SELECT SUM(n) FROM events" : "ALTER MATERIALIZED VIEW totals REBUILD");

  @Test
  @Tag("long")
  void losesNothingAcknowledgedAndLeavesNothingHalfMade() throws Exception {
    int times = Integer.getInteger("sluice.rounds", 100);
    Random random = new Random(Long.getLong("sluice.seed", 1));
    for (int round = 0; round <= times; round++) {
      try (GatewayProcess server =
              GatewayProcess.start(data, QUICK_START, "--allow-dir", lake.toString());
          Connection session = server.connect()) {
        if (round == 0) {
          define(session);
        } else {
          verify(session);
        }
        if (round < times) {
          workUntilKilled(server, random);
        }
        assertThat(server.log()).doesNotContain("Exception");
      }
    }
    System.out.printf("%s kills, among %s scripts%n", times, next.get());
  }

  private void define(Connection session) throws SQLException {
    Sql.execute(
        session,
        """
        CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = '%s');
        CREATE EXTERNAL FILE FORMAT pq WITH (FORMAT_TYPE = PARQUET);
        WITH c AS (SELECT 0 AS n UNION ALL SELECT n + 1 FROM c WHERE n < %s)
        SELECT n INTO numbers FROM c OPTION (MAXRECURSION 0);
        CREATE TABLE events (id int, n int); CREATE TABLE marks (id int);
        CREATE MATERIALIZED VIEW totals AS SELECT id, SUM(n) AS n FROM events GROUP BY id
        """
            .formatted(lake.toUri(), ROWS - 1));
  }

  /** Each kind has been acknowledged once before the kill, so all are past their class loading. */
  private void workUntilKilled(GatewayProcess server, Random random) throws Exception {
    List<Work> kinds = List.of(inserts, tables, views, exports, refreshes);
    CountDownLatch underWay = new CountDownLatch(kinds.size());
    AtomicBoolean killed = new AtomicBoolean();
    ExecutorService clients = Executors.newCachedThreadPool();
    List<Future<?>> running = new ArrayList<>();
    for (Work work : kinds) {
      running.add(clients.submit(() -> repeat(work, server, underWay, killed)));
    }
    boolean started = underWay.await(2, TimeUnit.MINUTES);
    Thread.sleep(random.nextInt(300));
    killed.set(true);
    server.kill();
    clients.shutdown();
    for (Future<?> client : running) {
      client.get();
    }
    assertThat(started).isTrue();
  }

  private Work repeat(
      Work work, GatewayProcess server, CountDownLatch underWay, AtomicBoolean killed)
      throws SQLException {
    try (Connection session = server.connect()) {
      for (int done = 0; ; done++) {
        int id = next.incrementAndGet();
        work.begun.add(id);
        Sql.execute(session, work.script.apply(id));
        work.acknowledged.add(id);
        if (done == 0) {
          underWay.countDown();
        }
      }
    } catch (SQLException e) {
      if (!killed.get()) {
        throw e;
      }
      return work;
    }
  }

  /**
   * Checks the round before, and then drops its objects, so that a round takes no longer than the
   * last.
   */
  private void verify(Connection session) throws SQLException {
    inserts.check(Sql.rows(session, "SELECT id FROM marks"));
    assertThat(Sql.rows(session, "SELECT id, n FROM totals ORDER BY id"))
        .isEqualTo(
            Sql.rows(session, "SELECT id, (SELECT SUM(n) FROM numbers) FROM marks ORDER BY id"));
    List<String> exported = verifyAndDrop(session, exports, "x", "EXTERNAL TABLE");
    for (int id : exports.begun) {
      if (!exported.contains(String.valueOf(id))) {
        verifyUnfinishedExport(session, id);
      }
    }
    for (int id : tables.acknowledged) {
      assertThat(Sql.rows(session, "SELECT SUM(m) FROM t" + id)).containsExactly("" + ROWS);
    }
    verifyAndDrop(session, tables, "t", "TABLE");
    assertThat(Sql.rows(session, "SELECT name FROM sys.materialized_views WHERE row_count IS NULL"))
        .isEmpty();
    verifyAndDrop(session, views, "v", "VIEW");
    for (Work work : List.of(exports, tables, views)) {
      work.begun.clear();
      work.acknowledged.clear();
    }
  }

  private static List<String> verifyAndDrop(
      Connection session, Work work, String prefix, String kind) throws SQLException {
    List<String> ids =
        Sql.rows(
            session,
            "SELECT SUBSTRING(name, 2, 9) FROM sys.objects WHERE name LIKE '" + prefix + "[0-9]%'");
    work.check(ids);
    for (String id : ids) {
      assertThat(Sql.rows(session, "SELECT COUNT(*), SUM(n) FROM " + prefix + id))
          .containsExactly(WHOLE);
      Sql.execute(session, "DROP " + kind + " " + prefix + id);
    }
    return ids;
  }

  /** Its folder reads as all the rows, if only the catalog was left to write, or else as none. */
  private static void verifyUnfinishedExport(Connection session, int id) throws SQLException {
    try {
      assertThat(
              Sql.rows(
                  session,
                  "SELECT COUNT(*), SUM(n) FROM OPENROWSET(BULK 'x%s/**', DATA_SOURCE = 'lake', FORMAT = 'PARQUET') WITH (n int) AS r"
                      .formatted(id)))
          .isIn(List.of(WHOLE), List.of("0|NULL"));
    } catch (SQLException e) {
      assertThat((Throwable) e).hasMessageContaining("does not exist");
    }
  }
}
