package dev.sluice.sql.ast;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** What EXEC runs: a procedure, or dynamic SQL. The parameters are the body's first variables. */
public record Routine(List<Parameter> parameters, Script.Batch body) {
  /**
   * A declared parameter.
   *
   * @param defaultValue null if the caller must give a value
   */
  public record Parameter(Variable variable, @Nullable SqlNode defaultValue, boolean output) {}
}
