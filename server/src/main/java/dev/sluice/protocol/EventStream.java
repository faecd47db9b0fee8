package dev.sluice.protocol;

import dev.sluice.error.Warning;
import dev.sluice.session.Execution;
import dev.sluice.session.Request;
import dev.sluice.session.Result;
import dev.sluice.session.Session;
import dev.sluice.wire.ColumnInfo;
import dev.sluice.wire.Event;
import dev.sluice.wire.WireOutput;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a script or a batch and tells what happens as {@link Event}s, a reply at a time.
 *
 * <p>A reply runs through as many statements as fit, so a small query costs one round trip. But one
 * that resumes a result stops at its end: the driver asks for those ahead of need, and no statement
 * may start while its caller is not waiting for it.
 */
final class EventStream implements AutoCloseable {
  static final Execution.Progress UNKNOWN_PROGRESS = new Execution.Progress(-1, 0);

  /** Small, so that the first rows come early. */
  private static final int FIRST_REPLY_BYTES = 64 << 10;

  private static final int REPLY_BYTES = 512 << 10;

  /** Rows that trickle in are sent after this long, though the reply has room. */
  private static final Duration LINGER = Duration.ofMillis(200);

  private final Session session;
  private final List<Request> requests;
  private final boolean isBatch;
  private final int rowsPerReply;
  private final InstantSource clock;
  private final Activity activity;
  private volatile @Nullable Execution execution;
  private volatile boolean stopped;
  private volatile @Nullable RowCursor rows;
  private int replyBytes = FIRST_REPLY_BYTES;

  /** Where the reply's last whole event ends. */
  private int wholeBytes;

  private EventStream(
      Session session,
      List<Request> requests,
      boolean isBatch,
      int fetchSize,
      InstantSource clock) {
    this.session = session;
    this.requests = requests;
    this.isBatch = isBatch;
    this.rowsPerReply = fetchSize > 0 ? fetchSize : Integer.MAX_VALUE;
    this.clock = clock;
    this.activity = new Activity(clock);
  }

  static EventStream ofScript(Session session, Request script, int fetchSize, InstantSource clock) {
    return new EventStream(session, List.of(script), false, fetchSize, clock);
  }

  static EventStream ofBatch(Session session, List<Request> entries, InstantSource clock) {
    return new EventStream(session, entries, true, 0, clock);
  }

  /** Writes one reply's events, and tells whether more are to come. */
  synchronized boolean writeEvents(WireOutput out, boolean skipRows) {
    return activity.during(
        () -> {
          wholeBytes = out.size();
          try {
            boolean more = isBatch ? runBatch(out) : runScript(out, skipRows);
            writeWarnings(out);
            out.writeEnum(more ? Event.MORE : Event.END);
            replyBytes = REPLY_BYTES;
            return more;
          } catch (RuntimeException | Error e) {
            out.truncate(wholeBytes);
            writeWarnings(out);
            Failures.of(e).write(out.writeEnum(Event.FAILURE));
            return false;
          }
        });
  }

  private boolean runBatch(WireOutput out) {
    LongConsumer counts = count -> writeWarnings(out.writeEnum(Event.COUNT).writeLong(count));
    new BatchRun(session, this::follow, counts).run(requests);
    return false;
  }

  private boolean runScript(WireOutput out, boolean skipRows) {
    Execution script =
        Objects.requireNonNullElseGet(execution, () -> follow(session.execute(requests.get(0))));
    RowCursor open = rows;
    if (open != null && skipRows) {
      endRows(out);
    } else if (open != null) {
      return !writeRows(out, open) || script.hasNext();
    }
    while (script.hasNext() && out.size() < replyBytes) {
      checkNotStopped();
      Result result = script.next().orElse(null);
      if (result == null) {
        checkNotStopped();
      } else if (result instanceof Result.Count count) {
        out.writeEnum(Event.COUNT).writeLong(count.rows());
      } else if (!beginRows(out, (Result.Rows) result, !script.hasNext())) {
        return true;
      }
      writeWarnings(out);
    }
    return script.hasNext();
  }

  /** Makes it the execution that a cancel reaches. */
  private Execution follow(Execution started) {
    execution = started;
    if (stopped) {
      started.close();
      throw Failures.cancelled();
    }
    return started;
  }

  private boolean beginRows(WireOutput out, Result.Rows result, boolean isLastStatement) {
    RowCursor cursor = new RowCursor(result);
    // Reading first makes a query that fails at once fail in execute, and not in next.
    cursor.hasRows();
    rows = cursor;
    out.writeEnum(Event.COLUMNS).writeBoolean(isLastStatement);
    ColumnInfo.writeAll(out, Columns.of(result.columns()));
    wholeBytes = out.size();
    return writeRows(out, cursor);
  }

  /** Writes rows until the reply is due, and tells whether they ended. */
  private boolean writeRows(WireOutput out, RowCursor cursor) {
    Instant due = clock.instant().plus(LINGER);
    int rowsLeft = rowsPerReply;
    while (cursor.hasRows()) {
      if (rowsLeft == 0) {
        return false;
      }
      RowCursor.Slice slice = cursor.take(rowsLeft, replyBytes - out.size());
      ChunkEncoder.write(out.writeEnum(Event.ROWS), slice);
      wholeBytes = out.size();
      rowsLeft -= slice.size();
      if (slice.usedAllBytes() || out.size() >= replyBytes || clock.instant().isAfter(due)) {
        return false;
      }
    }
    // A reader that was closed under us must not pass for one that ended.
    checkNotStopped();
    endRows(out);
    return true;
  }

  private void endRows(WireOutput out) {
    rows = null;
    writeWarnings(out.writeEnum(Event.END_OF_ROWS));
  }

  private void writeWarnings(WireOutput out) {
    wholeBytes = out.size();
    Execution current = execution;
    if (current != null) {
      for (Warning warning : current.takeWarnings()) {
        out.writeEnum(Event.WARNING).writeString(warning.sqlState()).writeString(warning.message());
        wholeBytes = out.size();
      }
    }
  }

  private void checkNotStopped() {
    if (stopped) {
      throw Failures.cancelled();
    }
  }

  Execution.Progress progress() {
    Execution current = execution;
    return current == null ? UNKNOWN_PROGRESS : current.progress();
  }

  boolean hasOpenRows() {
    return rows != null;
  }

  boolean isAbandoned() {
    return activity.isIdleFor(Activity.CURSOR_IDLE_LIMIT);
  }

  void cancel() {
    stop(Execution::cancel);
  }

  @Override
  public void close() {
    stop(Execution::close);
  }

  private void stop(Consumer<Execution> how) {
    stopped = true;
    Execution current = execution;
    if (current != null) {
      how.accept(current);
    }
  }
}
