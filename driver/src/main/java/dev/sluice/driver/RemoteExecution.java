package dev.sluice.driver;

import dev.sluice.wire.Chunk;
import dev.sluice.wire.ColumnInfo;
import dev.sluice.wire.Event;
import dev.sluice.wire.Failure;
import dev.sluice.wire.Operation;
import dev.sluice.wire.WireInput;
import dev.sluice.wire.WireOutput;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A script or batch on the server, read as a queue of {@link Step}s. While the caller reads one
 * reply's rows, the request for the next is already out. One thread reads; any may cancel or close.
 */
final class RemoteExecution implements RowSource {
  private final RemoteSession session;
  private final long id;
  private final Consumer<SQLWarning> warnings;
  private final ProgressListener listener;
  private final ReentrantLock lock = new ReentrantLock();
  private final Deque<Step> steps = new ArrayDeque<>();
  private RemoteSession.@Nullable Call prefetch;

  /** The result that the caller is in the middle of. */
  private volatile Step.@Nullable Header reading;

  /** Whether the last reply stopped in the middle of a result. */
  private boolean serverHasRows;

  private volatile boolean serverIsDone;
  private volatile boolean cancelled;

  RemoteExecution(RemoteSession session, Consumer<SQLWarning> warnings, ProgressListener listener) {
    this.session = session;
    this.id = session.newExecutionId();
    this.warnings = warnings;
    this.listener = listener;
  }

  /** Runs statements until one gives rows, one fails, or none is left. */
  void start(Operation operation, WireOutput payload) throws SQLException {
    lock.lock();
    try {
      checkNotCancelled();
      receive(session.send(operation, idPayload().append(payload)), true);
      while (!serverIsDone && !hasResultSet()) {
        receiveMore(false);
      }
    } finally {
      lock.unlock();
    }
  }

  /**
   * Throws a failure that has arrived but whose turn has not come.
   *
   * @param evenAfterRows whether to throw though rows before the failure are then never read
   */
  void throwEarly(boolean evenAfterRows) throws SQLException {
    lock.lock();
    try {
      Step last = steps.peekLast();
      if (last instanceof Step.Failed && (evenAfterRows || !hasResultSet())) {
        steps.clear();
        reading = null;
        throw Errors.of(((Step.Failed) last).failure);
      }
    } finally {
      lock.unlock();
    }
  }

  /** Moves to the next statement's Count or Header; null when there is none. */
  @Nullable Step nextResult() throws SQLException {
    lock.lock();
    try {
      closeRows();
      while (reading != null) {
        if (!(take(true) instanceof Step.Rows)) {
          reading = null;
        }
      }
      Step step = take(false);
      if (step instanceof Step.Header) {
        reading = (Step.Header) step;
      }
      return step;
    } finally {
      lock.unlock();
    }
  }

  @Override
  public @Nullable Chunk nextChunk() throws SQLException {
    lock.lock();
    try {
      Step step = take(false);
      if (step instanceof Step.Rows) {
        return ((Step.Rows) step).chunk;
      } else if (step instanceof Step.EndOfRows) {
        reading = null;
        return null;
      }
      throw Errors.misuse("The result was closed before its last row.");
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void checkNotCancelled() throws SQLException {
    if (cancelled) {
      release();
      throw Errors.of(Errors.CANCELLED);
    }
  }

  /** Frees the server at once, unless statements follow these rows. */
  @Override
  public void closeRows() {
    Step.Header header = reading;
    if (header != null && header.isLastStatement) {
      release();
    }
  }

  /** Takes no lock, and does nothing once the server has sent everything. */
  void cancel() throws SQLException {
    if (!serverIsDone) {
      cancelled = true;
      session.command(Operation.CANCEL, idPayload());
    }
  }

  /**
   * Runs the statements that were not reached, since a script must not lose its tail in silence. A
   * script that was cancelled, or that another thread is waiting for, is stopped instead.
   */
  void finish() throws SQLException {
    if (cancelled || session.isClosed() || !lock.tryLock()) {
      release();
      return;
    }
    try {
      Step result;
      do {
        result = nextResult();
      } while (result != null);
    } finally {
      lock.unlock();
    }
  }

  private void release() {
    if (!lock.tryLock()) {
      cancelQuietly();
      lock.lock();
    }
    try {
      steps.clear();
      reading = null;
      if (cancelled) {
        // The thread that ran the script must not take an empty queue for success.
        steps.add(new Step.Failed(Errors.CANCELLED));
      }
      if (!serverIsDone) {
        serverIsDone = true;
        tell(Operation.RELEASE);
      }
      if (prefetch != null) {
        prefetch.abandon();
        prefetch = null;
      }
    } finally {
      lock.unlock();
    }
  }

  private void cancelQuietly() {
    cancelled = true;
    tell(Operation.CANCEL);
  }

  private void tell(Operation operation) {
    try {
      session.command(operation, idPayload());
    } catch (SQLException ignored) {
      // The link is lost, which the next call reports. The server reaps what is left.
    }
  }

  private @Nullable Step take(boolean skipRows) throws SQLException {
    while (steps.isEmpty() && !serverIsDone) {
      receiveMore(skipRows);
    }
    Step step = steps.poll();
    if (step instanceof Step.Failed) {
      reading = null;
      throw Errors.of(((Step.Failed) step).failure);
    }
    return step;
  }

  private boolean hasResultSet() {
    return steps.stream().anyMatch(Step.Header.class::isInstance);
  }

  private void receiveMore(boolean skipRows) throws SQLException {
    checkNotCancelled();
    RemoteSession.Call call = prefetch == null ? requestMore(skipRows) : prefetch;
    prefetch = null;
    receive(call, !skipRows);
  }

  private RemoteSession.Call requestMore(boolean skipRows) throws SQLException {
    return session.send(Operation.CONTINUE, idPayload().writeBoolean(skipRows));
  }

  private void receive(RemoteSession.Call call, boolean readAhead) throws SQLException {
    try {
      serverIsDone = call.await(this::readEvents, this::onProgress);
    } catch (SQLException e) {
      release();
      throw e;
    }
    if (readAhead && serverHasRows && !serverIsDone) {
      prefetch = requestMore(false);
    }
  }

  /** Queues a reply's events, and tells whether it was the last reply. */
  private boolean readEvents(WireInput in) {
    while (true) {
      switch (in.readEnum(Event.class)) {
        case COUNT:
          steps.add(new Step.Count(in.readLong()));
          break;
        case COLUMNS:
          steps.add(new Step.Header(in.readBoolean(), ColumnInfo.readAll(in)));
          serverHasRows = true;
          break;
        case ROWS:
          steps.add(new Step.Rows(new Chunk(in)));
          break;
        case END_OF_ROWS:
          steps.add(new Step.EndOfRows());
          serverHasRows = false;
          break;
        case WARNING:
          String sqlState = in.readString();
          warnings.accept(new SQLWarning(in.readString(), sqlState));
          break;
        case FAILURE:
          steps.add(new Step.Failed(Failure.read(in)));
          return true;
        case END:
          return true;
        case MORE:
          return false;
      }
    }
  }

  private void onProgress(double percent, long bytesFetched) {
    // An earlier cancel may have overtaken the request that it was meant to stop.
    if (cancelled || Thread.currentThread().isInterrupted()) {
      cancelQuietly();
    }
    try {
      listener.onProgress(percent, bytesFetched);
    } catch (RuntimeException e) {
      warnings.accept(new SQLWarning("The progress listener failed.", "01000", e));
    }
  }

  private WireOutput idPayload() {
    return new WireOutput().writeLong(id);
  }
}
