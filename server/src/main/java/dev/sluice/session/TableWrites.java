package dev.sluice.session;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.LocalTable;
import dev.sluice.ddl.DefinitionContext;
import dev.sluice.ddl.LocalTables;
import dev.sluice.script.Settings;
import dev.sluice.sql.algebra.TableChange;
import dev.sluice.sql.ast.Alteration;
import dev.sluice.sql.ast.Constraint;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Identifier;
import dev.sluice.sql.ast.Modification;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.ast.Option;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.bind.Binder;
import dev.sluice.sql.bind.BoundQuery;
import dev.sluice.sql.bind.ChangeBinder;
import dev.sluice.sql.bind.NewColumns;
import dev.sluice.transaction.Access;
import dev.sluice.transaction.RowWriter;
import dev.sluice.transaction.Transaction;
import dev.sluice.type.Column;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Runs the statements that write to a local table, each once it has claimed the table. */
final class TableWrites {
  private final Transaction transaction;
  private final SessionState state;
  private final StatementRun run;
  private final Function<Catalog, Binder> binders;
  private final BiFunction<Catalog, List<Option>, PlanRunner> runners;

  TableWrites(
      Transaction transaction,
      SessionState state,
      StatementRun run,
      Function<Catalog, Binder> binders,
      BiFunction<Catalog, List<Option>, PlanRunner> runners) {
    this.transaction = transaction;
    this.state = state;
    this.run = run;
    this.binders = binders;
    this.runners = runners;
  }

  /** INSERT, UPDATE, DELETE or MERGE. */
  long change(Statement statement, Settings settings) {
    return change(
        statement, binder -> binder.bind(statement), ChangeBinder.hints(statement), settings);
  }

  /** The statement is bound again if the catalog moves on while it waits for its table. */
  long change(
      Statement statement,
      Function<ChangeBinder, TableChange> bind,
      List<Option> hints,
      Settings settings) {
    TableChange change;
    do {
      change = bind.apply(binder());
    } while (!claim(change.table(), access(statement, change)));
    RowWriter.Outcome outcome = runner(hints).write(transaction, change);
    if (outcome.identity() != null) {
      state.identities().inserted(outcome.identity());
      settings.insertedIdentity(outcome.identity());
    }
    return outcome.rows();
  }

  long createTableAs(
      Statement.CreateTableAs create, Function<CatalogEdit, DefinitionContext> contexts) {
    Catalog catalog = transaction.catalog();
    BoundQuery query = binders.apply(catalog).query(create.query());
    List<String> names = create.columns().stream().map(Identifier::text).toList();
    List<Column> columns = NewColumns.of(query, create.query(), names);
    LocalTable table =
        transaction.define(
            edit ->
                LocalTables.defineTable(
                    contexts.apply(edit), create.table(), columns, create.options()));
    return transaction.dooming(
        () ->
            runners
                .apply(catalog, create.hints())
                .write(transaction, binder().fill(table, query))
                .rows());
  }

  /** Changes the definition by running the step, and then brings the rows in line. */
  void alter(Definition.AlterTable alter, Runnable define) {
    if (alter.alteration() instanceof Alteration.DropIndex drop
        && drop.ifExists()
        && transaction
            .catalog()
            .findRelation(alter.table(), binders.apply(transaction.catalog()).scope())
            .isEmpty()) {
      return;
    }
    LocalTable before = claimWhole(alter.table());
    define.run();
    LocalTable after = transaction.catalog().get(LocalTable.class, before.id());
    transaction.dooming(
        () -> {
          if (alter.alteration() instanceof Alteration.Truncate) {
            return transaction.write(
                connection -> run.inEngine(connection, () -> connection.truncate(after)));
          }
          if (after.revision() != before.revision()) {
            TableChange copy =
                binder().copy(before, after, column -> takesDefault(column, alter.alteration()));
            transaction.moveTable(before, after, () -> runner(List.of()).write(transaction, copy));
          } else if (!(alter.alteration() instanceof Alteration.RenameColumn)) {
            runner(List.of()).verify(transaction, binder().newRules(after, before.rules()));
          }
          return 0L;
        });
  }

  private LocalTable claimWhole(ObjectName name) {
    LocalTable table;
    do {
      table = binder().table(name);
    } while (!claim(table, Access.RESTRUCTURE));
    return table;
  }

  /** Even a MERGE that only inserts must see the rows of the one before it. */
  private static Access access(Statement statement, TableChange change) {
    return !(statement instanceof Modification) && change.table().rules().enforcedKeys().isEmpty()
        ? Access.APPEND
        : Access.MODIFY;
  }

  private static boolean takesDefault(Column added, Alteration alteration) {
    return !added.nullable()
        || (alteration instanceof Alteration.Add add
            && add.constraints().stream()
                .anyMatch(
                    each ->
                        each instanceof Constraint.Default value
                            && value.withValues()
                            && value.column().text().equalsIgnoreCase(added.name())));
  }

  private ChangeBinder binder() {
    return binders.apply(transaction.catalog()).changes(state.identities()::isExplicit);
  }

  private PlanRunner runner(List<Option> hints) {
    return runners.apply(transaction.catalog(), hints);
  }

  private boolean claim(LocalTable table, Access access) {
    return run.mayWait(beforeWait -> transaction.claim(table, access, beforeWait));
  }
}
