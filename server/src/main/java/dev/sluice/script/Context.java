package dev.sluice.script;

import dev.sluice.access.Authority;
import dev.sluice.sql.ast.Script;
import dev.sluice.sql.function.SessionFacts;
import org.jspecify.annotations.Nullable;

/**
 * What surrounds a statement. Loops, TRY and CATCH blocks reach into the procedures that they call.
 *
 * @param error what the innermost CATCH block caught
 */
public record Context(
    Activation activation,
    SessionFacts.@Nullable CaughtError error,
    boolean inTry,
    boolean inLoop) {

  /** Outside any block, with the batch's variables all NULL. */
  public static Context of(Script.Batch batch, Settings settings) {
    return new Context(
        new Activation(batch, settings, 0, null, Authority.CLIENT), null, false, false);
  }

  public Settings settings() {
    return activation.settings();
  }

  Context with(Activation other) {
    return new Context(other, error, inTry, inLoop);
  }

  Context trying() {
    return new Context(activation, error, true, inLoop);
  }

  Context looping() {
    return new Context(activation, error, inTry, true);
  }

  Context catching(SessionFacts.CaughtError caught) {
    return new Context(activation, caught, inTry, inLoop);
  }
}
