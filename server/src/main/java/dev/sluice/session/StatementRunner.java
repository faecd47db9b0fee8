package dev.sluice.session;

import dev.sluice.access.Guard;
import dev.sluice.access.StatementRules;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.Scope;
import dev.sluice.ddl.DefinitionContext;
import dev.sluice.ddl.Rowsets;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.ScanContext;
import dev.sluice.script.Context;
import dev.sluice.security.OpenKeys;
import dev.sluice.sql.ast.Control;
import dev.sluice.sql.ast.CopyInto;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Option;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.bind.Binder;
import dev.sluice.sql.bind.ChangeBinder;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.type.TSqlTypeFactory;
import dev.sluice.transaction.Transaction;
import dev.sluice.type.Column;
import dev.sluice.type.TypeKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;

/** Takes one parsed statement through binding, and hands it to what carries it out. */
final class StatementRunner {
  /** How long a DROP waits for a cluster to drop its side too. */
  private static final Duration TIDYING_WAIT = Duration.ofSeconds(3);

  private final Services services;
  private final SessionState state;
  private final Request request;
  private final StatementRun run;
  private final Context context;

  StatementRunner(
      Services services, SessionState state, Request request, StatementRun run, Context context) {
    this.context = context;
    this.services = services;
    this.state = state;
    this.request = request;
    this.run = run;
  }

  Result run(Statement statement) {
    if (RequestRules.changesSomething(statement) && state.snapshot().readOnly()) {
      throw new SluiceException(
          ErrorCode.TRANSACTION_STATE,
          "The connection is read-only. Call setReadOnly(false) first.");
    }
    run.actFor(context.activation().authority());
    if (run.authority().lenders() != null) {
      run.record().hideCommand();
    }
    authorize(statement, state.catalog());
    if (statement instanceof Statement.Query query) {
      return queries().result(query);
    }
    if (statement instanceof Statement.Backup backup) {
      BackupStatement.run(backup, services, run);
      return new Result.Count(0);
    }
    if (statement instanceof Statement.Dbcc command) {
      return DbccCommands.run(
          command, services.accelerator(), context.settings().databaseId(), run);
    }
    if (statement instanceof Statement.Explain explain) {
      Catalog catalog = state.catalog();
      return new Explainer(
              binder(catalog, guard(catalog).explaining()),
              queries(),
              state.identities(),
              run,
              hints -> planRunner(catalog, hints))
          .explain(explain);
    }
    if (statement instanceof Statement.SetIdentityInsert set) {
      Catalog catalog = state.catalog();
      LocalTable table = binder(catalog).changes(state.identities()::isExplicit).table(set.table());
      state.identities().setExplicit(table, set.on(), catalog);
      return new Result.Count(0);
    }
    if (statement instanceof Control.DescribeResult describe) {
      return new Describer(state, run.authority(), context.settings(), services.clock(), rowsets())
          .firstResult(describe.batch(), run);
    }
    if (statement instanceof Statement.ListFiles list) {
      return browsing().list(list);
    }
    if (statement instanceof Statement.DraftTable draft) {
      return browsing().draft(draft);
    }
    if (statement instanceof Statement.Kill kill) {
      services.sessions().kill(kill.id(), state, run.record().id());
      return new Result.Count(0);
    }
    if (statement instanceof Statement.Use use) {
      state.useDatabase(use.database().text(), context.settings());
      return new Result.Count(0);
    }
    if (statement instanceof Statement.TransactionControl command) {
      state.control(command);
      return new Result.Count(0);
    }
    if (statement instanceof Statement.Export export) {
      return new Result.Count(
          new Exports(services, state, run, this::binder, this::planRunner)
              .run(export, Defining::new));
    }
    long rows = inTransaction(transaction -> change(statement, transaction));
    if (statement instanceof Definition.Drop) {
      services.clusters().awaitTidying(TIDYING_WAIT);
    }
    if (statement instanceof Definition.AlterMaterializedView alter && !alter.disables()) {
      views().rebuild(alter.name());
    }
    return new Result.Count(rows);
  }

  private void authorize(Statement statement, Catalog catalog) {
    if (!StatementRules.isOpenToAll(statement)) {
      new StatementRules(guard(catalog), state.scope(catalog, context.settings())).check(statement);
    }
  }

  private Guard guard(Catalog catalog) {
    return state.guard(catalog, run);
  }

  private QueryPlanner queries() {
    return new QueryPlanner(services, state, request, run, context, this::parameter);
  }

  private SourceBrowsing browsing() {
    Catalog catalog = state.catalog();
    return new SourceBrowsing(
        rowsets(), state.scope(catalog, context.settings()), guard(catalog), run);
  }

  private ViewStatements views() {
    return new ViewStatements(services, state, run, context.settings());
  }

