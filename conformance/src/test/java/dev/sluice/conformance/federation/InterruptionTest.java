package dev.sluice.conformance.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.error.ErrorCode;
import dev.sluice.testing.DatabaseServer;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Queries that end early, as a JDBC client and the database's administrator see them. */
class InterruptionTest {
  /** Only keeps a failing test from hanging. */
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @Nested
  class OnPostgres extends Cases {
    OnPostgres() {
      super(Backend.POSTGRESQL);
    }
  }

  @Nested
  class OnMariaDb extends Cases {
    OnMariaDb() {
      super(Backend.MARIADB);
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Cases {
    private final Backend backend;
    private DatabaseServer server;
    private TestGateway gateway;

    Cases(Backend backend) {
      this.backend = backend;
    }

    @BeforeAll
    void start() throws Exception {
      server = backend.start();
      server.execute(
          "CREATE VIEW sleepy AS " + backend.sleep(),
          "CREATE VIEW endless AS SELECT seq FROM " + backend.series(1_000_000_000_000L),
          "CREATE TABLE ready (id int)",
          "INSERT INTO ready VALUES (7)");
      gateway = TestGateway.start();
      try (Connection connection = gateway.connect()) {
        Sources.declare(connection, "warehouse", server, "CONNECTION_OPTIONS = 'Max Pool Size=1'");
        for (String table : List.of("sleepy", "endless", "ready")) {
          Sources.mount(connection, "warehouse", server, table);
        }
      }
    }

    @AfterEach
    void theOnlyConnectionIsBackInItsPool() throws SQLException {
      assertThat(gateway.rows("SELECT id FROM ready")).containsExactly("7");
    }

    @AfterAll
    void stop() throws Exception {
      if (gateway != null) {
        gateway.close();
      }
      if (server != null) {
        server.close();
      }
    }

    @Test
    void cancelEndsTheSourcesStatement() throws Exception {
      try (Connection connection = gateway.connect();
          Statement statement = connection.createStatement()) {
        CompletableFuture<SQLException> failure = startSleeping(statement);
        awaitCount(backend.sleepers(), 1);
        statement.cancel();
        assertThat(await(failure).getSQLState()).isEqualTo(ErrorCode.CANCELLED.sqlState());
        awaitCount(backend.sleepers(), 0);
      }
    }

    @Test
    void aTimeoutEndsTheSourcesStatement() throws Exception {
      try (Connection connection = gateway.connect();
          Statement statement = connection.createStatement()) {
        // On a busy machine, a short time may be up before the source has begun.
        boolean reachedSource = false;
        for (int seconds = 1; !reachedSource; seconds *= 2) {
          assertThat(Duration.ofSeconds(seconds)).isLessThan(PATIENCE);
          statement.setQueryTimeout(seconds);
          CompletableFuture<SQLException> failure = startSleeping(statement);
          reachedSource = awaitCount(backend.sleepers(), 1, failure::isDone);
          assertThat(await(failure).getSQLState()).isEqualTo(ErrorCode.TIMEOUT.sqlState());
        }
        awaitCount(backend.sleepers(), 0);
      }
    }

    @Test
    void closingAResultEndsTheSourcesStatement() throws Exception {
      try (Connection connection = gateway.connect();
          Statement statement = connection.createStatement()) {
        try (ResultSet rows = statement.executeQuery("SELECT seq FROM endless")) {
          assertThat(rows.next()).isTrue();
          awaitCount(backend.statementsOn("endless"), 1);
        }
        awaitCount(backend.statementsOn("endless"), 0);
      }
    }

    @Test
    void aStoppedSourceFailsByNameAndWorksOnceItIsBack() throws Exception {
      try (Connection connection = gateway.connect()) {
        assertThat(Sql.rows(connection, "SELECT id FROM ready")).containsExactly("7");
        server.stop();
        try {
          assertThatExceptionOfType(SQLException.class)
              .isThrownBy(() -> Sql.rows(connection, "SELECT id FROM ready"))
              .satisfies(this::namesTheUnavailableSource);
        } finally {
          server.restart();
        }
        assertThat(Sql.rows(connection, "SELECT id FROM ready")).containsExactly("7");
      }
    }

    @Test
    void aSourceThatStopsAmongItsRowsDoesNotLookFinished() throws Exception {
      try (Connection connection = gateway.connect();
          Statement statement = connection.createStatement();
          ResultSet rows = statement.executeQuery("SELECT seq FROM endless")) {
        assertThat(rows.next()).isTrue();
        server.restart();
        assertThatExceptionOfType(SQLException.class)
            .isThrownBy(() -> Sql.rows(rows))
            .satisfies(this::namesTheUnavailableSource);
      }
    }

    private void namesTheUnavailableSource(SQLException failure) {
      assertThat(failure.getMessage()).contains("warehouse").doesNotContain(server.password());
      assertThat(failure.getSQLState()).isEqualTo(ErrorCode.SOURCE_UNAVAILABLE.sqlState());
    }

    private static CompletableFuture<SQLException> startSleeping(Statement statement) {
      return CompletableFuture.supplyAsync(
          () ->
              catchThrowableOfType(
                  SQLException.class,
                  () -> Sql.rows(statement.executeQuery("SELECT id FROM sleepy"))));
    }

    private static SQLException await(CompletableFuture<SQLException> failure) throws Exception {
      return failure.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    private void awaitCount(String query, int expected) throws Exception {
      awaitCount(query, expected, () -> false);
    }

    /** False if it became too late first. */
    private boolean awaitCount(String query, int expected, BooleanSupplier tooLate)
        throws Exception {
      Instant deadline = Instant.now().plus(PATIENCE);
      try (Connection direct = server.connect()) {
        while (!Sql.rows(direct, query).equals(List.of(Integer.toString(expected)))) {
          assertThat(Instant.now()).as("%s to give %s", query, expected).isBefore(deadline);
          if (tooLate.getAsBoolean()) {
            return false;
          }
          Thread.sleep(20);
        }
      }
      return true;
    }
  }
}
