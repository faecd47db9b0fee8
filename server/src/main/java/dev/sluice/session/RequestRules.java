package dev.sluice.session;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Alteration;
import dev.sluice.sql.ast.Control;
import dev.sluice.sql.ast.CopyInto;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.ParsedStatement;
import dev.sluice.sql.ast.Script;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.bind.ChangeBinder;

/** What is refused before any statement of a request runs. */
final class RequestRules {
  private RequestRules() {}

  static void check(Request request, Script script) {
    if (request.parameters().size() != script.parameterCount()) {
      throw new SluiceException(
          ErrorCode.WRONG_PARAMETERS,
          "The statement has %s parameters (?), but %s values were given. Use a PreparedStatement and set each."
              .formatted(script.parameterCount(), request.parameters().size()));
    }
    Control.flatten(script.statements()).forEach(parsed -> check(request, parsed));
  }

  /** For a statement of a procedure or dynamic SQL, which is known only when it is reached. */
  static void check(Request request, ParsedStatement parsed) {
    if (request.mayBeResent() && couldApplyTwice(parsed.statement())) {
      throw new SluiceException(
              ErrorCode.NOT_SUPPORTED,
              "Stock Avatica clients resend a request whose reply was lost, so this statement could apply twice. Run it with Sluice's own driver.")
          .at(parsed.position());
    }
  }

  static boolean changesSomething(Statement statement) {

    return statement instanceof Definition
        || ChangeBinder.takes(statement)
        || statement instanceof CopyInto
        || statement instanceof Statement.Export
        || statement instanceof Statement.CreateTableAs;
  }

  private static boolean couldApplyTwice(Statement statement) {
    // A swap of two names that runs twice swaps them back.
    return ChangeBinder.takes(statement)
        || statement instanceof CopyInto
        || statement instanceof Definition.Rename
        || (statement instanceof Definition.AlterTable alter
            && (alter.alteration() instanceof Alteration.Truncate
                || alter.alteration() instanceof Alteration.RenameColumn))
        || statement == Statement.TransactionControl.BEGIN;
  }
}
