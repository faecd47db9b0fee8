package dev.sluice.scan;

/** A stream of batches, used by one thread at a time. */
public interface RowReader extends AutoCloseable {
  /**
   * Adds at least one row to an empty batch.
   *
   * @return false when no rows are left, which vouches that all were delivered
   */
  boolean read(RowBatch batch);

  @Override
  void close();
}
