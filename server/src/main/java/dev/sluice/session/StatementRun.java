package dev.sluice.session;

import dev.sluice.access.Authority;
import dev.sluice.admission.Turn;
import dev.sluice.engine.EngineConnection;
import dev.sluice.engine.EngineErrors;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.Position;
import dev.sluice.error.SluiceException;
import dev.sluice.error.Warning;
import dev.sluice.lake.Listings;
import dev.sluice.monitor.Monitor;
import dev.sluice.scan.RejectedRow;
import dev.sluice.scan.ScanContext;
import dev.sluice.system.RequestRecord;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/**
 * The life of one statement: its entry in the request history, its cancellation and timeout, and
 * what it holds until it ends. All its work passes through {@link #work}.
 */
final class StatementRun implements ScanContext {
  private static final Logger LOG = LoggerFactory.getLogger(StatementRun.class);

  /** The engine forgets an interrupt that comes just before it starts, so it is sent again. */
  private static final Duration INTERRUPT_INTERVAL = Duration.ofMillis(20);

  private final RequestRecord record;
  private final Position position;
  private final TimeBudget budget;
  private final ScheduledExecutorService timer;
  private final Consumer<Warning> warnings;
  private final Listings listings = new Listings();
  private final RemarkLog remarks = new RemarkLog();
  private final ReentrantLock working = new ReentrantLock();
  private final Deque<Runnable> releases = new ArrayDeque<>();
  private final Queue<Runnable> cancelActions = new ConcurrentLinkedQueue<>();
  private final AtomicReference<ErrorCode> stopReason = new AtomicReference<>();

  /** Guards {@link #engine}, so that no interrupt outlives the work that it was meant for. */
  private final Object interrupting = new Object();

  private @Nullable EngineConnection engine;
  private UnaryOperator<SluiceException> explainFailure = UnaryOperator.identity();
  private volatile @Nullable Turn turn;
  private Authority authority = Authority.CLIENT;
  private boolean closed;

  StatementRun(
      RequestRecord record,
      Position position,
      TimeBudget budget,
      ScheduledExecutorService timer,
      Consumer<Warning> warnings) {
    this.record = record;
    this.position = position;
    this.budget = budget;
    this.timer = timer;
    this.warnings = warnings;
  }

  RequestRecord record() {
    return record;
  }

  /** Whose text the statement is. */
  Authority authority() {
    return authority;
  }

  void actFor(Authority its) {
    authority = its;
  }

  Listings listings() {
    return listings;
  }

  /** Does a stretch of the statement's work. A failure ends the statement. */
  <T> T work(Supplier<T> step) {
    working.lock();
    MDC.put(Monitor.REQUEST_KEY, record.id());
    budget.startWork();
    Future<?> alarm =
        budget.timeout().isZero()
            ? null
            : timer.schedule(
                () -> stop(ErrorCode.TIMEOUT), budget.nanosLeft(), TimeUnit.NANOSECONDS);
    try {
      checkCancelled();
      if (closed) {
        throw new SluiceException(ErrorCode.BAD_REQUEST, "The result is closed.");
      }
      withTurn(Turn::resume);
      return step.get();
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError | AssertionError e) {
      throw fail(e);
    } finally {
      if (working.getHoldCount() == 1) {
        withTurn(Turn::pause);
        MDC.remove(Monitor.REQUEST_KEY);
      }
      if (alarm != null) {
        alarm.cancel(false);
      }
      budget.stopWork();
      working.unlock();
    }
  }

  /** Waits until the statement may start. Call it in its first stretch of work. */
  void awaitTurn(Turn entered) {
    turn = entered;
    onEnd(entered::close);
    if (entered.isQueued()) {
      record.queued();
      onCancel(entered::withdraw);
      entered.await();
      checkCancelled();
      record.started();
    }
  }

  @Override
  public <T> T mayWait(Function<Runnable, T> step) {
    AtomicBoolean waited = new AtomicBoolean();
    try {
      return step.apply(
          () -> {
            checkCancelled();
            if (!waited.getAndSet(true)) {
              record.blocked(true);
              withTurn(Turn::block);
            }
          });
    } finally {
      if (waited.get()) {
        record.blocked(false);
        withTurn(Turn::resume);
      }
    }
  }

