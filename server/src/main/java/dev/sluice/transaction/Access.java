package dev.sluice.transaction;

import dev.sluice.sql.algebra.TableChange;

/** How a transaction writes to a table. */
public enum Access {
  /** Adds rows that no other row can contradict. Any number of transactions may at once. */
  APPEND,
  /** Changes or removes rows, or adds some under a key. */
  MODIFY,
  /** Changes the table's definition, or relies on seeing all its rows. */
  RESTRUCTURE;

  public static Access of(TableChange change) {
    return change.onlyInserts() && change.table().rules().enforcedKeys().isEmpty()
        ? APPEND
        : MODIFY;
  }

  boolean excludes(Access other) {
    return this == RESTRUCTURE || other == RESTRUCTURE || (this == MODIFY && other == MODIFY);
  }
}
