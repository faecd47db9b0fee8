package dev.sluice.sql.function;

import dev.sluice.sql.expr.ScalarOperator;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.util.Optionality;

/** An aggregate or window function that Calcite's rules need not understand. */
public final class AggregateOperator extends SqlAggFunction {
  /** Engine SQL for a call, from DISTINCT or nothing, and the operands. */
  private final BiFunction<String, List<String>, String> sql;

  /** Its result has the type of its first operand, and may be NULL. */
  AggregateOperator(String name, String engineName) {
    this(
        name,
        ReturnTypes.ARG0_FORCE_NULLABLE,
        (quantifier, operands) -> plainCall(engineName, quantifier, operands));
  }

  private AggregateOperator(
      String name, SqlReturnTypeInference type, BiFunction<String, List<String>, String> sql) {
    super(
        name,
        null,
        SqlKind.OTHER_FUNCTION,
        type,
        null,
        null,
        SqlFunctionCategory.SYSTEM,
        false,
        false,
        Optionality.FORBIDDEN);
    this.sql = sql;
  }

  /** One with a template as a {@link ScalarOperator} has. It takes no DISTINCT. */
  static AggregateOperator templated(String name, String template, SqlReturnTypeInference type) {
    return new AggregateOperator(
        name, type, (quantifier, operands) -> ScalarOperator.substitute(template, operands));
  }

  /**
   * Engine SQL for a call of one of these, or of the few of Calcite's operators that plans hold.
   */
  public static String engineSql(SqlOperator operator, boolean distinct, List<String> operands) {
    String quantifier = distinct ? "DISTINCT " : "";
    return operator instanceof AggregateOperator own
        ? own.sql.apply(quantifier, operands)
        : plainCall(engineName(operator), quantifier, operands);
  }

  private static String plainCall(String function, String quantifier, List<String> operands) {
    return function + "(" + quantifier + String.join(", ", operands) + ")";
  }

  private static String engineName(SqlOperator operator) {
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
