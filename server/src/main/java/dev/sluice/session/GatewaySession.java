package dev.sluice.session;

import dev.sluice.access.Authority;
import dev.sluice.ddl.Rowsets;
import dev.sluice.error.SluiceException;
import dev.sluice.lake.Listings;
import dev.sluice.sql.ast.Script;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.parse.TSqlParser;
import dev.sluice.transaction.Transaction;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** A session on a running gateway. */
final class GatewaySession implements Session {
  private final Services services;
  private final SessionState state;
  private final DescribingContext describing = new DescribingContext();
  private final Set<Execution> executions = ConcurrentHashMap.newKeySet();

  GatewaySession(Services services, SessionState state) {
    this.services = services;
    this.state = state;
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
    Execution execution = new ScriptExecution(services, state, request, script, executions::remove);
    executions.add(execution);
    return execution;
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
  public Optional<SluiceException> lapse() {
    return state.lapse();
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

  @Override
  public void close() {
    describing.close();
    executions.forEach(Execution::cancel);
    executions.forEach(Execution::close);
    state.takeTransaction().ifPresent(Transaction::rollback);
    services.transactions().dropTemporaryTables(state.temporarySchema());
  }

  private void end(Statement.TransactionControl command, Consumer<Transaction> ending) {
    state.takeTransaction().ifPresentOrElse(ending, () -> state.control(command));
  }
}
