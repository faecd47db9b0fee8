package dev.sluice.accelerate;

import com.google.common.hash.Hashing;
import dev.sluice.accelerate.rewrite.Demand;
import dev.sluice.accelerate.rewrite.Draft;
import dev.sluice.accelerate.rewrite.ViewShape;
import dev.sluice.accelerate.version.Inputs;
import dev.sluice.accelerate.views.BoundView;
import dev.sluice.accelerate.views.Candidate;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.View;
import dev.sluice.error.SluiceException;
import dev.sluice.system.ViewReports.Proposal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Proposes materialized views. Each is bound and matched with its queries before it is shown. */
public final class Advisor {

  private record Served(Draft draft, List<Demand> demands) {}

  private final Catalog catalog;
  private final Schema home;
  private final Function<View, BoundView> binder;

  /** Views are proposed for the home schema. */
  public Advisor(Catalog catalog, Schema home, Function<View, BoundView> binder) {
    this.catalog = catalog;
    this.home = home;
    this.binder = binder;
  }

  /** As few views as meet the demands that no view meets yet. The most time saved comes first. */
  public List<Proposal> propose(List<Demand> demands, Function<Inputs, List<Candidate>> existing) {
    List<Served> finestFirst =
        demands.stream()
            .filter(demand -> demand.tables().stream().allMatch(this::exists))
            .flatMap(demand -> serve(demand, existing).stream())
            .sorted(Comparator.comparingInt(served -> -served.draft().keys().size()))
            .toList();
    List<Served> merged = new ArrayList<>();
    for (Served next : finestFirst) {
      if (IntStream.range(0, merged.size()).noneMatch(i -> absorb(merged, i, next))) {
        merged.add(next);
      }
    }
    return merged.stream()
        .map(this::proposal)
        .sorted(Comparator.comparing(Proposal::time).reversed())
        .toList();
  }

  private boolean exists(Relation table) {
    return catalog.find(Relation.class, table.id()).isPresent();
  }

  private Optional<Served> serve(Demand demand, Function<Inputs, List<Candidate>> existing) {
    for (Draft draft : Draft.of(demand, catalog)) {
      Optional<BoundView> bound = bindIfMeets(draft, List.of(demand));
      if (bound.isPresent()) {
        boolean met =
            existing.apply(bound.get().inputs()).stream()
                .anyMatch(view -> view.view().isKeptFresh() && demand.isMetBy(view.shape()));
        return met ? Optional.empty() : Optional.of(new Served(draft, List.of(demand)));
      }
    }
    return Optional.empty();
  }

  private boolean absorb(List<Served> merged, int index, Served next) {
    Served old = merged.get(index);
    List<Demand> both = Stream.concat(old.demands().stream(), next.demands().stream()).toList();
    Optional<Draft> wider =
        old.draft()
            .covering(next.draft())
            .filter(draft -> bindIfMeets(draft, next.demands()).isPresent());
    wider.ifPresent(draft -> merged.set(index, new Served(draft, both)));
    return wider.isPresent();
  }

  private Optional<BoundView> bindIfMeets(Draft draft, List<Demand> demands) {
    Header header = new Header(0, home.id(), "proposal", Instant.EPOCH, Instant.EPOCH);
    try {
      BoundView bound = binder.apply(new View(header, List.of(), draft.query(), List.of()));
      ViewShape shape = new ViewShape(bound.rows());
      return Optional.of(bound)
          .filter(view -> !view.inputs().allowedAge(catalog).isZero())
          .filter(view -> demands.stream().allMatch(demand -> demand.isMetBy(shape)));
    } catch (SluiceException notTSql) {
      return Optional.empty();
    }
  }

  private Proposal proposal(Served served) {
    String query = served.draft().query();
    String name = "mv_" + Hashing.sha256().hashUnencodedChars(query).toString().substring(0, 8);
    return new Proposal(
        "CREATE MATERIALIZED VIEW %s.%s AS %s".formatted(Draft.quoted(home.name()), name, query),
        served.demands().stream().mapToLong(Demand::requests).sum(),
        served.demands().stream().map(Demand::time).reduce(Duration.ZERO, Duration::plus));
  }
}
