package dev.sluice.session;

import dev.sluice.accelerate.Advisor;
import dev.sluice.accelerate.rewrite.Demand;
import dev.sluice.accelerate.version.Inputs;
import dev.sluice.accelerate.views.AskedFiles;
import dev.sluice.accelerate.views.BoundView;
import dev.sluice.accelerate.views.Candidate;
import dev.sluice.access.Guard;
import dev.sluice.catalog.Caller;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.View;
import dev.sluice.sql.bind.Binder;
import dev.sluice.sql.bind.FileSources;
import dev.sluice.sql.expr.Literals;
import dev.sluice.system.ViewReports;
import java.time.Instant;
import java.util.List;

/** Binds materialized views for one statement. They mean the same whoever asks. */
final class ViewBinding {
  private final Services services;
  private final Catalog catalog;
  private final FileSources files;

  ViewBinding(Services services, SessionState state, StatementRun run, Catalog catalog) {
    this.services = services;
    this.catalog = catalog;
    this.files = services.rowsets(state.openKeys(), run.listings(), run);
  }

  BoundView bind(View view) {
    return bind(view, files);
  }

  /** The views that read any table of a query, whose binding asked about these files. */
  List<Candidate> over(Inputs inputs, AskedFiles asked) {
    return services.accelerator().views().over(inputs, asked, catalog, this::bind);
  }

  /** Views, for this schema, that would answer the demands. */
  List<ViewReports.Proposal> propose(List<Demand> demands, Schema home) {
    return new Advisor(catalog, home, this::bind)
        .propose(demands, inputs -> over(inputs, new AskedFiles(files)));
  }

  private BoundView bind(View view, FileSources sources) {
    Guard guard = Guard.ofSystem(catalog, services.transactions().catalog());
    // A view that reads the user, the time or a parameter is refused, so these are never used.
    return guard.inside(
        view,
        () ->
            BoundView.of(
                view,
                catalog,
                scope ->
                    new Binder(
                        catalog,
                        scope,
                        Caller.SYSTEM.in(catalog, scope.databaseId()),
                        Instant.EPOCH,
                        index -> Literals.untypedNull(),
                        sources,
                        guard)));
  }
}
