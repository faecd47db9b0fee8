package dev.sluice.session;

import dev.sluice.accelerate.views.Addition;
import dev.sluice.accelerate.views.Build;
import dev.sluice.accelerate.views.Candidate;
import dev.sluice.accelerate.views.Refresher;
import dev.sluice.catalog.Caller;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.View;
import dev.sluice.error.Position;
import dev.sluice.error.SluiceException;
import dev.sluice.security.Authentication;
import dev.sluice.system.RequestRecord;
import dev.sluice.transaction.Transaction;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Brings a stale view up to date, as a request of the gateway's own. */
final class BackgroundRefresh implements Refresher.Job {

  private final Services services;
  private final int viewId;
  private final SessionState state;
  private volatile boolean cancelled;
  private volatile @Nullable StatementRun current;
  private boolean triedAddition;

  BackgroundRefresh(Services services, int viewId) {
    this.services = services;
    this.viewId = viewId;
    this.state =
        new SessionState(0, Authentication.lasting(Caller.SYSTEM), services.transactions());
  }

  @Override
  public void run() {
    try {
      attempt();
    } catch (SluiceException e) {
      // Files that fail alone may not fail with the rest: one may lack a column, say.
      if (!triedAddition || cancelled) {
        throw e;
      }
      attempt();
    }
  }

  @Override
  public void cancel() {
    cancelled = true;
    Optional.ofNullable(current).ifPresent(StatementRun::cancel);
  }

  private void attempt() {
    Catalog catalog = services.transactions().catalog();
    View view = catalog.find(View.class, viewId).filter(View::isKeptFresh).orElse(null);
    if (view == null || cancelled) {
      return;
    }
    RequestRecord record =
        services
            .requests()
            .begin(
                state.id(),
                state.user(),
                catalog.databaseOf(catalog.schemaOf(view)).id(),
                "Refresh of materialized view " + Candidate.nameOf(view, catalog));
    StatementRun run =
        new StatementRun(
            record,
            new Position(1, 1),
            new TimeBudget(Duration.ZERO),
            services.timer(),
            warning -> {});
    current = run;
    if (cancelled) {
      run.cancel();
    }
    run.work(() -> refresh(run));
    run.close();
  }

  private StatementRun refresh(StatementRun run) {
    Transaction transaction = services.transactions().begin();
    run.onEnd(transaction::rollback);
    View view = transaction.catalog().find(View.class, viewId).orElse(null);
    if (view == null) {
      return run;
    }
    ViewBuilder builder = new ViewBuilder(services, state, run, transaction, view);
    Optional<Build> old = builder.current();
    if (old.filter(builder::isFresh).isPresent()) {
      return run;
    }
    Optional<Addition> addition =
        triedAddition ? Optional.empty() : old.flatMap(builder::additionTo);
    triedAddition |= addition.isPresent();
    addition.ifPresentOrElse(files -> builder.add(old.orElseThrow(), files), builder::buildWhole);
    run.checkCancelled();
    transaction.commit();
    services.accelerator().refresher().activity(viewId).refreshed(addition.isPresent());
    return run;
  }
}
