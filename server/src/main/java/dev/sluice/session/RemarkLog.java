package dev.sluice.session;

import dev.sluice.accelerate.results.ResultCache;
import dev.sluice.error.Warning;
import dev.sluice.scan.RejectedRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A statement's warnings and rejected rows, while they are few enough to cache. Thread-safe. */
final class RemarkLog {
  private static final int MOST_REMARKS = 100;
  private static final int LONGEST_ROW = 4000;

  private final List<Warning> warnings = new ArrayList<>();
  private final List<RejectedRow> rejected = new ArrayList<>();
  private boolean complete = true;

  synchronized void add(Warning warning) {
    complete &= warnings.size() < MOST_REMARKS;
    if (complete) {
      warnings.add(warning);
    }
  }

  synchronized void add(RejectedRow row) {
    complete &= rejected.size() < MOST_REMARKS && row.row().length() <= LONGEST_ROW;
    if (complete) {
      rejected.add(row);
    }
  }

  /** Empty if some were not kept. */
  synchronized Optional<ResultCache.Remarks> all(Instant readAt) {
    return complete
        ? Optional.of(new ResultCache.Remarks(readAt, List.copyOf(warnings), List.copyOf(rejected)))
        : Optional.empty();
  }
}
