package dev.sluice.session;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.time.Duration;

/**
 * The time that an outermost statement may work, with all that runs inside it. The clock stands
 * while the client is not waiting. Only the thread that drives the execution uses it.
 */
final class TimeBudget {
  private final Duration timeout;
  private volatile String cancellation = "The statement was cancelled.";
  private long spentNanos;
  private long startedAt;
  private int depth;

  /** A timeout of zero is none. */
  TimeBudget(Duration timeout) {
    this.timeout = timeout;
  }

  Duration timeout() {
    return timeout;
  }

  /** Calls nest. */
  void startWork() {
    if (depth++ == 0) {
      startedAt = System.nanoTime();
    }
  }

  void stopWork() {
    if (--depth == 0) {
      spentNanos += System.nanoTime() - startedAt;
    }
  }

  void renew() {
    spentNanos = 0;
    startedAt = System.nanoTime();
  }

  /** Asked during work. */
  long nanosLeft() {
    return timeout.toNanos() - spentNanos - (System.nanoTime() - startedAt);
  }

  boolean isUsedUp() {
    return !timeout.isZero() && nanosLeft() <= 0;
  }

  /** Sets the message for CANCELLED. Any thread may call it. */
  void explainCancel(String message) {
    cancellation = message;
  }

  /** The failure for CANCELLED or TIMEOUT. */
  SluiceException stopped(ErrorCode reason) {
    return new SluiceException(
        reason,
        reason == ErrorCode.TIMEOUT
            ? "The statement ran past its timeout of %s s.".formatted(timeout.toSeconds())
            : cancellation);
  }
}
