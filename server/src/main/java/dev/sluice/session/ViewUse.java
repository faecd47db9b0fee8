package dev.sluice.session;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Comparators;
import dev.sluice.accelerate.PlannedQuery;
import dev.sluice.accelerate.version.Inputs;
import dev.sluice.accelerate.version.Snapshot;
import dev.sluice.accelerate.views.Build;
import dev.sluice.accelerate.views.Candidate;
import dev.sluice.accelerate.views.Refresher;
import dev.sluice.accelerate.views.ViewChoice;
import dev.sluice.access.Sight;
import dev.sluice.error.Warning;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** The materialized views that one run of a query reads, and those that it passes over. */
final class ViewUse {
  private static final String WARNING_STATE = "01000";

  private final Services services;
  private final PlannedQuery query;
  private final Snapshot snapshot;
  private final @Nullable String refusal;
  private final Set<Candidate> fitting;
  private Map<Candidate, Build> used = Map.of();
  private Map<Candidate, String> stale = Map.of();

  /** The refusal says why no view may be read, if that is so. */
  ViewUse(Services services, PlannedQuery query, Snapshot snapshot, @Nullable String refusal) {
    this.services = services;
    this.query = query;
    this.snapshot = snapshot;
    this.refusal = refusal;
    this.fitting = refusal == null ? query.fittingViews() : Set.of();
  }

  /** The tables whose versions may be compared with a view's. */
  Inputs inputs() {
    return query
        .inputs()
        .only(
            fitting.stream().flatMap(view -> view.tableNames().keySet().stream()).collect(toSet()));
  }

  RelNode rewrite() {
    RelNode plan = query.bound().plan();
    if (fitting.isEmpty()) {
      return plan;
    }
    List<Integer> ids = fitting.stream().map(candidate -> candidate.view().id()).toList();
    ViewChoice choice =
        new ViewChoice(
            query.inputs(),
            snapshot,
            snapshot.read(connection -> services.accelerator().builds().find(ids, connection)),
            plan.getCluster(),
            services.clock().instant());
    RelNode rewritten = query.rewrite(choice);
    used = choice.used();
    stale = choice.stale();
    return rewritten;
  }

  /** Counts the hits, and has the stale views refreshed. */
  void report(StatementRun run) {
    Refresher refresher = services.accelerator().refresher();
    for (Candidate view : stale.keySet()) {
      int id = view.view().id();
      refresher.request(id, () -> new BackgroundRefresh(services, id));
    }
    used.forEach(
        (view, build) -> {
          refresher.activity(view.view().id()).hit();
          if (build.rejectedRows() > 0) {
            run.warn(
                new Warning(
                    WARNING_STATE,
                    "%s rows were rejected when materialized view %s was built."
                        .formatted(build.rejectedRows(), view.name())));
          }
        });
    if (!used.isEmpty()) {
      run.record()
          .materializedViews(used.keySet().stream().map(Candidate::name).collect(joining(", ")));
    }
  }

  /** When the oldest rows from a database were read, for a query that began at this time. */
  Instant oldestRead(Instant start) {
    return used.entrySet().stream()
        .filter(view -> !view.getKey().tablesAmong(query.inputs()).databaseTables().isEmpty())
        .map(view -> view.getValue().readAt())
        .reduce(start, Comparators::min);
  }

  /** The plan's lines, and one for each visible view that shares a table with the query. */
  List<String> withNotes(List<String> plan, Sight sight) {
    List<String> lines = new ArrayList<>(plan);
    for (Candidate view : used.keySet()) {
      if (!sight.sees(view.view())) {
        lines.replaceAll(
            line -> line.replace("Read " + view.name() + " (", "Read a hidden view ("));
      }
    }
    lines.addAll(notes(sight));
    return lines;
  }

  /** Why a view is not used tells of its text. */
  private List<String> notes(Sight sight) {
    return query.relatedViews().stream()
        .filter(view -> sight.seesDefinition(view.view()))
        .map(
            view ->
                "Materialized view %s: %s"
                    .formatted(
                        view.name(), used.containsKey(view) ? "used" : "not used: " + whyNot(view)))
        .toList();
  }

  private String whyNot(Candidate view) {
    if (refusal != null) {
      return refusal;
    }
    if (!fitting.contains(view)) {
      return query.whyNot(view);
    }
    return stale.containsKey(view) ? "it is stale, as " + stale.get(view) : "another is cheaper";
  }
}
