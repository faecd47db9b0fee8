package dev.sluice.database;

/** The connections of one statement. Closing stops its scans and returns them to their pools. */
public interface Leases extends AutoCloseable {
  /** The same instance for all tables that one remote query can join. */
  SourceLease of(SourceUse use);

  @Override
  void close();
}
