package dev.sluice.testing;

import com.google.common.base.Splitter;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.Scan;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Short ways to declare columns and to collect a scan's rows. */
public final class Tables {
  private Tables() {}

  /** A type as T-SQL spells it, such as {@code decimal(10,2)}. */
  public static DataType type(String written) {
    List<String> parts = Splitter.onPattern("[(,)]").omitEmptyStrings().splitToList(written);
    return DataType.declared(
        parts.get(0),
        parts.stream()
            .skip(1)
            .map(n -> n.equals("max") ? DataType.MAX : Integer.parseInt(n))
            .toList(),
        1);
  }

  /** Columns written as in {@code id int, amount decimal(10,2) required}. */
  public static List<Column> columns(String written) {
    return Splitter.on(", ")
        .omitEmptyStrings()
        .splitToStream(written)
        .map(column -> Splitter.on(' ').splitToList(column))
        .map(words -> new Column(words.get(0), type(words.get(1)), words.size() == 2))
        .toList();
  }

  public static List<Integer> allColumns(Scan scan) {
    return IntStream.range(0, scan.columnTypes().size()).boxed().toList();
  }

  public static RowBatch batch(Scan scan, List<Integer> columns) {
    return new RowBatch(columns.stream().map(scan.columnTypes()::get).toList());
  }

  public static List<String> rows(Scan scan) {
    return rows(scan, allColumns(scan));
  }

  /** Each row's values, joined by slashes. */
  public static List<String> rows(Scan scan, List<Integer> columns) {
    List<String> rows = new ArrayList<>();
    RowBatch batch = batch(scan, columns);
    try (RowReader reader = scan.start(columns).newReader()) {
      for (; reader.read(batch); batch.clear()) {
        for (int i = 0; i < batch.size(); i++) {
          int row = i;
          rows.add(
              IntStream.range(0, columns.size())
                  .mapToObj(column -> String.valueOf(batch.column(column).get(row)))
                  .collect(Collectors.joining("/")));
        }
      }
    }
    return rows;
  }
}
