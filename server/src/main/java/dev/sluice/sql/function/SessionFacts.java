package dev.sluice.sql.function;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Scope;
import java.math.BigInteger;
import java.util.Map;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * What functions may know about the session and the script, as a statement starts.
 *
 * @param rowCount the rows of the statement before
 * @param errorNumber the error of the statement before, or 0
 * @param transactionState 1 in a transaction, -1 in one that can only roll back, and otherwise 0
 * @param error what the CATCH block around the statement caught
 * @param contextValues what SESSION_CONTEXT gives, by lower-case key
 */
public record SessionFacts(
    Catalog catalog,
    Scope scope,
    int sessionNumber,
    long rowCount,
    int errorNumber,
    int transactionCount,
    int transactionState,
    int nestLevel,
    @Nullable CaughtError error,
    @Nullable BigInteger sessionIdentity,
    @Nullable BigInteger scopeIdentity,
    Map<String, RexNode> contextValues) {

  /** For a statement that is only described. */
  public static SessionFacts idle(Catalog catalog, Scope scope) {
    return new SessionFacts(catalog, scope, 0, 0, 0, 0, 0, 0, null, null, null, Map.of());
  }

  /** Without what the reader's script could set to sway a policy, but for the session context. */
  SessionFacts forPolicy(Scope home) {
    return new SessionFacts(
        catalog, home, sessionNumber, 0, 0, 0, 0, 0, null, null, null, contextValues);
  }

  /**
   * A failure as the ERROR_ functions tell it.
   *
   * @param line counted from the start of its batch or procedure
   */
  public record CaughtError(
      int number, int severity, int state, String message, int line, @Nullable String procedure) {}
}
