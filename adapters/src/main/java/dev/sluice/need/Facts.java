package dev.sluice.need;

import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;

/**
 * What is known of some rows without reading them. Columns are the table's, by index.
 *
 * @param constants the values that all the rows share, where an empty one is NULL
 * @param statistics at least every value of another column: {@link ValueSet#ALL} if not known
 * @param filter false only if the column has none of the values; asked last, as it may be costly
 */
public record Facts(
    Map<Integer, Optional<Object>> constants,
    IntFunction<ValueSet> statistics,
    BiPredicate<Integer, ValueSet> filter) {
  public static Facts of(Map<Integer, Optional<Object>> constants) {
    return of(constants, column -> ValueSet.ALL);
  }

  public static Facts of(
      Map<Integer, Optional<Object>> constants, IntFunction<ValueSet> statistics) {
    return new Facts(constants, statistics, (column, wanted) -> true);
  }

  ValueSet values(int column) {
    Optional<Object> constant = constants.get(column);
    return constant == null ? statistics.apply(column) : ValueSet.of(constant.orElse(null));
  }

  boolean mayHave(int column, ValueSet wanted) {
    return wanted.overlaps(values(column)) && filter.test(column, wanted);
  }
}
