package dev.sluice.script;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Control;
import dev.sluice.sql.ast.Statement;

/** The statements of the scripting language that do not change what runs next. */
final class SimpleStatements {
  private final Host host;
  private final Expressions expressions;
  private final Messages messages;

  SimpleStatements(Host host, Expressions expressions) {
    this.host = host;
    this.expressions = expressions;
    this.messages = new Messages(host, expressions);
  }

  void run(Step step) {
    Statement statement = step.statement();
    long rows = 0;
    if (statement instanceof Control.Assign assign) {
      if (assign.assignments().isEmpty()) {
        // A DECLARE without values leaves @@ROWCOUNT and @@ERROR as they were.
        return;
      }
      for (Control.Assignment each : assign.assignments()) {
        step.activation()
            .set(each.target(), expressions.valueAs(step, each.value(), each.target().type()));
      }
      rows = 1;
    } else if (statement instanceof Control.AssignRow assign) {
      rows = assignRow(step, assign);
    } else if (statement instanceof Control.Print print) {
      messages.print(step, print);
    } else if (statement instanceof Control.Throw thrown) {
      throw messages.thrown(step, thrown);
    } else if (statement instanceof Control.RaiseError raise) {
      messages.raise(step, raise);
    } else {
      ((Control.SetOptions) statement)
          .values()
          .forEach((setting, value) -> set(step, setting, expressions.integer(step, value)));
    }
    host.lastStatement().succeeded(rows);
  }

  /** The variables take the last row, and keep their values if there is none. */
  private long assignRow(Step step, Control.AssignRow assign) {
    Host.LastRow last = host.lastRow(step.running(assign.query()));
    if (assign.readsTargets() && last.rowCount() > 1) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "Building up a variable row by row, as in SELECT @v = @v + ..., is not supported. Use STRING_AGG or SUM.");
    }
    for (int i = 0; i < last.values().size(); i++) {
      expressions.assign(step, assign.targets().get(i), last.values().get(i));
    }
    return last.rowCount();
  }

  private void set(Step step, Control.Setting setting, int value) {
    Settings settings = step.context().settings();
    switch (setting) {
      case NOCOUNT -> settings.hideCounts(value == 1);
      case XACT_ABORT -> settings.abortTransaction(value == 1);
      case RESULT_SET_CACHING -> settings.cacheResults(value == 1);
      case ACCELERATION -> settings.accelerate(value == 1);
      case DATEFIRST -> settings.startWeekOn(value);
      case IMPLICIT_TRANSACTIONS -> {
        if (host.isAutoCommit() == (value == 1)) {
          throw new SluiceException(
              ErrorCode.NOT_SUPPORTED,
              "Changing IMPLICIT_TRANSACTIONS is not supported. Call setAutoCommit on the connection, or write BEGIN TRANSACTION.");
        }
      }
    }
  }
}
