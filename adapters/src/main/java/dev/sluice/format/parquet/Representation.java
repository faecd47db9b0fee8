package dev.sluice.format.parquet;

/** What a reader of a stored column must take care of, beyond its type. */
public enum Representation {
  PLAIN,
  /** An instant, or a time of day, adjusted to UTC. Read it as UTC's wall clock. */
  UTC_TIMESTAMP,
  /** A timestamp or time in nanoseconds with no zone. Read it to the microsecond. */
  NANOSECONDS,
  /** Both of the above. */
  UTC_NANOSECONDS,
  /** A list, map or struct. Read it as JSON text. */
  NESTED
}
