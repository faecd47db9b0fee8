package dev.sluice.accelerate.rewrite;

import dev.sluice.catalog.Relation;
import dev.sluice.engine.PlanDigest;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.Plans;
import java.time.Duration;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;

/** A grouping over tables that some requests computed, and that a view could hold. Immutable. */
public final class Demand {
  private final Block block;
  private final List<String> digests;
  private final long requests;
  private final Duration time;

  private Demand(Block block, List<String> digests, long requests, Duration time) {
    this.block = block;
    this.digests = digests;
    this.requests = requests;
    this.time = time;
  }

  /** Those of a plan, with no request counted yet. */
  public static List<Demand> in(RelNode plan) {
    return Plans.nodes(plan).stream()
        .filter(Aggregate.class::isInstance)
        .map(Block::of)
        .filter(block -> block.leaves().stream().allMatch(Demand::isCatalogTable))
        .map(
            block ->
                new Demand(
                    block,
                    block.leaves().stream().map(leaf -> PlanDigest.of(leaf.node())).toList(),
                    0,
                    Duration.ZERO))
        .toList();
  }

  public Demand plus(Duration took) {
    return new Demand(block, digests, requests + 1, time.plus(took));
  }

  public long requests() {
    return requests;
  }

  public Duration time() {
    return time;
  }

  public boolean isMetBy(ViewShape view) {
    return new BlockMatcher(block, digests).match(view, mismatch -> {}).isPresent();
  }

  public List<Relation> tables() {
    return block.leaves().stream()
        .flatMap(leaf -> NamedTable.relationOf(leaf.node()).stream())
        .toList();
  }

  Block block() {
    return block;
  }

  private static boolean isCatalogTable(Block.Leaf leaf) {
    return NamedTable.relationOf(leaf.node()).isPresent();
  }
}
