package dev.sluice.protocol;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.wire.Failure;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one place that decides what a client learns of an exception. */
public final class Failures {
  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

  private Failures() {}

  /** An unexpected exception may hold anything, so the client gets only its id in the log. */
  public static Failure of(Throwable thrown) {
    if (thrown instanceof SluiceException known) {
      if (known.code() == ErrorCode.INTERNAL) {
        LOG.error("Internal error", known);
      }
      return new Failure(known.number(), known.code().sqlState(), known.getMessage());
    }
    if (thrown instanceof StackOverflowError) {
      return of(ErrorCode.LIMIT_EXCEEDED, "The statement is nested too deeply. Simplify it.");
    }
    String id = UUID.randomUUID().toString();
    LOG.error("Internal error {}", id, thrown);
    if (thrown instanceof OutOfMemoryError) {
      return of(
          ErrorCode.OUT_OF_RESOURCES,
          "The server ran out of memory. Its log has the details under " + id + ".");
    }
    return of(
        ErrorCode.INTERNAL, "Internal error. The server's log has the details under " + id + ".");
  }

  static Failure of(ErrorCode code, String message) {
    return new Failure(code.number(), code.sqlState(), message);
  }

  public static SluiceException cancelled() {
    return new SluiceException(ErrorCode.CANCELLED, "The statement was cancelled.");
  }

  static SluiceException resultGone() {
    return new SluiceException(
        ErrorCode.BAD_REQUEST,
        "The result was closed, or went unread for %s minutes. Run the statement again."
            .formatted(Activity.CURSOR_IDLE_LIMIT.toMinutes()));
  }

  /** Runs cleanup whose failure has no client to go to, and must not stop other cleanup. */
  public static void logged(AutoCloseable cleanup) {
    try {
      cleanup.close();
    } catch (Exception e) {
      LOG.warn("Cleanup failed", e);
    }
  }
}
