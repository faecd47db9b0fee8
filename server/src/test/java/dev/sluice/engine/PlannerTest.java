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

class PlannerTest {
  @Test
  void aCancelLeavesPlanningBehindAndTheConnectionClosesAfterIt() throws Exception {
    BlockingQueue<Runnable> heldUp = new LinkedBlockingQueue<>();
    try (DuckDBConnection connection =
        (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:")) {
      Planner planner = new Planner(connection, heldUp::add);
      FutureTask<?> statement =
          new FutureTask<>(() -> planner.prepare("SELECT 1" + " ".repeat(2000)));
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
}
