package dev.sluice.sql.function;

import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.util.Optionality;

/** An aggregate or window function that Calcite's rules need not understand. */
public final class AggregateOperator extends SqlAggFunction {
  private final String engineName;

  /** Its result has the type of its first operand, and may be NULL. */
  AggregateOperator(String name, String engineName) {
    super(
        name,
        null,
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.ARG0_FORCE_NULLABLE,
        null,
        null,
        SqlFunctionCategory.SYSTEM,
        false,
        false,
        Optionality.FORBIDDEN);
    this.engineName = engineName;
  }

  /** The engine's name for one of these, or for the few of Calcite's operators that plans hold. */
  public static String engineName(SqlOperator operator) {
    if (operator instanceof AggregateOperator own) {
      return own.engineName;
    }
    return switch (operator.getKind()) {
      case COUNT -> "count";
      case SUM -> "sum";
      case MIN -> "min";
      case MAX -> "max";
      case GROUPING -> "grouping";
      default -> throw new IllegalArgumentException("No engine function for " + operator);
    };
  }
}
