package dev.sluice.format.text;

import dev.sluice.scan.ColumnVector;
import dev.sluice.type.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Where one thread puts the values of a table's columns. */
public final class Targets {
  private final Map<Integer, List<Integer>> places;
  private final Map<DataType, ColumnVector> scratch = new HashMap<>();

  Targets(List<Integer> selected) {
    places =
        IntStream.range(0, selected.size()).boxed().collect(Collectors.groupingBy(selected::get));
  }

  /** The batch's columns that hold a column of the table. */
  List<Integer> of(int column) {
    return places.getOrDefault(column, List.of());
  }

  /** For values that are only checked. */
  ColumnVector scratch(DataType type) {
    return scratch.computeIfAbsent(type, ColumnVector::new);
  }
}
