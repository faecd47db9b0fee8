package dev.sluice.protocol;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.session.Execution;
import dev.sluice.session.Result;
import dev.sluice.session.ResultColumn;
import dev.sluice.wire.ColumnInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/**
 * A script run for a stock client, which can take one result: a total count, or the rows of a query
 * that comes last. The client gives up on a slow reply, so a slow query is answered with empty
 * frames, on which it asks again.
 */
final class AvaticaCursor implements AutoCloseable {
  /** How the script began; a count has no columns. */
  record Outcome(long count, List<ResultColumn> columns) {}

  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final int DEFAULT_FRAME_ROWS = 2000;
  private static final int FRAME_BYTES = 1 << 20;

  private final Execution execution;
  private final Executor workers;
  private final CompletableFuture<Outcome> outcome;
  private volatile boolean closed;
  private volatile @Nullable RowCursor rows;
  private @Nullable CompletableFuture<Meta.Frame> latest;
  private long latestOffset;

  AvaticaCursor(Execution execution, Executor workers) {
    this.execution = execution;
    this.workers = workers;
    this.outcome = CompletableFuture.supplyAsync(() -> closingOnFailure(this::runToRows), workers);
  }

  /**
   * Waits for the outcome.
   *
   * @param describe gives the columns of a query that is slow to begin
   */
  Outcome begin(Supplier<List<ResultColumn>> describe) {
    Outcome prompt = await(outcome, PATIENCE);
    if (prompt != null) {
      return prompt;
    }
    List<ResultColumn> columns;
    try {
      columns = describe.get();
    } catch (SluiceException e) {
      // A script that creates what it uses cannot be described while it runs.
      columns = List.of();
    }
    Outcome result = columns.isEmpty() ? null : new Outcome(0, columns);
    // A count has no frames to poll for.
    while (result == null) {
      result = await(outcome, PATIENCE);
    }
    return result;
  }

  /** The frame at an offset. Asking twice gives the same frame, or the same failure. */
  synchronized Meta.Frame fetch(long offset, int frameRows) {
    if (latest == null || offset != latestOffset) {
      if (offset != nextOffset()) {
        throw new SluiceException(ErrorCode.BAD_REQUEST, "Rows must be fetched in order.");
      }
      int limit = frameRows > 0 ? frameRows : DEFAULT_FRAME_ROWS;
      latestOffset = offset;
      latest =
          outcome.thenApplyAsync(
              begun -> closingOnFailure(() -> readFrame(begun, offset, limit)), workers);
    }
    return Objects.requireNonNullElse(
        await(latest, PATIENCE), Meta.Frame.create(offset, false, List.of()));
  }

  private long nextOffset() {
    Meta.Frame frame = latest == null ? null : await(latest, Duration.ZERO);
    return frame == null ? latestOffset : latestOffset + Iterables.size(frame.rows);
  }

  private Outcome runToRows() {
    long total = 0;
    while (execution.hasNext()) {
      Result result = execution.next().orElse(new Result.Count(0));
      if (result instanceof Result.Rows query) {
        if (execution.hasNext()) {
          throw new SluiceException(
              ErrorCode.NOT_SUPPORTED,
              "Statements after a query were not run: an Avatica client takes one result. Send them separately, or use Sluice's driver.");
        }
        rows = new RowCursor(query);
        return new Outcome(0, query.columns());
      }
      total += ((Result.Count) result).rows();
    }
    execution.close();
    return new Outcome(total, List.of());
  }

  private Meta.Frame readFrame(Outcome begun, long offset, int limit) {
    RowCursor source = Optional.ofNullable(rows).orElseThrow(Failures::resultGone);
    List<ColumnInfo> columns = Columns.of(begun.columns());
    List<Object> frame = new ArrayList<>();
    long bytes = 0;
    while (source.hasRows()) {
      if (frame.size() == limit || bytes >= FRAME_BYTES) {
        return Meta.Frame.create(offset, false, frame);
      }
      RowCursor.Slice one = source.take(1, 0);
      List<@Nullable Object> row = AvaticaValues.row(one.batch(), one.from(), columns);
      bytes += AvaticaValues.sizeOf(row);
      frame.add(row);
    }
    // A reader that was closed under us must not pass for one that ended.
    if (closed) {
      throw Failures.resultGone();
    }
    execution.close();
    return Meta.Frame.create(offset, true, frame);
  }

  private <T> T closingOnFailure(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException | Error e) {
      Failures.logged(this);
      throw e;
    }
  }

  /** The work's result, or null if it is still running. */
  private static <T> @Nullable T await(CompletableFuture<T> work, Duration patience) {
    try {
      return work.get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      return null;
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failures.cancelled();
    }
  }

  @Override
  public void close() {
    closed = true;
    execution.close();
  }
}
