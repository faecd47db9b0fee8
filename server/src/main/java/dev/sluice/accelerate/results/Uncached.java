package dev.sluice.accelerate.results;

import java.util.Set;

/** Why a result is never cached. The numbers up to 64 are those of Synapse's result_cache_hit. */
public enum Uncached {
  OFF_FOR_DATABASE(1),
  OFF_FOR_SESSION(2),
  NO_TABLE(4),
  /** A system view, a #table, or a database table without MAX_STALENESS. */
  UNVERSIONED_TABLE(16),
  NONDETERMINISTIC(32),
  TOO_LARGE(64),
  /** The statement's transaction has written, or a table changed as the statement began. */
  CHANGING_DATA(512);

  private final int number;

  Uncached(int number) {
    this.number = number;
  }

  /** The value of result_cache_hit. */
  public static int code(Set<Uncached> reasons) {
    return -reasons.stream().mapToInt(reason -> reason.number).sum();
  }
}
