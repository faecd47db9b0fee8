package dev.sluice.session;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.accelerate.Advisor;
import dev.sluice.accelerate.rewrite.Demand;
import dev.sluice.accelerate.version.Inputs;
import dev.sluice.accelerate.views.AskedFiles;
import dev.sluice.accelerate.views.BoundView;
import dev.sluice.accelerate.views.Candidate;
import dev.sluice.access.Guard;
import dev.sluice.catalog.Caller;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.View;
import dev.sluice.sql.ast.Permission;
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

  /** Binds the catalog's new views now, so that the next query need not. */
  void index() {
    over(new Inputs(ImmutableMap.of()), new AskedFiles(files));
  }

  /** The views that read any table of a query, whose binding asked about these files. */
  @CanIgnoreReturnValue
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
    BoundView bound =
        guard.inside(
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
    bound.protectedTables(catalog).forEach(table -> requireTrustedAuthors(bound, table, guard));
    return bound;
  }

  /** The text runs on hidden rows too, so whether it fails would tell its authors of them. */
  private void requireTrustedAuthors(BoundView bound, CatalogObject table, Guard guard) {
    Database database = catalog.get(Database.class, catalog.databaseIdOf(table));
    for (CatalogObject text : Iterables.concat(List.of(bound.view()), bound.lookups().values())) {
      if (!guard.inside(
          text,
          () -> guard.permits(guard.need(Permission.ALTER_ANY_SECURITY_POLICY, database, null)))) {
        throw Guard.refusal(
            "a materialized view over a table with a security policy, and each view and function under it, must be written by someone with ALTER ANY SECURITY POLICY.");
      }
    }
  }
}
