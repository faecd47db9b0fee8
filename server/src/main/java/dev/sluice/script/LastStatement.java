package dev.sluice.script;

import dev.sluice.error.SluiceException;

/** How a session's latest statement ended: {@code @@ROWCOUNT} and {@code @@ERROR}. */
public final class LastStatement {
  private volatile long rowCount;
  private volatile int errorNumber;

  public long rowCount() {
    return rowCount;
  }

  public int errorNumber() {
    return errorNumber;
  }

  public void succeeded(long rows) {
    rowCount = rows;
    errorNumber = 0;
  }

  public void failed(SluiceException failure) {
    rowCount = 0;
    errorNumber = failure.number();
  }
}
