package dev.sluice.engine;

import dev.sluice.sql.expr.HostFunction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.jspecify.annotations.Nullable;

/** Makes each {@link HostFunction} callable from the engine. */
final class HostFunctions {
  private HostFunctions() {}

  static void register(Connection connection) throws SQLException {
    for (HostFunction function : HostFunction.values()) {
      DuckDBColumnType[] parameters = new DuckDBColumnType[function.arity()];
      Arrays.fill(parameters, DuckDBColumnType.VARCHAR);
      try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
        builder
            .withName(function.sqlName())
            .withParameters(parameters)
            .withReturnType(DuckDBColumnType.VARCHAR)
            .withNullInNullOut()
            .withVectorizedFunction(
                (input, output) ->
                    output.setStrings(0, EngineErrors.carried(() -> apply(function, input))))
            .register(connection);
      }
    }
  }

  private static @Nullable String[] apply(HostFunction function, DuckDBDataChunkReader input) {
    @Nullable String[] results = new String[Math.toIntExact(input.rowCount())];
    for (int row = 0; row < results.length; row++) {
      List<String> arguments = new ArrayList<>();
      for (int i = 0; i < function.arity() && !input.vector(i).isNull(row); i++) {
        arguments.add(input.vector(i).getString(row));
      }
      if (arguments.size() == function.arity()) {
        results[row] = function.apply(arguments);
      }
    }
    return results;
  }
}
