package dev.sluice.script;

import dev.sluice.sql.ast.Control;
import dev.sluice.sql.ast.ParsedStatement;
import dev.sluice.sql.ast.Variable;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry of the interpreter's stack: something that has started and not ended. */
sealed interface Frame {
  /** The context of the statements inside. */
  Context context();

  /** Statements that run in turn. */
  record Sequence(Iterator<ParsedStatement> rest, Context context) implements Frame {}

  /** A WHILE, which tests its condition whenever it is on top. */
  record Loop(Step step, Control.While loop, Context context) implements Frame {}

  /** Lies under the body of a TRY. */
  record Try(Step step, List<ParsedStatement> handler, Context context) implements Frame {}

  /** Lies under the body of a CATCH. */
  record Catch(Failure failure, Context context) implements Frame {}

  /**
   * Lies under the body of a procedure or dynamic SQL.
   *
   * @param status the caller's variable for what RETURN gives
   */
  record Invocation(
      Step caller,
      @Nullable Variable status,
      List<Output> outputs,
      Runnable onExit,
      Context context)
      implements Frame {
    boolean givesValuesBack() {
      return status != null || !outputs.isEmpty();
    }
  }

  /** An OUTPUT parameter, and the caller's variable that takes its value. */
  record Output(Variable parameter, Variable target) {}
}
