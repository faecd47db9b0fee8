package dev.sluice.transaction;

/** How a transaction writes to a table. */
public enum Access {
  /** Adds rows that no other row can contradict. Any number of transactions may at once. */
  APPEND,
  /** Changes or removes rows, or adds some under a key. */
  MODIFY,
  /** Changes the table's definition, or relies on seeing all its rows. */
  RESTRUCTURE;

  boolean excludes(Access other) {
    return this == RESTRUCTURE || other == RESTRUCTURE || (this == MODIFY && other == MODIFY);
  }
}
