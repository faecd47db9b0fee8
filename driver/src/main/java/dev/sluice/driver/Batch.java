package dev.sluice.driver;

import dev.sluice.wire.Operation;
import dev.sluice.wire.WireOutput;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The entries of a batch, encoded as they are added and split into requests of a few megabytes. */
final class Batch {
  private static final int PART_BYTES = 4 << 20;

  private final List<WireOutput> parts = new ArrayList<>();
  private String lastSql = "";
  private int size;

  void add(String sql, WireOutput parameters) {
    boolean startsPart =
        parts.isEmpty()
            || (long) parts.get(parts.size() - 1).size() + parameters.size() + sql.length()
                > PART_BYTES;
    if (startsPart) {
      parts.add(new WireOutput());
    }
    WireOutput part = parts.get(parts.size() - 1);
    part.writeBoolean(true).writeOptionalString(startsPart || !sql.equals(lastSql) ? sql : null);
    part.append(parameters);
    lastSql = sql;
    size++;
  }

  /** Runs the entries in order, up to the first that fails. */
  long[] run(int timeoutSeconds, Executions executions) throws BatchUpdateException {
    long[] counts = new long[size];
    int done = 0;
    try {
      RemoteExecution execution = null;
      for (WireOutput part : parts) {
        if (execution != null) {
          execution.checkNotCancelled();
        }
        execution = executions.next();
        execution.start(
            Operation.BATCH,
            new WireOutput().writeInt(timeoutSeconds).append(part).writeBoolean(false));
        for (Step step = execution.nextResult(); step != null; step = execution.nextResult()) {
          counts[done++] = ((Step.Count) step).rows;
        }
      }
      if (done < size) {
        throw Errors.misuse("The statement was closed while its batch ran.");
      }
      return counts;
    } catch (SQLException e) {
      BatchUpdateException failure =
          new BatchUpdateException(
              "The batch stopped at entry " + (done + 1) + ": " + e.getMessage(),
              e.getSQLState(),
              e.getErrorCode(),
              Arrays.copyOf(counts, done),
              e);
      failure.setNextException(e);
      throw failure;
    }
  }

  /** Gives each part an execution that the statement can cancel. */
  interface Executions {
    RemoteExecution next();
  }
}
