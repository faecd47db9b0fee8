package dev.sluice.session;

import dev.sluice.plan.ListScan;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.Scan;
import dev.sluice.type.Column;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A query's rows on their way to the client. The last one is vouched for only after a check. */
final class Cursor implements RowReader {
  private final StatementRun run;
  private final RowReader rows;
  private boolean finished;

  Cursor(StatementRun run, RowReader rows) {
    this.run = run;
    this.rows = rows;
  }

  /** A result whose rows are already known. */
  static Result.Rows listed(
      List<Column> columns, List<List<@Nullable Object>> rows, StatementRun run) {
    Scan scan = new ListScan(columns.stream().map(Column::type).toList(), rows);
    return new Result.Rows(
        columns.stream().map(column -> new ResultColumn(column, null)).toList(),
        new Cursor(
            run, scan.start(IntStream.range(0, columns.size()).boxed().toList()).newReader()));
  }

  @Override
  public boolean read(RowBatch batch) {
    if (!finished && !run.work(() -> rows.read(batch))) {
      finished = true;
      run.close();
    }
    return !finished;
  }

  @Override
  public void close() {
    run.close();
  }
}