  /** Runs in the session's transaction, or in one of its own that commits at the end. */
  private long inTransaction(ToLongFunction<Transaction> change) {
    Optional<Transaction> open = state.joinTransaction();
    if (open.isPresent()) {
      return change.applyAsLong(open.get());
    }
    Transaction own = services.transactions().begin();
    run.onEnd(own::rollback);
    long rows = change.applyAsLong(own);
    run.checkCancelled();
    own.commit();
    return rows;
  }

  private long change(Statement statement, Transaction transaction) {
    TableWrites writes =
        new TableWrites(
            transaction,
            state,
            run,
            this::binder,
            statement instanceof CopyInto ? this::loadRunner : this::planRunner);
    if (ChangeBinder.takes(statement)) {
      return writes.change(statement, context.settings());
    }
    if (statement instanceof Statement.CreateTableAs create) {
      return writes.createTableAs(create, Defining::new);
    }
    if (statement instanceof CopyInto copy) {
      return new Loads(services, run, this::binder)
          .run(copy, transaction, writes, context.settings(), Defining::new);
    }
    if (statement instanceof Definition.CreateMaterializedView create) {
      views()
          .create(
              create.view().name(),
              transaction,
              this::guard,
              edit -> services.definitions().run(create, new Defining(edit)));
      return 0;
    }
    Runnable define =
        () ->
            transaction.define(
                edit -> {
                  // Its names may lead elsewhere by now.
                  authorize(statement, edit.current());
                  services.definitions().run((Definition) statement, new Defining(edit));
                  return edit;
                });
    if (statement instanceof Definition.AlterTable alter) {
      writes.alter(alter, define);
    } else {
      define.run();
    }
    return 0;
  }

  private Binder binder(Catalog catalog) {
    return binder(catalog, guard(catalog));
  }

  private Binder binder(Catalog catalog, Guard guard) {
    return new Binder(
        state.facts(catalog, context),
        state.standing(context.settings().databaseId()),
        services.clock().instant(),
        context.settings().dateFirst(),
        this::parameter,
        rowsets(),
        guard);
  }

  private Rowsets rowsets() {
    return services.rowsets(state.openKeys(), run.listings(), run);
  }

  private RexNode parameter(int index) {
    if (index < 0) {
      return context.activation().literal(index);
    }
    Parameter parameter = request.parameters().get(index);
    Object value = parameter.value();
    if (value instanceof String text) {
      return Literals.text(text, TypeKind.NVARCHAR);
    }
    return value == null ? Literals.untypedNull() : Literals.of(value);
  }

  private PlanRunner planRunner(Catalog catalog, List<Option> hints) {
    return new PlanRunner(
        services, state, run, catalog, QueryHints.of(hints), context.settings().accelerates());
  }

  /** Files that are loaded are seldom read again, so they get no columnar copies. */
  private PlanRunner loadRunner(Catalog catalog, List<Option> hints) {
    return new PlanRunner(services, state, run, catalog, QueryHints.of(hints), false);
  }

  /** What DDL needs from this statement. */
  private final class Defining implements DefinitionContext {
    private final CatalogEdit edit;

    Defining(CatalogEdit edit) {
      this.edit = edit;
    }

    @Override
    public CatalogEdit edit() {
      return edit;
    }

    @Override
    public Scope scope() {
      return state.scope(edit.current(), context.settings());
    }

    @Override
    public OpenKeys openKeys() {
      return state.openKeys();
    }

    @Override
    public ScanContext scanContext() {
      return run;
    }

    @Override
    public Guard guard() {
      return StatementRunner.this.guard(edit.current());
    }

    @Override
    public void validate(SqlNode query) {
      stored(scope(), Guard.ofSystem(edit.current(), edit.current())).query(query);
    }

    @Override
    public List<Column> describe(SqlNode query, Scope scope) {
      return binder(scope).query(query).columns();
    }

    @Override
    public Binder binder(Scope scope) {
      return stored(scope, guard());
    }

    private Binder stored(Scope scope, Guard guard) {
      IntFunction<RexNode> noParameters =
          index -> {
            throw new SluiceException(
                ErrorCode.WRONG_PARAMETERS, "A view cannot hold a parameter (?) or a variable.");
          };
      return new Binder(
          edit.current(),
          scope,
          state.standing(scope.databaseId()),
          services.clock().instant(),
          noParameters,
          rowsets().inView(),
          guard);
    }

    @Override
    public List<Long> count(SqlNode query) {
      RelNode plan =
          StatementRunner.this.binder(edit.current()).withoutPolicies().query(query).plan();
      RowReader reader = planRunner(edit.current(), List.of()).query(plan);
      RowBatch batch = new RowBatch(TSqlTypeFactory.columnTypes(plan.getRowType()));
      List<Long> values = new ArrayList<>();
      for (; reader.read(batch); batch.clear()) {
        for (int column = 0; batch.size() > 0 && column < batch.columnCount(); column++) {
          values.add(batch.column(column).getLong(0));
        }
      }
      return values;
    }
  }
}
