package dev.sluice.session;

import com.google.common.collect.ImmutableList;
import dev.sluice.accelerate.version.TableVersion;
import dev.sluice.accelerate.views.Addition;
import dev.sluice.accelerate.views.BoundView;
import dev.sluice.accelerate.views.Build;
import dev.sluice.accelerate.views.Candidate;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.View;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.transaction.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.Util;

/** Computes a materialized view's rows, and stores them in one transaction. */
final class ViewBuilder {
  /** Beyond this many, the parts that refreshes added are joined into one. */
  private static final int MOST_PARTS = 16;

  private final Services services;
  private final StatementRun run;
  private final Transaction transaction;
  private final Catalog catalog;
  private final BoundView view;
  private final Candidate candidate;
  private final PlanRunner runner;
  private final Instant readAt;
  private final Map<String, TableVersion> versions;
  private final Map<String, Set<String>> files = new HashMap<>();

  ViewBuilder(
      Services services, SessionState state, StatementRun run, Transaction transaction, View view) {
    this.services = services;
    this.run = run;
    this.transaction = transaction;
    catalog = transaction.catalog();
    this.view = new ViewBinding(services, state, run, catalog).bind(view);
    this.view.requireVersions(catalog);
    candidate = new Candidate(this.view, catalog);
    runner =
        new PlanRunner(
            services,
            state,
            run,
            catalog,
            QueryHints.of(List.of()),
            state.settings().accelerates());
    StatementData data = runner.data();
    data.join(transaction);
    data.expectWhole(this.view.inputs());
    readAt = services.clock().instant();
    versions = this.view.inputs().versions(data).orElse(Map.of());
    this.view
        .inputs()
        .byKey()
        .forEach(
            (key, table) -> {
              if (table.isFiles() && this.view.rows().growsWith(key)) {
                files.put(key, data.pin(table.content()).fileVersions());
              }
            });
  }

  void buildWhole() {
    store(List.of(), view.rows().plan());
  }

  /** Empty if the view has no build. */
  Optional<Build> current() {
    return transaction.read(
        connection -> services.accelerator().builds().find(view.view().id(), connection));
  }

  boolean isFresh(Build build) {
    Duration allowedAge = BoundView.allowedAge(view.view(), view.inputs(), catalog);
    return build.whyStale(candidate, versions, allowedAge, readAt).isEmpty();
  }

  Optional<Addition> additionTo(Build build) {
    return Addition.since(build, view, versions, files);
  }

  /** Reads only the added files. */
  void add(Build old, Addition addition) {
    runner.data().pins().restrict(addition.table().content(), addition.files());
    int keep = old.parts().size() < MOST_PARTS ? old.parts().size() : 1;
    List<Build.Part> kept = view.rows().isGrouped() ? List.of() : old.parts().subList(0, keep);
    RelNode added = view.rows().plan();
    List<RelNode> merged =
        new ArrayList<>(
            Build.scans(Util.skip(old.parts(), kept.size()), candidate, added.getCluster()));
    merged.add(added);
    store(kept, view.rows().merge(merged));
    if (run.record().rejectedRows() > 0) {
      throw new SluiceException(
          ErrorCode.REJECT_LIMIT_EXCEEDED,
          "The added files have rejected rows. The limit is on all files, so all are read again.");
    }
  }

  private void store(List<Build.Part> kept, RelNode rows) {
    UUID id = UUID.randomUUID();
    long count = runner.writePart(transaction, id, rows);
    Build build =
        new Build(
            id,
            candidate.digest(),
            ImmutableList.<Build.Part>builder().addAll(kept).add(new Build.Part(id, count)).build(),
            readAt.toEpochMilli(),
            versions,
            files,
            run.record().rejectedRows());
    transaction.write(
        connection -> {
          services.accelerator().builds().replace(view.view().id(), build, connection);
          return build;
        });
  }
}
