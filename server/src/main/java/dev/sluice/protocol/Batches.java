package dev.sluice.protocol;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.session.Execution;
import dev.sluice.session.Result;

/** What JDBC asks of an entry in a batch. */
final class Batches {
  private Batches() {}

  /** Runs an entry to its end, and adds up the rows that its statements changed. */
  static long count(Execution entry) {
    long total = 0;
    while (entry.hasNext()) {
      if (!(entry.next().orElse(new Result.Count(0)) instanceof Result.Count count)) {
        throw new SluiceException(
            ErrorCode.BAD_REQUEST, "A statement in a batch returned rows. Run it on its own.");
      }
      total += count.rows();
    }
    return total;
  }
}
