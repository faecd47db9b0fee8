package dev.sluice.format.text;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;

/** How many rows of a text table may fail to convert before a query fails. */
public sealed interface RejectPolicy {
  RejectPolicy NONE = new Value(0);

  /** Fails when more than {@code limit} rows are rejected. */
  record Value(long limit) implements RejectPolicy {
    public Value {
      require(
          limit >= 0 && limit <= Integer.MAX_VALUE,
          "REJECT_VALUE must be a whole number from 0 to 2147483647.");
    }
  }

  /**
   * Fails when, after any multiple of {@code sampleRows} rows or after the last, more than {@code
   * percent} of all rows so far were rejected.
   */
  record Percentage(double percent, long sampleRows) implements RejectPolicy {
    public Percentage {
      require(percent >= 0 && percent <= 100, "REJECT_VALUE must be a percentage from 0 to 100.");
      require(
          sampleRows >= 1 && sampleRows <= Integer.MAX_VALUE,
          "REJECT_SAMPLE_VALUE must be a whole number from 1 to 2147483647.");
    }
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new SluiceException(ErrorCode.INVALID_OPTION, problem);
    }
  }
}
