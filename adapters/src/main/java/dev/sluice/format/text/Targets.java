package dev.sluice.format.text;

import dev.sluice.scan.ColumnVector;
import dev.sluice.type.DataType;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Where one thread puts the values of a table's columns. */
public final class Targets {
  private final Map<Integer, List<Integer>> places;
  private final IntPredicate isUsed;
  private final BitSet overlong = new BitSet();
  private final Map<DataType, ColumnVector> scratch = new HashMap<>();

  /**
   * Targets for a batch of these columns of the table.
   *
   * @param isUsed whether the query uses a column of the table
   */
  Targets(List<Integer> columns, IntPredicate isUsed) {
    this.isUsed = isUsed;
    places =
        IntStream.range(0, columns.size()).boxed().collect(Collectors.groupingBy(columns::get));
  }

  /** The batch's columns that hold a column of the table. */
  List<Integer> of(int column) {
    return places.getOrDefault(column, List.of());
  }

  boolean isUsed(int column) {
    return isUsed.test(column);
  }

  /** The table's columns that the query does not use, and that had text that did not fit. */
  BitSet overlong() {
    return overlong;
  }

  /** For values that are only checked. */
  ColumnVector scratch(DataType type) {
    return scratch.computeIfAbsent(type, ColumnVector::new);
  }
}
