package dev.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.error.ErrorCode;
import java.sql.DriverManager;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.duckdb.DuckDBConnection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class PlannerTest {
  @Test
  void aCancelLeavesPlanningBehindAndTheConnectionClosesAfterIt() throws Exception {
    BlockingQueue<Runnable> heldUp = new LinkedBlockingQueue<>();
    try (DuckDBConnection connection =
        (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:")) {
      Planner planner = new Planner(connection, heldUp::add);
      FutureTask<?> statement =
          new FutureTask<>(
              () -> planner.run(" ".repeat(2000), () -> connection.prepare("SELECT 1")));
      new Thread(statement).start();
      Runnable planning = heldUp.take();
      while (!statement.isDone()) {
        planner.abandon();
      }
      assertThatThrownBy(statement::get)
          .cause()
          .hasFieldOrPropertyWithValue("code", ErrorCode.CANCELLED);

      AtomicBoolean closed = new AtomicBoolean();
      planner.whenFree(() -> closed.set(true));
      assertThat(closed).isFalse();
      planning.run();
      assertThat(closed).isTrue();
    }
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aQueryThatStartsAfterItWasLeftBehindIsStopped() throws Exception {
    BlockingQueue<Runnable> heldUp = new LinkedBlockingQueue<>();
    try (DuckDBConnection connection =
        (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:")) {
      Planner planner = new Planner(connection, heldUp::add);
      FutureTask<?> endless =
          new FutureTask<>(
              () ->
                  connection.prepare("SELECT max(hash(n)) FROM range(1e15::bigint) r(n)").query());
      Planner.Work<Boolean> work =
          () -> {
            endless.run();
            return true;
          };
      FutureTask<?> statement = new FutureTask<>(() -> planner.run(" ".repeat(2000), work));
      new Thread(statement).start();
      Runnable starting = heldUp.take();
      while (!statement.isDone()) {
        planner.abandon();
      }
      starting.run();
      assertThatThrownBy(endless::get).hasMessageContaining("Interrupted");
    }
  }
}
