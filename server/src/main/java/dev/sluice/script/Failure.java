package dev.sluice.script;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.Position;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.function.SessionFacts;

/** A failure, with the statement that it came from. */
public record Failure(SluiceException cause, Step step) {
  private static final ImmutableSet<ErrorCode> UNCATCHABLE =
      Sets.immutableEnumSet(ErrorCode.CANCELLED, ErrorCode.TIMEOUT, ErrorCode.INTERNAL);

  /** Whether XACT_ABORT makes this the end of the open transaction. */
  public boolean abortsTransaction() {
    return step.context().settings().abortsTransaction()
        && !(cause instanceof RaisedError raised && !raised.heedsXactAbort());
  }

  boolean isCatchable() {
    return !UNCATCHABLE.contains(cause.code());
  }

  SessionFacts.CaughtError caught() {
    RaisedError raised = cause instanceof RaisedError own ? own : null;
    return new SessionFacts.CaughtError(
        cause.number(),
        raised == null ? RaisedError.USUAL_SEVERITY : raised.severity(),
        raised == null ? 1 : raised.state(),
        cause.problem(),
        step.activation().lineOf(step.source()),
        step.activation().procedure());
  }

  /**
   * The failure as the client hears it. A position inside a procedure or dynamic SQL would mislead,
   * so it is told in words.
   *
   * @param outermost the statement of the client's own text that was running
   */
  SluiceException forClient(Position outermost) {
    Activation activation = step.activation();
    if (cause instanceof RaisedError || !isCatchable()) {
      return cause;
    }
    if (activation.nestLevel() == 0) {
      return cause.inStatementAt(step.source().position());
    }
    String routine =
        activation.procedure() == null ? "dynamic SQL" : "procedure " + activation.procedure();
    return new SluiceException(
            cause.code(),
            "%s In %s, line %s."
                .formatted(cause.problem(), routine, activation.lineOf(step.source())),
            cause.getCause())
        .inStatementAt(outermost);
  }
}
