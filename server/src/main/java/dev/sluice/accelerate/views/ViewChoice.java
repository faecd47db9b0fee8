package dev.sluice.accelerate.views;

import com.google.common.collect.Maps;
import dev.sluice.accelerate.rewrite.Rewriter;
import dev.sluice.accelerate.version.Inputs;
import dev.sluice.accelerate.version.Snapshot;
import dev.sluice.sql.algebra.Plans;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptCluster;

/** Picks, for one statement, the smallest of the views that fit and are fresh. */
public final class ViewChoice implements Rewriter.Chooser<Candidate> {
  private final Inputs inputs;
  private final Snapshot snapshot;
  private final Map<Integer, Build> builds;
  private final RelOptCluster cluster;
  private final Instant now;
  private final Map<Candidate, Build> used = new LinkedHashMap<>();
  private final Map<Candidate, Optional<String>> staleness = new LinkedHashMap<>();

  /** The builds are those that the snapshot holds, by view id. */
  public ViewChoice(
      Inputs inputs,
      Snapshot snapshot,
      Map<Integer, Build> builds,
      RelOptCluster cluster,
      Instant now) {
    this.inputs = inputs;
    this.snapshot = snapshot;
    this.builds = builds;
    this.cluster = cluster;
    this.now = now;
  }

  @Override
  public Optional<Rewriter.Choice<Candidate>> choose(Collection<Candidate> fitting) {
    List<Candidate> cheapestFirst =
        fitting.stream()
            .sorted(
                Comparator.comparingLong(
                        (Candidate view) -> buildOf(view).map(Build::rows).orElse(0L))
                    .thenComparingInt(view -> -view.tableNames().size()))
            .toList();
    for (Candidate view : cheapestFirst) {
      if (staleness.computeIfAbsent(view, this::check).isEmpty()) {
        Build build = buildOf(view).orElseThrow();
        used.put(view, build);
        return Optional.of(
            new Rewriter.Choice<>(view, Plans.unionAll(Build.scans(build.parts(), view, cluster))));
      }
    }
    return Optional.empty();
  }

  public Map<Candidate, Build> used() {
    return used;
  }

  /** The views that would have been read if they were fresh, each with what is wrong. */
  public Map<Candidate, String> stale() {
    return Maps.transformValues(Maps.filterValues(staleness, Optional::isPresent), Optional::get);
  }

  /** Empty if the view is fresh. Its tables must be among the inputs. */
  public Optional<String> check(Candidate view) {
    Build build = buildOf(view).orElse(null);
    if (build == null) {
      return Optional.of("it has not been built yet");
    }
    Inputs own = view.tablesAmong(inputs);
    Duration allowedAge = BoundView.allowedAge(view.view(), own, snapshot.catalog());
    return own.versions(snapshot)
        .map(versions -> build.whyStale(view, versions, allowedAge, now))
        .orElse(Optional.of("one of its tables is changing"));
  }

  private Optional<Build> buildOf(Candidate view) {
    return Optional.ofNullable(builds.get(view.view().id()));
  }
}
