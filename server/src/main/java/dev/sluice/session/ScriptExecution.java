package dev.sluice.session;

import dev.sluice.error.Warning;
import dev.sluice.sql.ast.ParsedStatement;
import dev.sluice.sql.ast.Script;
import dev.sluice.system.RequestRecord;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a script's statements in turn, each as the client asks for its result. */
final class ScriptExecution implements Execution {
  private final Services services;
  private final SessionState state;
  private final Request request;
  private final List<ParsedStatement> statements;
  private final Consumer<Execution> onClose;
  private final Queue<Warning> warnings = new ConcurrentLinkedQueue<>();
  private volatile int nextIndex;
  private volatile boolean cancelled;
  private volatile @Nullable StatementRun current;

  ScriptExecution(
      Services services,
      SessionState state,
      Request request,
      Script script,
      Consumer<Execution> onClose) {
    this.services = services;
    this.state = state;
    this.request = request;
    this.statements = script.statements();
    this.onClose = onClose;
  }

  @Override
  public synchronized Optional<Result> next() {
    StatementRun previous = current;
    if (previous != null) {
      previous.close();
    }
    if (!hasNext()) {
      return Optional.empty();
    }
    int index = nextIndex;
    ParsedStatement parsed = statements.get(index);
    RequestRecord record =
        services.requests().begin(state.id(), state.user(), state.databaseId(), parsed.text());
    StatementRun run =
        new StatementRun(
            record, parsed.position(), request.timeout(), services.timer(), warnings::add);
    current = run;
    nextIndex = index + 1;
    if (cancelled) {
      run.cancel();
    }
    Result result =
        run.work(
            () ->
                collated(
                    new StatementRunner(services, state, request, run).run(parsed.statement())));
    if (result instanceof Result.Count) {
      run.close();
    }
    return Optional.of(result);
  }

  private Result collated(Result result) {
    return result instanceof Result.Rows rows
        ? new Result.Rows(ResultColumn.collated(rows.columns(), state.collation()), rows.reader())
        : result;
  }

  @Override
  public boolean hasNext() {
    StatementRun run = current;
    return nextIndex < statements.size() && (run == null || !run.hasFailed());
  }

  @Override
  public List<Warning> takeWarnings() {
    return Stream.generate(warnings::poll).takeWhile(Objects::nonNull).toList();
  }

  @Override
  public Progress progress() {
    StatementRun run = current;
    return run == null ? new Progress(-1, 0) : run.progress();
  }

  @Override
  public void cancel() {
    cancelled = true;
    StatementRun run = current;
    if (run != null) {
      run.cancel();
    }
  }

  @Override
  public void close() {
    StatementRun running = current;
    cancelled = true;
    if (running != null) {
      running.close();
    }
    synchronized (this) {
      StatementRun run = current;
      if (run != null) {
        run.close();
      }
    }
    onClose.accept(this);
  }
}
