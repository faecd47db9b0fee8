package dev.sluice.need;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The least that a statement must be given of a table.
 *
 * @param columns by index; the others may be given as NULL
 * @param rows any this many rows for which the condition surely holds are enough
 */
public record Need(Set<Integer> columns, Condition condition, long rows) {
  public static final long ALL_ROWS = Long.MAX_VALUE;

  public Need {
    columns = ImmutableSortedSet.copyOf(columns);
  }

  /** Every row and column of a table of this many columns. */
  public static Need everything(int columns) {
    return new Need(
        IntStream.range(0, columns).boxed().collect(Collectors.toSet()),
        Condition.always(),
        ALL_ROWS);
  }

  /** What serves two mentions of the table. */
  public Need union(Need other) {
    return condition.equals(other.condition)
        ? new Need(Sets.union(columns, other.columns), condition, Math.max(rows, other.rows))
        : new Need(
            Sets.union(columns, other.columns),
            Condition.any(List.of(condition, other.condition)),
            ALL_ROWS);
  }
}
