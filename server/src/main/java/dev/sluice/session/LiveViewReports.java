package dev.sluice.session;

import dev.sluice.accelerate.views.BoundView;
import dev.sluice.accelerate.views.Build;
import dev.sluice.accelerate.views.Candidate;
import dev.sluice.accelerate.views.ViewActivity;
import dev.sluice.accelerate.views.ViewChoice;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.SecurityPolicy;
import dev.sluice.catalog.View;
import dev.sluice.error.SluiceException;
import dev.sluice.system.ViewReports;
import dev.sluice.wire.Status;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks materialized views against their tables as a statement reads a system view. */
final class LiveViewReports implements ViewReports {
  private final Services services;
  private final String user;
  private final StatementRun run;
  private final StatementData data;
  private final ViewBinding binding;

  LiveViewReports(Services services, SessionState state, StatementRun run, StatementData data) {
    this.services = services;
    this.user = state.user();
    this.run = run;
    this.data = data;
    this.binding = new ViewBinding(services, state, run, data.catalog());
  }

  @Override
  public Status status(View view) {
    ViewActivity activity = services.accelerator().refresher().activity(view.id());
    // Asked first, so that a refresh that has ended is seen with its rows.
    boolean refreshing = activity.isRefreshing();
    Map<Integer, Build> builds =
        data.read(engine -> services.accelerator().builds().find(List.of(view.id()), engine));
    State state = State.DISABLED;
    String reason = null;
    // Until its tables are known, any policy might be on one of them.
    boolean conceals = !data.catalog().all(SecurityPolicy.class).isEmpty();
    try {
      if (view.isKeptFresh()) {
        BoundView bound = binding.bind(view);
        conceals = !bound.protectedTables(data.catalog()).isEmpty();
        reason = whyStale(bound, builds).orElse(null);
        state = reason == null ? State.FRESH : State.STALE;
      }
    } catch (SluiceException e) {
      run.checkCancelled();
      state = State.UNUSABLE;
      reason = conceals ? Concealment.WITHHELD : e.problem();
    }
    Build build = view.isKeptFresh() ? builds.get(view.id()) : null;
    return new Status(
        view,
        state,
        reason,
        build == null || conceals ? null : build.rows(),
        build == null ? null : build.readAt(),
        activity.hits(),
        refreshing,
        activity.lastRefresh(),
        conceals && activity.lastError() != null ? Concealment.WITHHELD : activity.lastError());
  }

  @Override
  public List<Proposal> proposals(int databaseId) {
    return data.catalog()
        .find(Schema.class, databaseId, Schema.DEFAULT)
        .map(home -> binding.propose(services.accelerator().workload().of(user, databaseId), home))
        .orElse(List.of());
  }

  private Optional<String> whyStale(BoundView bound, Map<Integer, Build> builds) {
    data.expectWhole(bound.inputs());
    return new ViewChoice(
            bound.inputs(),
            data,
            builds,
            bound.rows().plan().getCluster(),
            services.clock().instant())
        .check(new Candidate(bound, data.catalog()));
  }
}
