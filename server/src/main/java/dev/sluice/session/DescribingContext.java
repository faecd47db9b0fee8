package dev.sluice.session;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.error.Warning;
import dev.sluice.scan.RejectedRow;
import dev.sluice.scan.ScanContext;

/**
 * For the files that are looked at to describe a prepared statement. That is no request, so nothing
 * is recorded, and only the end of the session stops it.
 */
final class DescribingContext implements ScanContext {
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

  @Override
  public void onCancel(Runnable action) {}

  @Override
  public void addBytesFetched(long bytes) {}

  @Override
  public void addSourceRows(long rows) {}

  @Override
  public void reject(RejectedRow row) {}

  @Override
  public void warn(Warning warning) {}
}
