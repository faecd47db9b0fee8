package dev.sluice.engine;

import dev.sluice.error.ErrorCode;
import dev.sluice.sql.algebra.Recursion;
import dev.sluice.sql.expr.EngineSql;
import dev.sluice.type.DataType;

/** Prints a recursion. The engine has no limit on rounds, so a last column counts them. */
final class RecursionSql {
  private RecursionSql() {}

  static String name(Recursion.Table table) {
    return "recursion" + table.id();
  }

  /** An item of FROM, from the two inputs as queries in parentheses. */
  static String of(Recursion recursion, String anchor, String step) {
    String name = name(recursion.table());
    if (recursion.limit() == 0) {
      return "(WITH RECURSIVE %s AS (%s UNION ALL %s) FROM %s)".formatted(name, anchor, step, name);
    }
    String problem =
        "The CTE %s recursed more than %s times. Look for a cycle, or raise the limit with OPTION (MAXRECURSION n)."
            .formatted(recursion.table().name(), recursion.limit());
    String next =
        EngineSql.when(
            "done < " + recursion.limit(),
            "done + 1",
            EngineSql.fail(DataType.INT, ErrorCode.LIMIT_EXCEEDED, problem));
    String first = "SELECT *, 0 AS rounds FROM " + anchor;
    String later =
        "SELECT made.*, %s FROM %s AS made, (SELECT max(rounds) AS done FROM %s)"
            .formatted(next, step, name);
    // Unless the result depends on the count, the engine drops it, and the check with it.
    return "(WITH RECURSIVE %s AS (%s UNION ALL %s) FROM %s WHERE rounds >= 0)"
        .formatted(name, first, later, name);
  }
}
