package dev.sluice.sql.function;

import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.type.DataType;
import java.util.List;

/** New identifiers. */
final class SystemFunctions {
  private SystemFunctions() {}

  static List<Builtin> all() {
    return List.of(
        new Builtin(
            "NEWID()",
            Builtin.Category.SYSTEM,
            "A new random uniqueidentifier.",
            arguments ->
                Rex.call(ScalarOperator.random("NEWID", "uuid()"), DataType.UNIQUEIDENTIFIER)));
  }
}
