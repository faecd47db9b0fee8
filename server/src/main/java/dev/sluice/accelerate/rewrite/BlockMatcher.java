package dev.sluice.accelerate.rewrite;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.calcite.util.ImmutableBitSet;

/** Tries views on one block, in each way that their tables can be paired with its own. */
final class BlockMatcher {
  /** A table that is joined to itself many times can be paired in very many ways. */
  private static final int MOST_PAIRINGS = 24;

  private record Arrangement(List<Integer> leaves, EqualColumns equal) {}

  private final Block block;
  private final List<String> digests;
  private final List<ImmutableBitSet> used;
  private final Map<Arrangement, Comparison.Aligned> arranged = new HashMap<>();

  /** The digests are those of the block's leaves. */
  BlockMatcher(Block block, List<String> digests) {
    this.block = block;
    this.digests = digests;
    used = block.columnsUsed();
  }

  /**
   * A quick test that most views fail. One that fits names all that the block does of its tables.
   */
  boolean mayFit(ViewShape view) {
    for (ViewShape.Table table : view.tables()) {
      boolean covered = false;
      for (int leaf = 0; leaf < digests.size() && !covered; leaf++) {
        covered = table.used().contains(used.get(leaf)) && table.digest().equals(digests.get(leaf));
      }
      if (!covered) {
        return false;
      }
    }
    return true;
  }

  /** Empty after telling the consumer why not. */
  Optional<Match> match(ViewShape view, Consumer<Mismatch> mismatches) {
    List<List<Integer>> pairings = new ArrayList<>();
    pair(view, List.of(), pairings);
    for (List<Integer> leaves : pairings) {
      Comparison.Aligned aligned =
          arranged.computeIfAbsent(
              new Arrangement(leaves, view.equalColumns()),
              key -> Comparison.Aligned.of(block.leadingWith(key.leaves()), key.equal()));
      try {
        return Optional.of(new Comparison(view, aligned).match());
      } catch (Mismatch mismatch) {
        mismatches.accept(mismatch);
      }
    }
    return Optional.empty();
  }

  private void pair(ViewShape view, List<Integer> paired, List<List<Integer>> pairings) {
    if (paired.size() == view.tables().size()) {
      pairings.add(paired);
      return;
    }
    String wanted = view.tables().get(paired.size()).digest();
    if (paired.isEmpty() && !hasEnoughOfEach(view)) {
      return;
    }
    for (int leaf = 0; leaf < digests.size() && pairings.size() < MOST_PAIRINGS; leaf++) {
      if (digests.get(leaf).equals(wanted) && !paired.contains(leaf)) {
        pair(view, ImmutableList.<Integer>builder().addAll(paired).add(leaf).build(), pairings);
      }
    }
  }

  /** Once this holds, every choice leads to a whole pairing, so the search is short. */
  private boolean hasEnoughOfEach(ViewShape view) {
    List<String> unused = new ArrayList<>(digests);
    return view.tables().stream().allMatch(table -> unused.remove(table.digest()));
  }
}
