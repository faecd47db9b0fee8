package dev.sluice.session;

import static java.util.Objects.requireNonNull;

import dev.sluice.accelerate.views.BoundView;
import dev.sluice.accelerate.views.Refresher;
import dev.sluice.access.Guard;
import dev.sluice.access.StatementRules;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.MaxStaleness;
import dev.sluice.catalog.View;
import dev.sluice.script.Settings;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.ast.Permission;
import dev.sluice.transaction.Transaction;
import java.util.function.Consumer;
import java.util.function.Function;

/** What CREATE MATERIALIZED VIEW and ALTER ... REBUILD do once the catalog has changed. */
final class ViewStatements {
  private final Services services;
  private final SessionState state;
  private final StatementRun run;
  private final Settings settings;

  ViewStatements(Services services, SessionState state, StatementRun run, Settings settings) {
    this.services = services;
    this.state = state;
    this.run = run;
    this.settings = settings;
  }

  /** The view and its rows commit together. The step puts the view into the edit. */
  void create(
      ObjectName name,
      Transaction transaction,
      Function<Catalog, Guard> guards,
      Consumer<CatalogEdit> define) {
    View view =
        transaction.define(
            edit -> {
              edit.atomically(
                  () -> {
                    define.accept(edit);
                    BoundView bound =
                        new ViewBinding(services, state, run, edit.current())
                            .bind(find(name, edit.current()));
                    authorize(bound, guards.apply(edit.current()));
                    bound.requireVersions(edit.current());
                  });
              return find(name, edit.current());
            });
    // If the transaction also drops or disables the view, its commit shows no such change.
    transaction.afterCommit(() -> services.accelerator().refresher().discardIfUnwanted(view.id()));
    transaction.dooming(
        () -> {
          new ViewBuilder(services, state, run, transaction, view).buildWhole();
          new ViewBinding(services, state, run, transaction.catalog()).index();
          return view;
        });
  }

  /**
   * In a transaction of its own, since the rows follow from committed data alone. A view that only
   * the session's open transaction has made or enabled is left to be built when next needed.
   */
  void rebuild(ObjectName name) {
    Catalog catalog = state.catalog();
    // Another session may have dropped it since the ALTER committed.
    catalog
        .findRelation(name, state.scope(catalog, settings))
        .ifPresent(view -> rebuild(view.id()));
  }

  private void rebuild(int id) {
    Refresher refresher = services.accelerator().refresher();
    refresher.instead(
        id,
        run::checkCancelled,
        () -> {
          if (services.transactions().alone(own -> build(id, own))) {
            refresher.activity(id).refreshed(false);
          }
        });
  }

  private boolean build(int id, Transaction own) {
    View view = own.catalog().find(View.class, id).filter(View::isKeptFresh).orElse(null);
    if (view != null) {
      new ViewBuilder(services, state, run, own, view).buildWhole();
      run.checkCancelled();
    }
    return view != null;
  }

  /** The view will answer other users' queries, so its staleness is as good as its tables' own. */
  private void authorize(BoundView bound, Guard guard) {
    for (NamedTable table : bound.inputs().byKey().values()) {
      if (table.content() instanceof NamedTable.Stored stored
          && !guard.permits(guard.need(Permission.REFERENCES, stored.relation(), null))) {
        throw Guard.refusal("a materialized view needs REFERENCES on each table under it.");
      }
    }
    if (requireNonNull(bound.view().materialization()).options().containsKey(MaxStaleness.OPTION)) {
      for (ExternalTable table : bound.inputs().databaseTables()) {
        new StatementRules(guard, state.scope(guard.catalog(), settings)).alterExternalTable(table);
      }
    }
  }

  private View find(ObjectName name, Catalog catalog) {
    return (View) catalog.findRelation(name, state.scope(catalog, settings)).orElseThrow();
  }
}
