package dev.sluice.session;

import dev.sluice.accelerate.views.Refresher;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.View;
import dev.sluice.script.Settings;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.transaction.Transaction;
import java.util.function.Consumer;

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
  void create(ObjectName name, Transaction transaction, Consumer<CatalogEdit> define) {
    View view =
        transaction.define(
            edit -> {
              edit.atomically(
                  () -> {
                    define.accept(edit);
                    new ViewBinding(services, state, run, edit.current())
                        .bind(find(name, edit.current()))
                        .requireVersions(edit.current());
                  });
              return find(name, edit.current());
            });
    transaction.dooming(
        () -> {
          new ViewBuilder(services, state, run, transaction, view).buildWhole();
          return view;
        });
  }

  /**
   * In a transaction of its own, since the rows follow from committed data alone. A view that only
   * the session's open transaction has made or enabled is left to be built when next needed.
   */
  void rebuild(ObjectName name) {
    int id = find(name, state.catalog()).id();
    Refresher refresher = services.accelerator().refresher();
    refresher.instead(
        id,
        run::checkCancelled,
        () -> {
          Transaction own = services.transactions().begin();
          try {
            View view = own.catalog().find(View.class, id).filter(View::isKeptFresh).orElse(null);
            if (view != null) {
              new ViewBuilder(services, state, run, own, view).buildWhole();
              own.commit();
              refresher.activity(id).refreshed(false);
            }
          } finally {
            own.rollback();
          }
        });
  }

  private View find(ObjectName name, Catalog catalog) {
    return (View) catalog.findRelation(name, state.scope(catalog, settings)).orElseThrow();
  }
}
