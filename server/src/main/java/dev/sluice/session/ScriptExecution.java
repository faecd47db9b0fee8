package dev.sluice.session;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.error.Warning;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.script.Failure;
import dev.sluice.script.Interpreter;
import dev.sluice.script.Step;
import dev.sluice.sql.ast.Script;
import dev.sluice.transaction.Transaction;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a script as the client asks for its results: each call goes on until there is one. */
final class ScriptExecution implements Execution {
  private final SessionState state;
  private final Consumer<Execution> onClose;
  private final TimeBudget budget;
  private final PendingWarnings warnings = new PendingWarnings();
  private final ScriptHost host;
  private final Interpreter interpreter;
  private volatile boolean hasNext;

  /** The counts of the running loop, which go out as one when it ends; negative for none. */
  private long loopCount = -1;

  private volatile @Nullable WatchedRows openRows;

  ScriptExecution(
      Services services,
      SessionState state,
      Request request,
      Script script,
      Consumer<Execution> onClose) {
    this.state = state;
    this.onClose = onClose;
    this.budget = new TimeBudget(request.timeout());
    this.host = new ScriptHost(services, state, request, budget, warnings);
    this.interpreter = new Interpreter(script, state.settings(), host);
    this.hasNext = interpreter.hasNext();
  }

  @Override
  public synchronized Optional<Result> next() {
    budget.startWork();
    try {
      if (hasNext && !interpreter.hasNext() && loopCount < 0) {
        throw budget.stopped(ErrorCode.CANCELLED);
      }
      endRows();
      Result result = null;
      while (result == null && (interpreter.hasNext() || loopCount >= 0)) {
        result = loopCount >= 0 && !interpreter.isInLoop() ? takeLoopCount() : step();
      }
      return Optional.ofNullable(result);
    } catch (RuntimeException | Error e) {
      stop();
      throw e;
    } finally {
      budget.stopWork();
      hasNext = interpreter.hasNext() || loopCount >= 0;
    }
  }

  /** Null if the step has nothing for the client. */
  private @Nullable Result step() {
    if (interpreter.isAtTopLevel()) {
      budget.renew();
    }
    try {
      Result result = interpreter.advance().map(this::run).orElse(null);
      interpreter.settle();
      return result;
    } catch (SluiceException e) {
      Failure failure = interpreter.failure(e);
      boolean caught = interpreter.recover(failure);
      note(failure, caught);
      if (caught) {
        return null;
      }
      throw interpreter.report(failure);
    }
  }

  private @Nullable Result run(Step step) {
    Result result = host.run(step);
    if (result instanceof Result.Rows rows) {
      WatchedRows watched = new WatchedRows(step, rows);
      openRows = watched;
      return new Result.Rows(rows.columns(), watched);
    }
    long count = ((Result.Count) result).rows();
    state.lastStatement().succeeded(count);
    if (step.context().settings().hidesCounts()) {
      return null;
    }
    if (step.context().inLoop()) {
      loopCount = Math.max(loopCount, 0) + count;
      return null;
    }
    return result;
  }

  private Result takeLoopCount() {
    Result count = new Result.Count(loopCount);
    loopCount = -1;
    return count;
  }

  private void note(Failure failure, boolean caught) {
    state.lastStatement().failed(failure.cause());
    if (failure.abortsTransaction() && caught) {
      state.openTransaction().ifPresent(Transaction::abort);
    } else if (failure.abortsTransaction()) {
      state.takeTransaction().ifPresent(Transaction::rollback);
    }
  }

  /** Rows that the client passed over are still counted if the script could ask how many. */
  private void endRows() {
    WatchedRows rows = openRows;
    if (rows != null) {
      if (host.mayReadRowCount() && interpreter.hasNext()) {
        rows.skipRest();
      }
      rows.close();
      openRows = null;
    }
  }

  private synchronized void stop() {
    hasNext = false;
    loopCount = -1;
    interpreter.stop();
  }

  @Override
  public boolean hasNext() {
    return hasNext;
  }

  @Override
  public List<Warning> takeWarnings() {
    return warnings.take();
  }

  @Override
  public Progress progress() {
    return host.progress();
  }

  @Override
  public void cancel() {
    host.cancel();
  }

  /** Cancels on another's behalf, and tells the client why. */
  void cancel(String why) {
    budget.explainCancel(why);
    cancel();
  }

  /** Whether this is the id of the statement that has begun and not ended. */
  boolean isAt(String requestId) {
    return host.isAt(requestId);
  }

  @Override
  public void close() {
    host.close();
    synchronized (this) {
      host.close();
      Optional.ofNullable(openRows).ifPresent(WatchedRows::close);
      // hasNext stays as it was, so that a script that is cut short fails and does not just end.
      loopCount = -1;
      interpreter.stop();
    }
    onClose.accept(this);
  }

  /** Counts a result's rows, and ends the script if they fail. No TRY is open around them. */
  private final class WatchedRows implements RowReader {
    private final Step step;
    private final Result.Rows rows;
    private long count;
    private boolean ended;

    WatchedRows(Step step, Result.Rows rows) {
      this.step = step;
      this.rows = rows;
      state.lastStatement().succeeded(0);
    }

    @Override
    public boolean read(RowBatch batch) {
      try {
        ended = ended || !rows.reader().read(batch);
      } catch (SluiceException e) {
        Failure failure = new Failure(e, step);
        note(failure, false);
        stop();
        throw interpreter.report(failure);
      }
      count += ended ? 0 : batch.size();
      state.lastStatement().succeeded(count);
      return !ended;
    }

    void skipRest() {
      RowBatch batch = new RowBatch(rows.types());
      while (read(batch)) {
        batch.clear();
      }
    }

    @Override
    public void close() {
      rows.reader().close();
    }
  }
}
