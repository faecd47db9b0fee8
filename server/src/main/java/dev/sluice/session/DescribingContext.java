package dev.sluice.session;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.UnrecordedContext;

/**
 * For the files that are looked at to describe a prepared statement. That is no request, so nothing
 * is recorded, and only the end of the session stops it.
 */
final class DescribingContext extends UnrecordedContext {
  private volatile boolean closed;

  void close() {
    closed = true;
  }

  @Override
  public void checkCancelled() {
    if (closed) {
      throw new SluiceException(ErrorCode.CANCELLED, "The session was closed.");
    }
  }
}
