package dev.sluice.sql.bind;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Multiset;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.ValueRows;
import dev.sluice.sql.expr.Comparisons;
import dev.sluice.sql.expr.Keys;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/** An aggregate has each grouping set once, so the rows of one that is listed again are copied. */
final class RepeatedSets {
  private RepeatedSets() {}

  /**
   * The groups with their copies, and one more column on the right.
   *
   * @param repeats each set as often as it is listed after the first time
   * @param rolledUp the column of GROUPING for each key
   */
  static RelNode copy(
      RelNode groups, Multiset<ImmutableBitSet> repeats, List<RexNode> rolledUp, Keys keys) {
    int most = repeats.entrySet().stream().mapToInt(Multiset.Entry::getCount).max().orElseThrow();
    ValueRows numbers =
        new ValueRows(
            groups.getCluster(),
            IntStream.rangeClosed(0, most).mapToObj(i -> List.of(Literals.of(i))).toList());
    RelNode copies = Plans.join(groups, numbers, Literals.of(true), JoinRelType.INNER);
    RexNode number = Util.last(Rex.columns(copies));
    Comparisons comparisons = new Comparisons(keys);
    List<RexNode> wanted = new ArrayList<>(List.of(comparisons.equal(number, Literals.of(0))));
    for (Multiset.Entry<ImmutableBitSet> set : repeats.entrySet()) {
      List<RexNode> tests = new ArrayList<>();
      tests.add(
          comparisons.compare(SqlKind.LESS_THAN_OR_EQUAL, number, Literals.of(set.getCount())));
      for (int key = 0; key < rolledUp.size(); key++) {
        tests.add(
            comparisons.equal(
                rolledUp.get(key), Literals.of(requireNonNull(set.getElement()).get(key) ? 0 : 1)));
      }
      wanted.add(Rex.and(tests));
    }
    return Plans.filter(copies, Rex.or(wanted));
  }
}
