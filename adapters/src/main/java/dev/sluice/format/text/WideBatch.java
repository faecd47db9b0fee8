package dev.sluice.format.text;

import dev.sluice.scan.ColumnVector;
import dev.sluice.scan.RowBatch;
import dev.sluice.type.Column;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Room beside one thread's batch for the columns that only a {@link FileRecorder} wants. */
final class WideBatch {
  private final int tableWidth;
  private final RowBatch unselected;
  private final Targets targets;

  WideBatch(List<Column> declared, List<Integer> selected, IntPredicate isUsed) {
    tableWidth = declared.size();
    List<Integer> others =
        IntStream.range(0, tableWidth).boxed().filter(i -> !selected.contains(i)).toList();
    List<Integer> columns = Stream.concat(selected.stream(), others.stream()).toList();
    unselected = new RowBatch(others.stream().map(i -> declared.get(i).type()).toList());
    targets = new Targets(columns, isUsed);
  }

  Targets targets() {
    return targets;
  }

  /** The batch with the other columns after its own. It counts its rows apart. */
  RowBatch around(RowBatch batch) {
    unselected.clear();
    targets.overlong().clear();
    return batch.beside(unselected);
  }

  /** The rows that were added to a result of {@link #around}. */
  FileRecorder.Rows rowsFrom(int first, RowBatch wide) {
    List<ColumnVector> vectors =
        IntStream.range(0, tableWidth)
            .mapToObj(column -> wide.column(targets.of(column).get(0)))
            .toList();
    return new FileRecorder.Rows(vectors, first, wide.size(), targets.overlong());
  }
}
