package dev.sluice.protocol;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.session.Execution;
import dev.sluice.session.Request;
import dev.sluice.session.Session;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs a batch up to its first failure. Neighbouring entries with the same SQL run as one statement
 * where the session can do that. Such a group applies whole or not at all, so after a failure ever
 * smaller ones are tried, which finds the entry at fault and keeps those before it.
 */
final class BatchRun {
  private static final int MAX_GROUP_ENTRIES = 1000;
  private static final int MAX_GROUP_PARAMETERS = 10_000;

  /** Classes of SQLSTATE that one entry's values can cause: data, constraint, type and size. */
  private static final Set<String> ENTRY_FAULTS = Set.of("22", "23", "42", "54");

  private final Session session;
  private final UnaryOperator<Execution> onStart;
  private final LongConsumer counts;
  private int groupLimit = MAX_GROUP_ENTRIES;

  /** The failure of the last group, until something else has run. */
  private @Nullable SluiceException groupFailure;

  /**
   * @param onStart sees each execution before it runs
   * @param counts hears each entry's count once the entry has been applied
   */
  BatchRun(Session session, UnaryOperator<Execution> onStart, LongConsumer counts) {
    this.session = session;
    this.onStart = onStart;
    this.counts = counts;
  }

  void run(List<Request> entries) {
    for (int done = 0; done < entries.size(); ) {
      try {
        done += apply(nextGroup(entries.subList(done, entries.size())));
      } catch (SluiceException e) {
        throw explained(e);
      }
    }
  }

  private List<Request> nextGroup(List<Request> left) {
    Request first = left.get(0);
    int width = first.parameters().size();
    int most = Math.min(groupLimit, MAX_GROUP_PARAMETERS / Math.max(1, width));
    int size = 1;
    while (size < Math.min(most, left.size())
        && left.get(size).sql().equals(first.sql())
        && left.get(size).parameters().size() == width) {
      size++;
    }
    return left.subList(0, size);
  }

  /** Tells how many of the entries were applied: all, or none if a smaller group is to be tried. */
  private int apply(List<Request> group) {
    Optional<Execution> merged =
        group.size() == 1 ? Optional.empty() : session.executeAsOneInsert(group);
    if (merged.isEmpty()) {
      for (Request entry : group) {
        try (Execution single = onStart.apply(session.execute(entry))) {
          counts.accept(Batches.count(single));
        }
      }
    } else if (succeeds(merged.get(), group.size())) {
      group.forEach(entry -> counts.accept(1));
    } else {
      return 0;
    }
    groupFailure = null;
    return group.size();
  }

  private boolean succeeds(Execution merged, int size) {
    try (Execution started = onStart.apply(merged)) {
      Batches.count(started);
      return true;
    } catch (SluiceException e) {
      if (!ENTRY_FAULTS.contains(e.code().sqlState().substring(0, 2))) {
        throw e;
      }
      groupFailure =
          new SluiceException(
              e.code(),
              "This entry or one of the %s after it failed, so roll back. %s"
                  .formatted(size - 1, e.getMessage()));
      groupLimit = size / 2;
      return false;
    }
  }

  /** In a transaction nothing can run after a failure, so the search ends at the first group. */
  private SluiceException explained(SluiceException failure) {
    return groupFailure != null && failure.code() == ErrorCode.TRANSACTION_DOOMED
        ? groupFailure
        : failure;
  }
}
