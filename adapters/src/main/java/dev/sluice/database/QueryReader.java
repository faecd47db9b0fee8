package dev.sluice.database;

import com.google.common.primitives.Ints;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.ScanContext;
import dev.sluice.type.DataType;
import java.sql.SQLException;
import java.util.List;

/** Fills batches from a running query. Its lease's lock is held while it reads or finishes. */
final class QueryReader implements RowReader {
  /**
   * A query and what is wanted of it.
   *
   * @param wanted indexes into the names and types, in the order of the batches' columns
   */
  record Query(String sql, List<String> names, List<DataType> types, List<Integer> wanted) {
    List<DataType> wantedTypes() {
      return wanted.stream().map(types::get).toList();
    }
  }

  private final DatabaseSource source;
  private final List<String> names;
  private final int[] wanted;
  private final RemoteRows rows;
  private final ScanContext context;
  private boolean finished;

  QueryReader(DatabaseSource source, Query query, RemoteRows rows, ScanContext context) {
    this.source = source;
    this.names = query.names();
    this.wanted = Ints.toArray(query.wanted());
    this.rows = rows;
    this.context = context;
  }

  @Override
  public boolean read(RowBatch batch) {
    context.checkCancelled();
    try {
      while (!finished && !batch.isFull()) {
        if (rows.next()) {
          readRow(batch);
        } else {
          finish();
        }
      }
    } catch (SQLException e) {
      context.checkCancelled();
      throw SourceErrors.translate(source, e);
    }
    context.addSourceRows(batch.size());
    return batch.size() > 0;
  }

  private void readRow(RowBatch batch) throws SQLException {
    int row = batch.size();
    int i = 0;
    try {
      for (; i < wanted.length; i++) {
        rows.read(wanted[i], batch.column(i), row);
      }
    } catch (SluiceException e) {
      throw new SluiceException(
          e.code(),
          "%s, column %s: %s Correct the value at the source, or read it through a view that converts it."
              .formatted(source, names.get(wanted[i]), e.problem()),
          e);
    }
    batch.addRows(1);
  }

  /** Whether the connection is free of this query. */
  boolean isFinished() {
    return finished;
  }

  void finish() throws SQLException {
    if (!finished) {
      rows.close();
      finished = true;
    }
  }

  /** Stopping a query takes a call to the source, which is left to the lease. */
  @Override
  public void close() {}
}
