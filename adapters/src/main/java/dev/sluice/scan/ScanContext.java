package dev.sluice.scan;

import dev.sluice.error.Warning;

/** What an adapter may ask of, and tell, the statement that it reads for. Thread-safe. */
public interface ScanContext {
  /** Throws if the statement was cancelled or timed out. Long loops call it. */
  void checkCancelled();

  /** Runs the action, on the canceller's thread, when or if the statement is cancelled. */
  void onCancel(Runnable action);

  void addBytesFetched(long bytes);

  void addSourceRows(long rows);

  void addRejectedRows(long rows);

  void warn(Warning warning);
}
