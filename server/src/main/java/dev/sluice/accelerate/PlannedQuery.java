package dev.sluice.accelerate;

import com.google.common.base.Suppliers;
import dev.sluice.accelerate.results.Uncached;
import dev.sluice.accelerate.rewrite.Demand;
import dev.sluice.accelerate.rewrite.Rewriter;
import dev.sluice.accelerate.rewrite.ViewShape;
import dev.sluice.accelerate.version.Inputs;
import dev.sluice.accelerate.views.Candidate;
import dev.sluice.accelerate.views.ViewChoice;
import dev.sluice.catalog.Catalog;
import dev.sluice.engine.PlanDigest;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.bind.BoundQuery;
import dev.sluice.sql.function.FunctionContext;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;

/**
 * A bound query, and all that follows from the catalog alone: its digest, and the views that fit
 * it. For one thread at a time, as Calcite's plans are.
 */
public final class PlannedQuery {
  private final BoundQuery bound;
  private final boolean askedFiles;
  private final int size;
  private final Inputs inputs;
  private final boolean deterministic;
  private final Set<FunctionContext.Fact> facts;
  private final Supplier<String> digest;
  private final Supplier<List<Demand>> demands;
  private final List<Candidate> related;
  private final Rewriter<Candidate> rewriter;
  private final Set<Candidate> fitting;

  /**
   * Matches the plan with views.
   *
   * @param facts what binding folded into the plan, besides the catalog
   * @param askedFiles whether binding looked at files, as to infer columns
   * @param views gives those that read any of some tables
   */
  public PlannedQuery(
      BoundQuery bound,
      Set<FunctionContext.Fact> facts,
      boolean askedFiles,
      Function<Inputs, List<Candidate>> views) {
    this.bound = bound;
    this.facts = facts;
    this.askedFiles = askedFiles;
    RelNode plan = bound.plan();
    List<RelNode> nodes = Plans.nodes(plan);
    List<RexCall> calls = nodes.stream().flatMap(node -> Plans.calls(node).stream()).toList();
    size =
        nodes.stream().mapToInt(node -> node.getRowType().getFieldCount()).sum()
            + calls.stream().mapToInt(call -> call.getOperands().size()).sum();
    inputs = Inputs.of(plan);
    deterministic = calls.stream().allMatch(call -> call.getOperator().isDeterministic());
    digest = Suppliers.memoize(() -> PlanDigest.of(bound.checkingLengths()));
    demands =
        Suppliers.memoize(
            () -> deterministic && inputs.fleetingTable().isEmpty() ? Demand.in(plan) : List.of());
    related = views.apply(inputs);
    Map<Candidate, ViewShape> shapes = new LinkedHashMap<>();
    related.stream()
        .filter(view -> whyExcluded(view).isEmpty())
        .forEach(view -> shapes.put(view, view.shape()));
    rewriter = new Rewriter<>(plan, shapes);
    fitting = rewriter.fitting(nodes);
  }

  public BoundQuery bound() {
    return bound;
  }

  /** The groupings in it that a view could hold. */
  public List<Demand> demands() {
    return demands.get();
  }

  /** Its columns and operands, as a measure of its memory. */
  int size() {
    return size;
  }

  public Inputs inputs() {
    return inputs;
  }

  public String digest() {
    return digest.get();
  }

  /** The views that share a table with the query. */
  public List<Candidate> relatedViews() {
    return related;
  }

  /** The views that could answer a part of it, if they are fresh. */
  public Set<Candidate> fittingViews() {
    return fitting;
  }

  public RelNode rewrite(ViewChoice choice) {
    return rewriter.rewrite(choice);
  }

  /** Why a related view does not fit. */
  public String whyNot(Candidate view) {
    return whyExcluded(view).orElseGet(() -> rewriter.whyNot(view));
  }

  /** What in the query itself keeps its result out of the cache. */
  public Set<Uncached> uncachedBecause(Catalog catalog) {
    Set<Uncached> reasons = EnumSet.noneOf(Uncached.class);
    if (inputs.byKey().isEmpty()) {
      reasons.add(Uncached.NO_TABLE);
    }
    if (inputs.fleetingTable().isPresent() || inputs.allowedAge(catalog).isZero()) {
      reasons.add(Uncached.UNVERSIONED_TABLE);
    }
    if (!deterministic || facts.contains(FunctionContext.Fact.CLOCK)) {
      reasons.add(Uncached.NONDETERMINISTIC);
    }
    return reasons;
  }

  /** Whether the same user would get this plan again, from the same catalog and values. */
  boolean isRepeatable() {
    return Set.of(FunctionContext.Fact.USER).containsAll(facts)
        && !askedFiles
        && inputs.fleetingTable().isEmpty();
  }

  private Optional<String> whyExcluded(Candidate view) {
    if (!view.view().isKeptFresh()) {
      return Optional.of("it is disabled");
    }
    if (!deterministic) {
      return Optional.of("the query calls NEWID");
    }
    for (Map.Entry<String, String> table : view.tableNames().entrySet()) {
      if (!inputs.byKey().containsKey(table.getKey())) {
        return Optional.of("it also reads " + table.getValue());
      }
    }
    return Optional.empty();
  }
}
