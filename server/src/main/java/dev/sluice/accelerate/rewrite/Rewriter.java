package dev.sluice.accelerate.rewrite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.sluice.engine.PlanDigest;
import dev.sluice.sql.algebra.Barrier;
import dev.sluice.sql.algebra.Plans;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;

/**
 * Rewrites one plan to read views. What it learns about which views fit is kept, since that depends
 * on the definitions alone; which of them to read is asked anew each time.
 *
 * @param <V> the caller's name for a view
 */
public final class Rewriter<V> {
  /** Picks among the views that can answer one part of the plan. */
  public interface Chooser<V> {
    /** Empty if none can be read now. */
    Optional<Choice<V>> choose(Collection<V> fitting);
  }

  /** A view, and the plan that reads its stored rows. */
  public record Choice<V>(V view, RelNode rows) {}

  private final RelNode plan;
  private final Map<V, ViewShape> views;
  private final Map<RelNode, Map<V, Match>> matches = new LinkedHashMap<>();
  private final Map<RelNode, String> digests = new HashMap<>();
  private final Map<RelNode, BlockMatcher> matchers = new HashMap<>();
  private final boolean allGrouped;

  /** The plan must give the same rows however often a part of it is evaluated. */
  public Rewriter(RelNode plan, Map<V, ViewShape> views) {
    this.plan = plan;
    this.views = views;
    allGrouped = views.values().stream().allMatch(ViewShape::isGrouped);
  }

  /** The views that can answer some part of the plan, which has these nodes. */
  public Set<V> fitting(List<RelNode> nodes) {
    // Most queries fit no view, and are spared a walk through their expressions.
    if (views.isEmpty()
        || Lists.reverse(nodes).stream()
            .allMatch(node -> matches.computeIfAbsent(node, this::matchesAt).isEmpty())) {
      return Set.of();
    }
    Set<V> fitting = new LinkedHashSet<>();
    rewrite(
        candidates -> {
          fitting.addAll(candidates);
          return Optional.empty();
        });
    return fitting;
  }

  /** Why a view is not among {@link #fitting}. */
  public String whyNot(V view) {
    ViewShape shape = requireNonNull(views.get(view));
    List<Mismatch> mismatches = new ArrayList<>();
    matches.keySet().forEach(node -> matcherAt(node).match(shape, mismatches::add));
    return mismatches.stream()
        .reduce(Mismatch::orFurther)
        .map(Mismatch::reason)
        .orElse("the query does not combine the same tables");
  }

  /** Larger parts are tried first. */
  public RelNode rewrite(Chooser<V> chooser) {
    return views.isEmpty() ? plan : rewrite(plan, chooser, new HashMap<>());
  }

  private RelNode rewrite(RelNode node, Chooser<V> chooser, Map<RelNode, RelNode> done) {
    RelNode result = done.get(node);
    if (result != null) {
      return result;
    }
    UnaryOperator<RelNode> below = input -> rewrite(input, chooser, done);
    Map<V, Match> here = matches.computeIfAbsent(node, this::matchesAt);
    Optional<Choice<V>> choice = here.isEmpty() ? Optional.empty() : chooser.choose(here.keySet());
    if (choice.isPresent()) {
      Match match = requireNonNull(here.get(choice.get().view()));
      result = match.plan(choice.get().rows(), below, node.getRowType());
    } else if (node instanceof Barrier) {
      // A view's MAX_STALENESS must not reach the tables that a security policy looks into.
      result = node;
    } else {
      List<RelNode> inputs = node.getInputs().stream().map(below).toList();
      result =
          Plans.rewriteSubqueries(
              inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs),
              below);
    }
    done.put(node, result);
    return result;
  }

  /** A digest takes as long as the part is large, and most views are of tables alone. */
  private String digestIfWanted(RelNode leaf) {
    return views.values().stream().anyMatch(view -> view.hasLeafLike(leaf))
        ? PlanDigest.of(leaf)
        : "";
  }

  private Map<V, Match> matchesAt(RelNode node) {
    if (allGrouped && !(node instanceof Aggregate)) {
      return Map.of();
    }
    BlockMatcher block = matcherAt(node);
    Map<V, Match> found = new LinkedHashMap<>();
    views.forEach(
        (view, shape) -> {
          if (block.mayFit(shape)) {
            block.match(shape, mismatch -> {}).ifPresent(match -> found.put(view, match));
          }
        });
    return found;
  }

  private BlockMatcher matcherAt(RelNode node) {
    return matchers.computeIfAbsent(
        node,
        first -> {
          Block flat = Block.of(node);
          return new BlockMatcher(
              flat,
              flat.leaves().stream()
                  .map(leaf -> digests.computeIfAbsent(leaf.unfiltered(), this::digestIfWanted))
                  .toList());
        });
  }
}
