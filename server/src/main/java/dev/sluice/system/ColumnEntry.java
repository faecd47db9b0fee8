package dev.sluice.system;

import dev.sluice.type.Column;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A column, with the table that it is in.
 *
 * @param position from 1
 */
record ColumnEntry<T>(T table, int position, Column column) {
  static <T> Stream<ColumnEntry<T>> of(T table, List<Column> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(index -> new ColumnEntry<>(table, index + 1, columns.get(index)));
  }

  TypeFacts facts() {
    return new TypeFacts(column.type());
  }
}