  /** Runs a call into the engine, which a cancel interrupts. */
  <T> T inEngine(EngineConnection connection, Supplier<T> call) {
    synchronized (interrupting) {
      engine = connection;
    }
    try {
      checkCancelled();
      return call.get();
    } finally {
      synchronized (interrupting) {
        engine = null;
      }
    }
  }

  /** Runs the action when the statement ends, before those added earlier. */
  void onEnd(Runnable release) {
    releases.push(release);
  }

  void explainFailuresWith(UnaryOperator<SluiceException> explanation) {
    explainFailure = explanation;
  }

  Execution.Progress progress() {
    synchronized (interrupting) {
      return new Execution.Progress(
          engine == null ? -1 : engine.percentDone(), record.bytesFetched());
    }
  }

  void cancel() {
    stop(ErrorCode.CANCELLED);
  }

  /** Ends the statement, first stopping any work that another thread is doing for it. */
  void close() {
    if (!working.tryLock()) {
      cancel();
      working.lock();
    }
    try {
      closed = true;
      while (!releases.isEmpty()) {
        release(releases.pop());
      }
      if (stopReason.get() == null) {
        record.completed();
      } else {
        record.cancelled();
      }
    } finally {
      working.unlock();
    }
  }

  @Override
  public void checkCancelled() {
    ErrorCode reason = stopReason.get();
    if (reason != null) {
      throw budget.stopped(reason);
    }
  }

  @Override
  public void onCancel(Runnable action) {
    cancelActions.add(action);
    if (stopReason.get() != null) {
      runCancelActions();
    }
  }

  @Override
  public void addBytesFetched(long bytes) {
    record.addBytesFetched(bytes);
  }

  @Override
  public void addSourceRows(long rows) {
    record.addSourceRows(rows);
  }

  @Override
  public void reject(RejectedRow row) {
    record.reject(row);
    remarks.add(row);
  }

  /** What the statement has told its client beside its rows. */
  RemarkLog remarks() {
    return remarks;
  }

  @Override
  public void warn(Warning warning) {
    warnings.accept(warning);
    remarks.add(warning);
  }

  /** A warning about how the rows were computed, which a cached result does not repeat. */
  void warnOfThisRun(String message) {
    warnings.accept(new Warning("01000", message));
  }

  private void withTurn(Consumer<Turn> change) {
    Turn held = turn;
    if (held != null) {
      change.accept(held);
    }
  }

  private void stop(ErrorCode reason) {
    if (stopReason.compareAndSet(null, reason)) {
      interruptUntilStopped();
      runCancelActions();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It ends by itself, when the engine call returns.
  private void interruptUntilStopped() {
    synchronized (interrupting) {
      if (engine != null) {
        engine.interrupt();
        timer.schedule(
            this::interruptUntilStopped, INTERRUPT_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
      }
    }
  }

  private void runCancelActions() {
    Stream.generate(cancelActions::poll).takeWhile(Objects::nonNull).forEach(this::release);
  }

  private void release(Runnable action) {
    try {
      action.run();
    } catch (RuntimeException e) {
      LOG.warn("Request {} could not release something it held", record.id(), e);
    }
  }

  private SluiceException fail(Throwable cause) {
    ErrorCode reason = stopReason.get();
    SluiceException failure;
    if (reason != null) {
      failure = budget.stopped(reason);
    } else if (cause instanceof SluiceException own) {
      failure = explainFailure.apply(own).inStatementAt(position);
    } else if (cause instanceof StackOverflowError) {
      failure =
          new SluiceException(
              ErrorCode.LIMIT_EXCEEDED, "The statement nests too deeply. Split it up.");
    } else if (cause instanceof OutOfMemoryError) {
      LOG.warn("Request {} ran out of heap", record.id(), cause);
      failure = EngineErrors.outOfHeap();
    } else {
      failure =
          new SluiceException(
              ErrorCode.INTERNAL,
              "The gateway failed. Its log has the details, under " + record.id() + ".",
              cause);
    }
    if (failure.code() != ErrorCode.CANCELLED) {
      record.failed(failure.code());
    }
    close();
    return failure;
  }
}
