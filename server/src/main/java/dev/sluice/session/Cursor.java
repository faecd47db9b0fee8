package dev.sluice.session;

import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;

/** A query's rows on their way to the client. The last one is vouched for only after a check. */
final class Cursor implements RowReader {
  private final StatementRun run;
  private final RowReader rows;
  private boolean finished;

  Cursor(StatementRun run, RowReader rows) {
    this.run = run;
    this.rows = rows;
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
