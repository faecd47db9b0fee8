package dev.sluice.script;

import dev.sluice.access.Authority;
import dev.sluice.access.Guard;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Procedure;
import dev.sluice.catalog.Scope;
import dev.sluice.error.Warning;
import java.util.List;

/** What a script needs from the session that runs it. */
public interface Host {
  /**
   * The end of a query's result.
   *
   * @param values empty if there was no row
   */
  record LastRow(long rowCount, List<Value> values) {}

  /** Runs the step, which is a query, to its end. */
  LastRow lastRow(Step query);

  /** Fails if the script was cancelled, or has run out of time. */
  void checkStopped();

  Catalog catalog();

  /** The statement that defined a procedure, with its secrets. */
  String textOf(Procedure procedure);

  Scope scope(Settings settings);

  Guard guard(Catalog catalog, Authority authority);

  boolean isAutoCommit();

  LastStatement lastStatement();

  void warn(Warning warning);

  /** Hears that a procedure or dynamic SQL starts. What it returns is run when that ends. */
  Runnable enterRoutine(String text);
}
