package dev.sluice.scan;

import dev.sluice.error.Warning;
import java.util.function.Function;

/** What an adapter may ask of, and tell, the statement that it reads for. Thread-safe. */
public interface ScanContext {
  /** Throws if the statement was cancelled or timed out. Long loops call it. */
  void checkCancelled();

  /** Runs the action, on the canceller's thread, when or if the statement is cancelled. */
  void onCancel(Runnable action);

  /**
   * Runs a step that may have to wait for another statement. Before each wait the step calls what
   * it is given, which throws if this statement was cancelled, and lets others run meanwhile.
   */
  default <T> T mayWait(Function<Runnable, T> step) {
    return step.apply(this::checkCancelled);
  }

  void addBytesFetched(long bytes);

  void addSourceRows(long rows);

  /**
   * Takes a rejected row: once for each, as it is met, on any thread and in no fixed order. The
   * scan keeps none of them.
   */
  void reject(RejectedRow row);

  void warn(Warning warning);
}
