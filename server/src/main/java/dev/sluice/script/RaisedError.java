package dev.sluice.script;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.Position;
import dev.sluice.error.SluiceException;

/** An error of the script's own, from THROW or RAISERROR. Its message is exactly the script's. */
final class RaisedError extends SluiceException {
  static final int USUAL_SEVERITY = 16;

  private static final long serialVersionUID = 1L;

  private final int number;
  private final int severity;
  private final int state;
  private final boolean heedsXactAbort;

  RaisedError(int number, int severity, int state, String message, boolean heedsXactAbort) {
    super(ErrorCode.RAISED, message);
    this.number = number;
    this.severity = severity;
    this.state = state;
    this.heedsXactAbort = heedsXactAbort;
  }

  @Override
  public int number() {
    return number;
  }

  @Override
  public SluiceException at(Position place) {
    return this;
  }

  int severity() {
    return severity;
  }

  int state() {
    return state;
  }

  /** THROW does, and RAISERROR does not. */
  boolean heedsXactAbort() {
    return heedsXactAbort;
  }
}
