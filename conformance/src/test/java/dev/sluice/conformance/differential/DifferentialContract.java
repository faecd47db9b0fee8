package dev.sluice.conformance.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.conformance.differential.Comparison.Count;
import dev.sluice.type.Collation;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Pushdown on, pushdown off and Parquet give the same answers.
 *
 * <p>The properties {@code sluice.differential.seed}, {@code .count} and {@code .collation} change
 * a run. The seed deals the rows, and the queries are numbered upwards from it. To run one query
 * again, keep the seed and set {@code .first} to its number and {@code .count} to 1.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class DifferentialContract {
  private static final String PROPERTY = "sluice.differential.";
  static final long SEED = Long.getLong(PROPERTY + "seed", 1);
  private static final int CLIENTS = 2;
  private static final int MOST_FAILURES = 40;
  private static final int PROGRESS_EVERY = 500;

  /** Shares of fewer queries than this are chance. */
  private static final int ENOUGH_FOR_SHARES = 100;

  final Deque<AutoCloseable> servers = new ArrayDeque<>();
  Copies copies;

  abstract void startSources() throws Exception;

  abstract Copies newCopies(Collation collation) throws Exception;

  abstract int queriesInFullRun();

  /** Whether the run's queries went where they should. */
  void checkPlaces(Copies used) throws SQLException {}

  @BeforeAll
  void start() throws Exception {
    startSources();
    copies =
        newCopies(
            Collation.named(System.getProperty(PROPERTY + "collation", Collation.EXACT.name())));
    servers.push(copies);
  }

  @AfterAll
  void stop() throws Exception {
    for (AutoCloseable server : servers) {
      server.close();
    }
  }

  @Test
  void shortRun() throws Exception {
    run(copies, SEED, 120);
  }

  @Test
  void shortRunInACaseBlindDatabase() throws Exception {
    try (Copies blind = newCopies(Collation.named("SQL_Latin1_General_CP1_CI_AS"))) {
      run(blind, SEED + 120, 40);
    }
  }

  @Test
  @Tag("long")
  void fullRun() throws Exception {
    run(copies, SEED, queriesInFullRun());
  }

  /** The data itself, and what random queries once found. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM {source}.many",
        "WITH c AS (SELECT id, k FROM {source}.many WHERE n > 0) SELECT a.id, b.id AS other FROM c a JOIN c b ON a.k = b.id",
        "WITH c AS (SELECT id, k FROM {source}.many) SELECT id FROM c a WHERE EXISTS (SELECT 1 FROM c b WHERE b.k = a.id)",
        "SELECT SUM(CAST(big AS decimal(20,0))) AS c0 FROM {source}.many WHERE big > 0",
        "SELECT id, rate / NULLIF(price, 0) AS c1, price % 0.3 AS c2, n / 7.0 AS c3 FROM {source}.many",
        "SELECT id FROM {source}.many WHERE flag = 1 OR flag NOT IN (1, NULL)",
        "SELECT COALESCE(flag, CAST(1 AS bit)) AS c0, IIF(k > 1, flag, NULL) AS c1 FROM {source}.many"
      })
  void agreeOn(String query) throws SQLException {
    Comparison comparison = new Comparison(copies.collation());
    try (Connection connection = copies.connect()) {
      comparison.check(
          new RandomQuery(1, query, false, false, false, true), copies.schemas(), connection);
    }
    assertThat(comparison.failures()).isEmpty();
    assertThat(comparison.count(Count.WITH_ROWS)).isOne();
  }

  /** No plan can answer these without meeting the bad row, so none may answer. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id / k FROM %s.many",
        "SELECT id %% k FROM %s.many",
        "SELECT rate / price FROM %s.many",
        "SELECT 1 / f FROM %s.many",
        "SELECT COUNT(*) FROM %s.many WHERE id / k > 2",
        "SELECT n + 1 FROM %s.many",
        "SELECT MAX(n * 2) FROM %s.many",
        "SELECT COUNT(*) FROM %s.many WHERE n + n > id",
        "SELECT MAX(small + small) FROM %s.many",
        "SELECT MIN(big - 1) FROM %s.many",
        "SELECT MAX(- n) FROM %s.many",
        "SELECT MAX(ABS(big)) FROM %s.many",
        "SELECT MAX(wide + wide) FROM %s.many",
        "SELECT MAX(far_f * 10) FROM %s.many",
        "SELECT MAX(CAST(big AS int)) FROM %s.many",
        "SELECT MAX(CAST(rate AS decimal(5,1))) FROM %s.many",
        "SELECT MAX(CAST(s AS int)) FROM %s.many",
        "SELECT SUM(big) FROM %s.many WHERE big > 0",
        "SELECT SUM(wide) FROM %s.many WHERE wide > 0",
        "SELECT MAX(DATEADD(day, 1, far_born)) FROM %s.many",
        "SELECT MIN(DATEADD(year, -1, far_seen)) FROM %s.many",
        "SELECT MAX(LEFT(s, k)) FROM %s.many",
        "SELECT MAX(SQRT(f)) FROM %s.many"
      })
  void allFailOn(String query) throws SQLException {
    try (Connection connection = copies.connect()) {
      for (String schema : copies.schemas()) {
        String hint = schema.equals(Copies.CLUSTER) ? " OPTION (FORCE EXTERNALPUSHDOWN)" : "";
        assertThat(Outcome.of(connection, query.formatted(schema) + hint, false))
            .as(query.formatted(schema).replace("%", "%%"))
            .isInstanceOfSatisfying(
                Outcome.Failed.class,
                failed ->
                    assertThat(failed.sqlState()).as("%s: %s", schema, failed).startsWith("22"));
      }
    }
  }

  private void run(Copies copies, long usualFirst, int usualCount) throws Exception {
    long first = Long.getLong(PROPERTY + "first", usualFirst);
    int count = Integer.getInteger(PROPERTY + "count", usualCount);
    Comparison comparison = new Comparison(copies.collation());
    AtomicInteger next = new AtomicInteger();
    Callable<Void> client =
        () -> {
          try (Connection connection = copies.connect()) {
            for (int index = next.getAndIncrement();
                index < count && comparison.failures().size() < MOST_FAILURES;
                index = next.getAndIncrement()) {
              comparison.check(
                  QueryGenerator.generate(first + index), copies.schemas(), connection);
              if ((index + 1) % PROGRESS_EVERY == 0) {
                System.out.println(comparison);
              }
            }
          }
          return null;
        };
    ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
    try {
      for (Future<Void> finished : clients.invokeAll(Collections.nCopies(CLIENTS, client))) {
        finished.get();
      }
    } finally {
      clients.shutdownNow();
    }
    System.out.println("Seed " + SEED + ", " + copies.collation().name() + ": " + comparison);

    assertThat(comparison.failures()).as("disagreements with seed %s", SEED).isEmpty();
    if (count >= ENOUGH_FOR_SHARES) {
      int otherCopies = copies.schemas().size() - 1;
      assertThat(comparison.count(Count.COMPARED)).isGreaterThan(count * otherCopies * 9 / 10);
      assertThat(comparison.count(Count.WITH_ROWS)).isGreaterThan(count * 6 / 10);
      for (String schema : copies.schemas().stream().filter(Copies::hasPushdown).toList()) {
        // SQLite is sent only integers and text.
        double least = schema.startsWith("sqlite") ? 0.1 : 0.25;
        assertThat(comparison.pushedShare(schema)).as("pushed to %s", schema).isGreaterThan(least);
      }
      checkPlaces(copies);
    }
  }
}
