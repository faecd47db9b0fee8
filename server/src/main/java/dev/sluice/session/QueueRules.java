package dev.sluice.session;

import dev.sluice.sql.ast.Statement;
import java.util.regex.Pattern;

/** Which statements start without waiting for a turn. */
final class QueueRules {
  private static final Pattern ACTIVITY_VIEW =
      Pattern.compile("(?i)\\bdm_pdw_exec_(requests|sessions)\\b");

  private QueueRules() {}

  /**
   * Those that compute nothing, and an administrator's look at what is running. As it lets only an
   * administrator through, the text is proof enough of that.
   */
  static boolean skipsQueue(Statement statement, String text, SessionState session) {
    return statement instanceof Statement.TransactionControl
        || statement instanceof Statement.Use
        || statement instanceof Statement.Kill
        || (statement instanceof Statement.Query
            && ACTIVITY_VIEW.matcher(text).find()
            && session.isAdministrator());
  }
}
