package dev.sluice.session;

import dev.sluice.access.Authority;
import dev.sluice.access.Guard;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Procedure;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.Scope;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.Warning;
import dev.sluice.scan.BatchFile;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.script.Host;
import dev.sluice.script.LastStatement;
import dev.sluice.script.Settings;
import dev.sluice.script.Step;
import dev.sluice.script.Value;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.ast.ParsedStatement;
import dev.sluice.sql.ast.Statement;
import dev.sluice.system.RequestRecord;
import dev.sluice.type.DataType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs the statements that one execution's interpreter hands out, and stops them on a cancel. */
final class ScriptHost implements Host {
  private static final Pattern ROW_COUNT = Pattern.compile("(?i)@@ROWCOUNT|ROWCOUNT_BIG");

  private final Services services;
  private final SessionState state;
  private final Request request;
  private final TimeBudget budget;
  private final PendingWarnings warnings;

  /** For each open procedure or dynamic SQL, innermost first, the ids of the #tables it made. */
  private final Deque<List<Integer>> routineTables = new ArrayDeque<>();

  private volatile boolean cancelled;
  private volatile @Nullable StatementRun current;
  private boolean readsRowCount;

  ScriptHost(
      Services services,
      SessionState state,
      Request request,
      TimeBudget budget,
      PendingWarnings warnings) {
    this.services = services;
    this.state = state;
    this.request = request;
    this.budget = budget;
    this.warnings = warnings;
    this.readsRowCount = ROW_COUNT.matcher(request.sql()).find();
  }

  /**
   * Runs a statement for the client. Inside a TRY, all rows are computed before the first is handed
   * out: a failure among them must reach the CATCH block, and rows once sent cannot be taken back.
   */
  Result run(Step step) {
    RequestRules.check(request, step.source());
    StatementRun run = begin(step);
    Result result = start(step, request, run);
    if (!(result instanceof Result.Rows rows)) {
      run.close();
      noteTemporaryTable(step);
      return result;
    }
    return run.work(
        () ->
            new Result.Rows(
                ResultColumn.collated(rows.columns(), state.collation(step.context().settings())),
                step.context().inTry() ? spooled(rows) : rows.reader()));
  }

  @Override
  public LastRow lastRow(Step query) {
    StatementRun run = begin(query);
    Request unlimited =
        new Request(
            request.sql(), request.parameters(), 0, request.timeout(), request.mayBeResent());
    Result.Rows rows = (Result.Rows) start(query, unlimited, run);
    List<DataType> types = rows.types();
    List<Value> last = new ArrayList<>();
    long count = 0;
    try (RowReader reader = rows.reader()) {
      for (RowBatch batch = new RowBatch(types); reader.read(batch); batch.clear()) {
        count += batch.size();
        if (batch.size() > 0) {
          last.clear();
          for (int i = 0; i < types.size(); i++) {
            last.add(new Value(types.get(i), batch.column(i).get(batch.size() - 1)));
          }
        }
      }
    }
    return new LastRow(count, last);
  }

  private Result start(Step step, Request asked, StatementRun run) {
    return run.work(
        () -> {
          if (!QueueRules.skipsQueue(step.statement(), step.source().text(), state)) {
            run.awaitTurn(services.admission().enter(state.user()));
          }
          return new StatementRunner(services, state, asked, run, step.context())
              .run(step.statement());
        });
  }

  private void noteTemporaryTable(Step step) {
    ObjectName name = null;
    if (step.statement() instanceof Statement.CreateTableAs create) {
      name = create.table();
    } else if (step.statement() instanceof Definition.Create create) {
      name = create.name();
    }
    if (name != null && Schema.isTemporary(name.name()) && !routineTables.isEmpty()) {
      catalog()
          .findRelation(name, scope(step.context().settings()))
          .ifPresent(table -> routineTables.element().add(table.id()));
    }
  }

  private RowReader spooled(Result.Rows rows) {
    try (RowReader reader = rows.reader()) {
      return BatchFile.write(reader, rows.types(), services.transactions().spillFolder());
    }
  }

  private StatementRun begin(Step step) {
    state
        .lapse()
        .ifPresent(
            lapse -> {
              throw lapse;
            });
    state.expiredTables().drop(state.openTransaction(), services.transactions());
    ParsedStatement source = step.source();
    RequestRecord record =
        services
            .requests()
            .begin(state.id(), state.user(), step.context().settings().databaseId(), source.text());
    StatementRun run =
        new StatementRun(record, source.position(), budget, services.timer(), warnings::add);
    record.followProgress(() -> run.progress().percent());
    current = run;
    if (cancelled) {
      run.cancel();
    }
    return run;
  }

  @Override
  public void checkStopped() {
    if (cancelled || budget.isUsedUp()) {
      throw budget.stopped(cancelled ? ErrorCode.CANCELLED : ErrorCode.TIMEOUT);
    }
  }

  @Override
  public Catalog catalog() {
    return state.catalog();
  }

  @Override
  public String textOf(Procedure procedure) {
    return services.definitions().textOf(procedure);
  }

  @Override
  public Scope scope(Settings settings) {
    return state.scope(catalog(), settings);
  }

  @Override
  public Guard guard(Catalog catalog, Authority authority) {
    return state.guard(catalog, authority, () -> {});
  }

  @Override
  public boolean isAutoCommit() {
    return state.snapshot().autoCommit();
  }

  @Override
  public LastStatement lastStatement() {
    return state.lastStatement();
  }

  @Override
  public void warn(Warning warning) {
    warnings.add(warning);
  }

  @Override
  public Runnable enterRoutine(String text) {
    readsRowCount = readsRowCount || ROW_COUNT.matcher(text).find();
    routineTables.push(new ArrayList<>());
    return () -> state.expiredTables().addAll(routineTables.pop());
  }

  boolean mayReadRowCount() {
    return readsRowCount;
  }

  Execution.Progress progress() {
    StatementRun run = current;
    return run == null ? new Execution.Progress(-1, 0) : run.progress();
  }

  boolean isAt(String requestId) {
    StatementRun run = current;
    return run != null && run.record().id().equalsIgnoreCase(requestId) && !run.record().hasEnded();
  }

  void cancel() {
    cancelled = true;
    Optional.ofNullable(current).ifPresent(StatementRun::cancel);
  }

  void close() {
    cancelled = true;
    Optional.ofNullable(current).ifPresent(StatementRun::close);
  }
}
