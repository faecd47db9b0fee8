package dev.sluice.conformance.soak;

import static dev.sluice.conformance.soak.Rig.AMOUNTS;
import static dev.sluice.conformance.soak.Rig.CUSTOMERS;
import static dev.sluice.conformance.soak.Rig.REGIONS;
import static dev.sluice.conformance.soak.Rig.SALES;

import com.google.common.collect.ImmutableSet;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.testing.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** One connection, which does jobs and checks their answers. */
final class Client implements AutoCloseable {
  private static final List<String> BY_AMOUNT = totals((id, key) -> id % AMOUNTS >= key);
  private static final List<String> BY_REGION =
      totals((id, key) -> id % CUSTOMERS % REGIONS == key);
  private static final Duration IDLE_READER = Duration.ofMillis(300);

  /** The kinds of work, with the sources that each needs. */
  enum Job {
    LAKE(Source.AZURITE),
    CACHED_LAKE(Source.AZURITE),
    DATABASE(Source.POSTGRESQL),
    JOIN(Source.AZURITE, Source.POSTGRESQL),
    DML,
    CANCEL(Source.AZURITE, Source.POSTGRESQL),
    ABANDON(Source.AZURITE, Source.POSTGRESQL);

    final ImmutableSet<Source> sources;

    Job(Source... sources) {
      this.sources = ImmutableSet.copyOf(sources);
    }
  }

  enum Source {
    POSTGRESQL,
    AZURITE
  }

  static final class WrongAnswer extends Exception {
    private static final long serialVersionUID = 1L;

    WrongAnswer(String message) {
      super(message);
    }
  }

  private final Connection connection;
  private final int number;
  private final Random random;
  private final ScheduledExecutorService canceller;

  /** Its result is left open until the next one replaces it, or the connection closes. */
  private final Statement forgotten;

  private int counter;

  Client(Connection connection, int number, ScheduledExecutorService canceller)
      throws SQLException {
    this.connection = connection;
    this.number = number;
    this.random = new Random(number);
    this.canceller = canceller;
    this.forgotten = connection.createStatement();
    Sql.execute(
        connection,
        "SET RESULT_SET_CACHING OFF",
        "DELETE FROM counters WHERE client = %1$s; INSERT INTO counters VALUES (%1$s, 0)"
            .formatted(number));
  }

  Job pick(List<Job> jobs) {
    return jobs.get(random.nextInt(jobs.size()));
  }

  void run(Job job) throws SQLException, WrongAnswer {
    int key = random.nextInt(REGIONS);
    switch (job) {
      case LAKE -> readLake(key);
      case CACHED_LAKE -> {
        Sql.execute(connection, "SET RESULT_SET_CACHING ON");
        try {
          readLake(key);
        } finally {
          Sql.execute(connection, "SET RESULT_SET_CACHING OFF");
        }
      }
      case DATABASE ->
          expect(
              CUSTOMERS / REGIONS + "|" + key,
              "SELECT COUNT(*), MIN(id) FROM customers WHERE region = " + key);
      case JOIN ->
          expect(
              BY_REGION.get(key),
              "SELECT COUNT(*), SUM(amount) FROM sales s JOIN customers c ON c.id = s.customer WHERE region = "
                  + key);
      case DML -> {
        Sql.execute(connection, "UPDATE counters SET n = n + 1 WHERE client = " + number);
        expect(Integer.toString(++counter), "SELECT n FROM counters WHERE client = " + number);
      }
      case CANCEL -> cancel();
      case ABANDON -> abandon();
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private void readLake(int key) throws SQLException, WrongAnswer {
    expect(BY_AMOUNT.get(key), "SELECT COUNT(*), SUM(amount) FROM sales WHERE amount >= " + key);
  }

  /** The cancel meets the query in the queue, at a source or in the engine, as it happens. */
  private void cancel() throws SQLException, WrongAnswer {
    try (Statement statement = connection.createStatement()) {
      Future<?> cancels =
          canceller.scheduleWithFixedDelay(
              () -> cancelQuietly(statement), random.nextInt(1500), 200, TimeUnit.MILLISECONDS);
      try {
        statement.execute(
            "SELECT COUNT(*) FROM sales a, sales b, customers c WHERE (a.id + b.id + c.id) % 7 = 3");
        throw new WrongAnswer("A query that takes days ended without an error.");
      } catch (SQLException e) {
        if (!"HY008".equals(e.getSQLState())) {
          throw e;
        }
      } finally {
        cancels.cancel(false);
      }
    }
  }

  private static void cancelQuietly(Statement statement) {
    try {
      statement.cancel();
    } catch (SQLException closedMeanwhile) {
      // The query has ended, which is all that was wanted.
    }
  }

  /**
   * A result that holds a pooled connection is closed after a while, and one of the lake's never.
   */
  private void abandon() throws SQLException, WrongAnswer {
    try (Statement statement = connection.createStatement()) {
      checkFirst(
          statement.executeQuery(
              "SELECT c.id, c.region FROM customers c, sales s WHERE s.id < 100"),
          REGIONS);
      Uninterruptibles.sleepUninterruptibly(IDLE_READER);
    }
    checkFirst(forgotten.executeQuery("SELECT id, amount, customer, id, id FROM sales"), AMOUNTS);
  }

  private static void checkFirst(ResultSet rows, int modulus) throws SQLException, WrongAnswer {
    if (!rows.next() || rows.getInt(1) % modulus != rows.getInt(2)) {
      throw new WrongAnswer("The first row of an abandoned result is missing or wrong.");
    }
  }

  private void expect(String row, String query) throws SQLException, WrongAnswer {
    List<String> rows = Sql.rows(connection, query);
    if (!rows.equals(List.of(row))) {
      throw new WrongAnswer("%s gave %s, and not %s".formatted(query, rows, row));
    }
  }

  /** For each key, the count and the sum of the sales that are chosen by their id. */
  private static List<String> totals(BiPredicate<Integer, Integer> chosen) {
    return IntStream.range(0, REGIONS)
        .mapToObj(
            key -> {
              IntSummaryStatistics amounts =
                  IntStream.range(0, SALES)
                      .filter(id -> chosen.test(id, key))
                      .map(id -> id % AMOUNTS)
                      .summaryStatistics();
              return amounts.getCount() + "|" + amounts.getSum();
            })
        .toList();
  }
}
