package dev.sluice.session;

import dev.sluice.access.Authority;
import dev.sluice.catalog.Caller;
import dev.sluice.ddl.Rowsets;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.lake.Listings;
import dev.sluice.sql.ast.Script;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.parse.TSqlParser;
import dev.sluice.system.RequestView;
import dev.sluice.system.SessionRecord;
import dev.sluice.transaction.Transaction;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A session on a running gateway. */
final class GatewaySession implements Session {
  private final Services services;
  private final SessionState state;
  private final DescribingContext describing = new DescribingContext();
  private final Set<ScriptExecution> executions = ConcurrentHashMap.newKeySet();
  private volatile boolean killed;

  private GatewaySession(Services services, SessionState state) {
    this.services = services;
    this.state = state;
  }

  /** Fails if the gateway takes no more sessions. */
  static Session open(Services services, SessionState state) {
    GatewaySession session = new GatewaySession(services, state);
    services.sessions().add(session);
    services
        .requests()
        .opened(
            new SessionRecord(
                state.id(),
                state.user(),
                services.clock().instant(),
                state.settings()::databaseId,
                session::openRequests,
                () -> state.openTransaction().isPresent()));
    return session;
  }

  @Override
  public Execution execute(Request request) {
    return start(request, parse(request));
  }

  @Override
  public Optional<Execution> executeAsOneInsert(List<Request> requests) {
    Request first = requests.get(0);
    List<Parameter> parameters =
        requests.stream().flatMap(request -> request.parameters().stream()).toList();
    Request all = new Request(first.sql(), parameters, 0, first.timeout(), first.mayBeResent());
    return MergedInsert.of(parse(first), requests.size()).map(script -> start(all, script));
  }

  private Script parse(Request request) {
    try {
      Script script = services.accelerator().plans().parse(request.sql());
      RequestRules.check(request, script);
      return script;
    } catch (SluiceException e) {
      services
          .requests()
          .begin(
              state.id(),
              state.user(),
              state.settings().databaseId(),
              TSqlParser.redactRefused(request.sql()))
          .failed(e.code());
      throw e;
    }
  }

  private Execution start(Request request, Script script) {
    services.sessions().checkRequest(this, isWindingUp(script));
    ScriptExecution execution =
        new ScriptExecution(services, state, request, script, executions::remove);
    executions.add(execution);
    checkNotKilled();
    return execution;
  }

  /** Whether the script goes on with a transaction that has written, or only looks or kills. */
  private boolean isWindingUp(Script script) {
    return hasUncommittedWrites()
        || script.statements().stream()
            .allMatch(each -> QueueRules.skipsQueue(each.statement(), each.text(), state));
  }

  @Override
  public Description describe(String sql) {
    Rowsets rowsets = services.rowsets(state.openKeys(), new Listings(), describing);
    return new Describer(state, Authority.CLIENT, state.settings(), services.clock(), rowsets)
        .describe(TSqlParser.parse(sql));
  }

  @Override
  public State state() {
    return state.snapshot();
  }

  @Override
  public String id() {
    return state.id();
  }

  @Override
  public Stream<Map<String, @Nullable Object>> requests() {
    return RequestView.newestFirst(
        services.requests(), state.guard(state.catalog(), Authority.CLIENT, () -> {}).sight());
  }

  @Override
  public Optional<SluiceException> lapse() {
    return killed ? Optional.of(endedByKill()) : state.lapse();
  }

  @Override
  public void setDatabase(String name) {
    state.useDatabase(name, state.settings());
  }

  @Override
  public void setSchema(String name) {
    state.useSchema(name);
  }

  @Override
  public void setAutoCommit(boolean autoCommit) {
    state.setAutoCommit(autoCommit);
    checkNotKilled();
  }

  @Override
  public void setReadOnly(boolean readOnly) {
    state.setReadOnly(readOnly);
  }

  @Override
  public void commit() {
    end(Statement.TransactionControl.COMMIT, Transaction::commit);
  }

  @Override
  public void rollback() {
    end(Statement.TransactionControl.ROLLBACK, Transaction::rollback);
  }

  Caller caller() {
    return state.caller();
  }

  boolean isAdministrator() {
    return state.isAdministrator();
  }

  int openRequests() {
    return executions.size();
  }

  boolean hasUncommittedWrites() {
    return state.openTransaction().filter(Transaction::hasWritten).isPresent();
  }

  void cancelAll(String why) {
    executions.forEach(execution -> execution.cancel(why));
  }

  /**
   * Cancels what has this id: the session, or one of its requests.
   *
   * @return what then releases it; empty if nothing here has the id
   */
  Optional<Runnable> kill(String id, String why) {
    if (id.equalsIgnoreCase(state.id())) {
      killed = true;
      cancelAll(why);
      return Optional.of(this::close);
    }
    Optional<ScriptExecution> found = executions.stream().filter(each -> each.isAt(id)).findAny();
    found.ifPresent(execution -> execution.cancel(why));
    return found.map(execution -> execution::close);
  }

  @Override
  public synchronized void close() {
    services.sessions().remove(this);
    services.requests().closed(state.id());
    describing.close();
    executions.forEach(Execution::cancel);
    executions.forEach(Execution::close);
    state.takeTransaction().ifPresent(Transaction::rollback);
    services.transactions().dropTemporaryTables(state.temporarySchema());
  }

  private void end(Statement.TransactionControl command, Consumer<Transaction> ending) {
    Optional<Transaction> open = state.takeTransaction();
    if (open.isPresent()) {
      ending.accept(open.get());
    } else {
      // A KILL may just have rolled it back, which must not pass for a commit.
      checkNotKilled();
      state.control(command);
    }
  }

  private void checkNotKilled() {
    if (killed) {
      throw endedByKill();
    }
  }

  private static SluiceException endedByKill() {
    return new SluiceException(
        ErrorCode.CANCELLED, "KILL ended the session, and rolled it back. Connect again.");
  }
}
