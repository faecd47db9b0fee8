package dev.sluice.conformance.federation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.DatabaseServer;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A join holds several scans open at once, so queries could wait for each other's connections. */
class SmallPoolTest {
  private static final int CLIENTS = 8;
  private static final int POOL_SIZE = 4;

  /** More than one fetch, so that a scan keeps its connection for a while. */
  private static final long ROWS = 30_000;

  /** Which source has each table of a join. Some want more of a source than its pool holds. */
  private static final List<String> LAYOUTS = List.of("pmpmpm", "mpmpmp", "pppppm", "mmpmmm");

  @Test
  void eightClientsFinishSixWayJoins() throws Exception {
    try (DatabaseServer postgres = Backend.POSTGRESQL.start();
        DatabaseServer mariaDb = Backend.MARIADB.start();
        TestGateway gateway = TestGateway.start()) {
      try (Connection connection = gateway.connect()) {
        prepare(connection, "p", Backend.POSTGRESQL, postgres);
        prepare(connection, "m", Backend.MARIADB, mariaDb);
      }
      List<Callable<Void>> clients =
          IntStream.range(0, CLIENTS)
              .<Callable<Void>>mapToObj(client -> () -> runEveryLayout(gateway, client))
              .toList();
      ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
      try {
        // The limit only turns a deadlock into a failure.
        for (Future<Void> client : threads.invokeAll(clients, 5, TimeUnit.MINUTES)) {
          client.get();
        }
      } finally {
        threads.shutdownNow();
      }
      try (Connection direct = postgres.connect()) {
        String pooled = "SELECT COUNT(*) FROM pg_stat_activity WHERE application_name = 'Sluice'";
        assertThat(Integer.parseInt(Sql.rows(direct, pooled).get(0))).isBetween(1, POOL_SIZE);
      }
    }
  }

  private static void prepare(
      Connection gateway, String name, Backend backend, DatabaseServer server) throws SQLException {
    server.execute(
        "CREATE TABLE " + name + " (id int PRIMARY KEY, successor int)",
        "INSERT INTO %s SELECT seq, seq + 1 FROM %s".formatted(name, backend.series(ROWS)));
    Sources.declare(
        gateway, name, server, "CONNECTION_OPTIONS = 'Max Pool Size=" + POOL_SIZE + "'");
    Sources.mount(gateway, name, server, name);
  }

  private static Void runEveryLayout(TestGateway gateway, int client) throws SQLException {
    // Each row leads to the next, so the last five begin no chain of six.
    long chains = ROWS - 5;
    String expected = chains + "|" + (chains * (chains + 1) / 2 + chains * 5);
    try (Connection connection = gateway.connect()) {
      for (int turn = 0; turn < LAYOUTS.size(); turn++) {
        String query = join(LAYOUTS.get((client + turn) % LAYOUTS.size()));
        // Without pushdown, each of the six tables is a scan of its own.
        String hint = client % 3 == 0 ? "" : " OPTION (DISABLE EXTERNALPUSHDOWN)";
        assertThat(Sql.rows(connection, query + hint)).as(query + hint).containsExactly(expected);
      }
    }
    return null;
  }

  private static String join(String layout) {
    List<String> tables = new ArrayList<>(List.of(layout.charAt(0) + " t0"));
    for (int index = 1; index < layout.length(); index++) {
      tables.add(
          "%s t%s ON t%s.id = t%s.successor"
              .formatted(layout.charAt(index), index, index, index - 1));
    }
    return "SELECT COUNT(*), SUM(t5.id) FROM " + String.join(" JOIN ", tables);
  }
}
