package dev.sluice.scan;

import dev.sluice.error.Warning;

/** For work that belongs to no request: nothing is recorded, and nothing cancels it. */
public class UnrecordedContext implements ScanContext {
  @Override
  public void checkCancelled() {}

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
