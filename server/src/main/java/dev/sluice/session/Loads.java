package dev.sluice.session;

import dev.sluice.access.StatementRules;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.Scope;
import dev.sluice.ddl.CopyOptions;
import dev.sluice.ddl.CopySource;
import dev.sluice.ddl.DefinitionContext;
import dev.sluice.ddl.LocalTables;
import dev.sluice.script.Settings;
import dev.sluice.sql.ast.CopyInto;
import dev.sluice.sql.bind.Binder;
import dev.sluice.transaction.Transaction;
import dev.sluice.type.Column;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs COPY INTO, inside a transaction. */
final class Loads {
  private final Services services;
  private final StatementRun run;
  private final Function<Catalog, Binder> binders;

  Loads(Services services, StatementRun run, Function<Catalog, Binder> binders) {
    this.services = services;
    this.run = run;
    this.binders = binders;
  }

  /** Returns the number of rows loaded. */
  long run(
      CopyInto copy,
      Transaction transaction,
      TableWrites writes,
      Settings settings,
      Function<CatalogEdit, DefinitionContext> contexts) {
    CopyOptions options = new CopyOptions(copy);
    Catalog catalog = transaction.catalog();
    Binder binder = binders.apply(catalog);
    Scope scope = binder.scope();
    // The table may have been dropped since the statement was first checked.
    new StatementRules(binder.guard(), scope).check(copy);
    CopySource source =
        new CopySource(
            copy,
            options.files(
                "COPY INTO " + copy.table(),
                services.externalTables().credentials(),
                catalog,
                scope,
                binder.guard()),
            services.lake(),
            run.listings(),
            run);
    Supplier<Long> load =
        () ->
            writes.change(
                copy,
                changes -> changes.load(copy, options.identityInsert(), source::reading),
                copy.hints(),
                settings);
    if (!options.createsTable() || catalog.findRelation(copy.table(), scope).isPresent()) {
      return load.get();
    }
    List<Column> columns = source.columns();
    transaction.define(
        edit -> LocalTables.defineTable(contexts.apply(edit), copy.table(), columns, List.of()));
    return transaction.dooming(load);
  }
}
