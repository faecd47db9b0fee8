package dev.sluice.plan;

import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.Scan;
import dev.sluice.type.DataType;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that are already in memory, such as a system view's. */
public final class ListScan implements Scan {
  private final List<DataType> types;
  private final List<List<@Nullable Object>> rows;

  public ListScan(List<DataType> types, List<List<@Nullable Object>> rows) {
    this.types = types;
    this.rows = rows;
  }

  @Override
  public List<DataType> columnTypes() {
    return types;
  }

  @Override
  public long estimatedRows() {
    return rows.size();
  }

  @Override
  public Pass start(List<Integer> columns) {
    Iterator<List<@Nullable Object>> rest = rows.iterator();
    return () ->
        new RowReader() {
          @Override
          public boolean read(RowBatch batch) {
            while (rest.hasNext() && !batch.isFull()) {
              List<@Nullable Object> row = rest.next();
              for (int i = 0; i < columns.size(); i++) {
                batch.column(i).set(batch.size(), row.get(columns.get(i)));
              }
              batch.addRows(1);
            }
            return batch.size() > 0;
          }

          @Override
          public void close() {}
        };
  }
}
