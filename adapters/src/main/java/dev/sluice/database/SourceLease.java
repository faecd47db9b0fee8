package dev.sluice.database;

/**
 * One statement's use of one database. Its scans never wait for the pool, and run their query once
 * for each pass.
 */
public interface SourceLease extends SourceQueries {
  Product product();

  /** Looks up an external table's LOCATION. */
  RemoteTable describe(String location);
}
