package dev.sluice.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;

/**
 * Has the engine plan the statements of one connection. Planning cannot be interrupted, so it is
 * done on another thread, which a cancel leaves behind. The connection is then fit only to close.
 */
final class Planner {
  /** Shorter statements cannot take long, and are spared the change of thread. */
  private static final int SHORT_SQL = 1000;

  private final DuckDBConnection connection;
  private final Executor threads;
  private CompletableFuture<?> lastWork = CompletableFuture.completedFuture(true);
  private volatile @Nullable CompletableFuture<DuckDBPreparedStatement> awaited;

  Planner(DuckDBConnection connection, Executor threads) {
    this.connection = connection;
    this.threads = threads;
  }

  DuckDBPreparedStatement prepare(String sql) throws SQLException {
    if (sql.length() < SHORT_SQL) {
      return connection.prepare(sql);
    }
    CompletableFuture<DuckDBPreparedStatement> work =
        CompletableFuture.supplyAsync(() -> prepareUnchecked(sql), threads);
    CompletableFuture<DuckDBPreparedStatement> result = work.copy();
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

  /** Makes a {@link #prepare} in another thread fail at once. */
  void abandon() {
    CompletableFuture<DuckDBPreparedStatement> result = awaited;
    if (result != null) {
      result.completeExceptionally(
          new SluiceException(ErrorCode.CANCELLED, "The statement was cancelled."));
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

  private DuckDBPreparedStatement prepareUnchecked(String sql) {
    try {
      return connection.prepare(sql);
    } catch (SQLException e) {
      throw new CompletionException(e);
    }
  }
}
