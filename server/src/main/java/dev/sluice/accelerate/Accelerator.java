package dev.sluice.accelerate;

import com.google.common.collect.Iterables;
import dev.sluice.accelerate.results.ResultCache;
import dev.sluice.accelerate.views.Builds;
import dev.sluice.accelerate.views.Refresher;
import dev.sluice.accelerate.views.ViewIndex;
import dev.sluice.catalog.Database;
import dev.sluice.transaction.Transactions;
import java.nio.file.Path;
import java.time.Clock;

/** What a gateway keeps so that a query need not be computed from its tables again. */
public record Accelerator(
    PlanCache plans,
    ResultCache results,
    ViewIndex views,
    Builds builds,
    Refresher refresher,
    Workload workload)
    implements AutoCloseable {

  public static Accelerator start(
      Transactions transactions, Path resultFolder, long resultBytes, Clock clock) {
    Builds builds = new Builds();
    ResultCache results = new ResultCache(resultFolder, resultBytes, clock);
    transactions.afterCommit(
        edit -> {
          Iterables.filter(edit.removed(), Database.class)
              .forEach(gone -> results.clear(gone.id()));
          for (Database changed : Iterables.filter(edit.altered(), Database.class)) {
            if (!changed.cachesResults()) {
              results.clear(changed.id());
            }
          }
        });
    return new Accelerator(
        new PlanCache(),
        results,
        new ViewIndex(),
        builds,
        new Refresher(transactions, builds),
        new Workload());
  }

  @Override
  public void close() {
    refresher.close();
  }
}
