package dev.sluice.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Has the engine plan the statements of one connection. Planning cannot be interrupted, so it is
 * done on another thread, which a cancel leaves behind. The connection is then fit only to close.
 */
final class Planner {
  /** Shorter statements cannot take long, and are spared the change of thread. */
  private static final int SHORT_SQL = 1000;

  /** The engine forgets an interrupt that comes just before it starts, so it is sent again. */
  private static final Executor SOON = CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS);

  /** A call that has the engine plan a statement, and perhaps start it. */
  interface Work<T> {
    T run() throws SQLException;
  }

  private final DuckDBConnection connection;
  private final Executor threads;
  private volatile CompletableFuture<?> lastWork = CompletableFuture.completedFuture(true);
  private volatile @Nullable CompletableFuture<?> awaited;

  Planner(DuckDBConnection connection, Executor threads) {
    this.connection = connection;
    this.threads = threads;
  }

  <T> T run(String sql, Work<T> planning) throws SQLException {
    if (sql.length() < SHORT_SQL) {
      return planning.run();
    }
    CompletableFuture<T> work = CompletableFuture.supplyAsync(() -> unchecked(planning), threads);
    CompletableFuture<T> result = work.copy();
    lastWork = work;
    awaited = result;
    try {
      return result.join();
    } catch (CompletionException e) {
      Throwable cause = requireNonNull(e.getCause());
      Throwables.throwIfInstanceOf(cause, SQLException.class);
      Throwables.throwIfUnchecked(cause);
      throw e;
    } finally {
      awaited = null;
    }
  }

  /** Makes a {@link #run} in another thread fail at once, and its statement stop when it can. */
  void abandon() {
    CompletableFuture<?> result = awaited;
    if (result != null
        && result.completeExceptionally(
            new SluiceException(ErrorCode.CANCELLED, "The statement was cancelled."))) {
      interruptUntilFree();
    }
  }

  /** Runs the action now, or else when abandoned work has let go of the connection. */
  @SuppressWarnings("FutureReturnValueIgnored") // No one is left to tell of a failure.
  void whenFree(Runnable action) {
    if (lastWork.isDone()) {
      action.run();
    } else {
      lastWork.whenComplete((statement, failure) -> action.run());
    }
  }

  private void interruptUntilFree() {
    if (!lastWork.isDone()) {
      DuckDbInternals.interrupt(connection);
      SOON.execute(this::interruptUntilFree);
    }
  }

  private static <T> T unchecked(Work<T> work) {
    try {
      return work.run();
    } catch (SQLException e) {
      throw new CompletionException(e);
    }
  }
}
