package dev.sluice.transaction;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Who is writing to which table, and who last did. The engine misses some conflicts between two
 * writers of a row, and knows nothing of our keys, so writers of one table take turns here.
 */
final class TableClaims {
  /** How often a waiting statement looks whether it was cancelled. */
  private static final long POLL_MILLIS = 20;

  private record Claim(int tableId, Access access) {}

  private final SetMultimap<Transaction, Claim> held = HashMultimap.create();

  /** The number of the commit that last ended such a claim. */
  private final Map<Claim, Long> committed = new HashMap<>();

  /** Waits until no other transaction's claim stands in the way. The owner must hold none. */
  synchronized void await(Transaction owner, int tableId, Access access, Runnable checkCancelled) {
    while (!tryTake(owner, tableId, access)) {
      checkCancelled.run();
      try {
        wait(POLL_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new SluiceException(ErrorCode.CANCELLED, "The statement was cancelled.", e);
      }
    }
  }

  synchronized boolean holds(Transaction owner, int tableId, Access access) {
    return held.containsEntry(owner, new Claim(tableId, access));
  }

  synchronized boolean tryTake(Transaction owner, int tableId, Access access) {
    boolean free =
        held.entries().stream()
            .noneMatch(
                other ->
                    other.getValue().tableId() == tableId
                        && other.getValue().access().excludes(access)
                        && !other.getKey().equals(owner));
    if (free) {
      held.put(owner, new Claim(tableId, access));
    }
    return free;
  }

  /** The number of the last commit that wrote to the table in this way, or 0. */
  synchronized long lastCommit(int tableId, Access access) {
    return committed.getOrDefault(new Claim(tableId, access), 0L);
  }

  synchronized Set<Integer> tablesOf(Transaction owner) {
    return held.get(owner).stream().map(Claim::tableId).collect(toSet());
  }

  synchronized void recordCommit(Transaction owner, long number) {
    held.get(owner).forEach(claim -> committed.put(claim, number));
  }

  synchronized void forget(int tableId) {
    Stream.of(Access.values()).forEach(access -> committed.remove(new Claim(tableId, access)));
  }

  synchronized void release(Transaction owner) {
    if (!held.removeAll(owner).isEmpty()) {
      notifyAll();
    }
  }
}
