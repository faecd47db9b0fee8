package dev.sluice.session;

import dev.sluice.error.Warning;
import java.util.List;
import java.util.Optional;

/** A script in progress. One thread drives it; any thread may cancel, close or ask for progress. */
public interface Execution extends AutoCloseable {
  /**
   * Closes the previous result and runs statements until one gives a result. A failure that no
   * CATCH block takes ends the script.
   *
   * @return empty when the script has ended
   */
  Optional<Result> next();

  /** Whether a statement is left for {@link #next}. It may turn out to give no result. */
  boolean hasNext();

  /** The warnings since the last call. Those about a result's rows arrive by its end. */
  List<Warning> takeWarnings();

  Progress progress();

  /** Makes the running or next call fail with CANCELLED. Returns at once. */
  void cancel();

  /** Stops any work and frees everything. Statements not yet reached do not run. */
  @Override
  void close();

  /**
   * How far the current statement is.
   *
   * @param percent negative when unknown
   */
  record Progress(double percent, long bytesFetched) {}
}
