package dev.sluice.conformance.differential;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import dev.sluice.type.Collation;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The differential test is only as good as its judge. */
class ComparisonTest {
  private static final RandomQuery PLAIN = new RandomQuery(0, "", false, false, false, false);
  private static final RandomQuery ORDERED = new RandomQuery(0, "", true, false, false, false);
  private static final RandomQuery RISKY = new RandomQuery(0, "", false, true, false, false);
  private static final Outcome OVERFLOW = new Outcome.Failed("22003", "overflow");

  @Test
  void valuesRepeatsAndTypesCount() {
    assertThat(agree(PLAIN, rows("1", "2"), rows("1", "3"))).isFalse();
    assertThat(agree(PLAIN, rows("1", "1", "2"), rows("1", "2", "2"))).isFalse();
    assertThat(agree(PLAIN, rows(), new Outcome.Rows(List.of("bigint"), List.of()))).isFalse();
  }

  @Test
  void orderCountsOnlyWhereItWasAskedFor() {
    assertThat(agree(PLAIN, rows("1", "2"), rows("2", "1"))).isTrue();
    assertThat(agree(ORDERED, rows("1", "2"), rows("2", "1"))).isFalse();
  }

  @Test
  void onlyDataErrorsOfRiskyQueriesAreExcused() {
    assertThat(agree(RISKY, OVERFLOW, rows("1"))).isTrue();
    assertThat(agree(PLAIN, OVERFLOW, OVERFLOW)).isFalse();
    assertThat(agree(RISKY, rows("1"), new Outcome.Failed("XX000", "internal"))).isFalse();
    assertThat(agree(RISKY, rows("1"), rows("2"))).isFalse();
  }

  private static boolean agree(RandomQuery query, Outcome first, Outcome second) {
    return new Comparison(Collation.EXACT)
        .judge(query, ImmutableMap.of("first", first, "second", second))
        .isEmpty();
  }

  private static Outcome rows(String... values) {
    return new Outcome.Rows(List.of("int"), Arrays.stream(values).map(List::of).toList());
  }
}
