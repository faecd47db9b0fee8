package dev.sluice.sql.function;

import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.type.Collation;
import dev.sluice.type.DataType;
import java.util.List;
import java.util.function.Function;

/** Functions about the connection, and new identifiers. */
final class SystemFunctions {
  private static final DataType SYSNAME =
      DataType.nvarchar(128).withCollation(Collation.CASE_BLIND);

  private SystemFunctions() {}

  static List<Builtin> all() {
    return List.of(
        name("USER_NAME", "The user.", FunctionContext::user),
        name("SUSER_SNAME", "The user.", FunctionContext::user),
        name("CURRENT_USER", "The user.", FunctionContext::user),
        new Builtin(
            "NEWID()",
            Builtin.Category.SYSTEM,
            "A new random uniqueidentifier.",
            arguments ->
                Rex.call(ScalarOperator.random("NEWID", "uuid()"), DataType.UNIQUEIDENTIFIER)));
  }

  private static Builtin name(
      String function, String description, Function<FunctionContext, String> value) {
    return new Builtin(
        function + "()",
        Builtin.Category.SYSTEM,
        description,
        arguments -> Literals.of(value.apply(arguments.context()), SYSNAME));
  }
}
