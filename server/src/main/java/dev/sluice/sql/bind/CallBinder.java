package dev.sluice.sql.bind;

import com.google.common.primitives.Ints;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.OuterRow;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.function.Accumulator;
import dev.sluice.sql.function.Arguments;
import dev.sluice.sql.function.Builtin;
import dev.sluice.sql.function.Builtins;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlWindow;
import org.jspecify.annotations.Nullable;

/** Binds calls of {@link Builtins}: on one row, over a group, or over a window. */
final class CallBinder {
  /**
   * Where in a query an expression stands.
   *
   * @param grouping null where aggregates are not allowed
   */
  record Place(String clause, @Nullable Grouping grouping, boolean allowsWindows) {}

  private final RowScope scope;
  private final Environment environment;
  private final Place place;

  CallBinder(RowScope scope, Environment environment, Place place) {
    this.scope = scope;
    this.environment = environment;
    this.place = place;
  }

  RexNode bind(SqlCall call, ExpressionBinder expressions) {
    if (call.getKind() == SqlKind.OVER) {
      return overWindow(call);
    }
    if (call.getOperator().getName().equalsIgnoreCase("GROUPING") && call.operandCount() == 1) {
      return grouping("GROUPING").isRolledUp(aggregateArguments().bind(call.operand(0)));
    }
    Builtin function = function(call);
    return switch (function.category()) {
      case AGGREGATE -> overGroup(function, call);
      case WINDOW ->
          throw new SluiceException(
              ErrorCode.INVALID_QUERY, function.name() + " needs an OVER clause with ORDER BY.");
      default -> {
        if (isDistinct(call)) {
          throw new SluiceException(ErrorCode.SYNTAX, "DISTINCT can stand only in an aggregate.");
        }
        yield apply(function, arguments(function, call, expressions), null);
      }
    };
  }

  /** {@code date + INTERVAL '3' MONTH} and its kin, as DATEADD. */
  Optional<RexNode> dateArithmetic(SqlCall call, ExpressionBinder expressions) {
    boolean intervalFirst =
        call.getKind() == SqlKind.PLUS && call.operand(0) instanceof SqlIntervalLiteral;
    if (!(call.operand(intervalFirst ? 0 : 1) instanceof SqlIntervalLiteral literal)) {
      return Optional.empty();
    }
    SqlIntervalLiteral.IntervalValue interval =
        literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
    Integer count = Ints.tryParse(interval.getIntervalLiteral().trim());
    if (count == null || !interval.getIntervalQualifier().isSingleDatetimeField()) {
      throw Nodes.unsupported(literal, "An INTERVAL that is not a whole number of one unit");
    }
    String unit = interval.getIntervalQualifier().getStartUnit().name();
    RexNode date = expressions.bind(call.operand(intervalFirst ? 1 : 0));
    long signed = (long) count * interval.getSign() * (call.getKind() == SqlKind.MINUS ? -1 : 1);
    return Optional.of(
        apply(
            Builtins.find("DATEADD").orElseThrow(),
            List.of(Literals.of(unit), Literals.of(signed), date),
            null));
  }

  private RexNode overGroup(Builtin function, SqlCall call) {
    Grouping grouping = grouping(function.name());
    List<RexNode> arguments = arguments(function, call, aggregateArguments());
    if (arguments.stream().anyMatch(CallBinder::usesOuterRowAlone)) {
      throw Nodes.unsupported(call, "An aggregate over only the outer query's columns");
    }
    boolean distinct = isDistinct(call);
    return apply(
        function,
        arguments,
        new Accumulator() {
          @Override
          public RexNode add(
              SqlAggFunction operator, DataType type, boolean nullable, List<RexNode> operands) {
            return grouping.aggregate(
                operator, distinct, Rex.TYPES.create(type, nullable), operands);
          }

          @Override
          public boolean isDistinct() {
            return distinct;
          }
        });
  }

  private RexNode overWindow(SqlCall over) {
    SqlCall call = over.operand(0);
    Builtin function = function(call);
    if (function.category() != Builtin.Category.AGGREGATE
        && function.category() != Builtin.Category.WINDOW) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY, function.name() + " works on one row and takes no OVER clause.");
    }
    if (!place.allowsWindows()) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY,
          "A window function cannot stand in %s. Compute it in a subquery or CTE."
              .formatted(place.clause()));
    }
    if (!(over.operand(1) instanceof SqlWindow clause)) {
      throw Nodes.unsupported(over.operand(1), "A named window");
    }
    ExpressionBinder inside =
        new ExpressionBinder(
            scope, environment, new Place("another window function", place.grouping(), false));
    Windows window = new Windows(clause, isDistinct(call), inside, environment.keys());
    if (function.category() == Builtin.Category.WINDOW && !window.isOrdered()) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY, function.name() + " needs ORDER BY in its OVER clause.");
    }
    return apply(function, arguments(function, call, inside), window);
  }

  private RexNode apply(
      Builtin function, List<RexNode> arguments, @Nullable Accumulator accumulator) {
    return function.apply(
        new Arguments(function.name(), arguments, environment.binding().functions(), accumulator));
  }

  private Grouping grouping(String function) {
    Grouping grouping = place.grouping();
    if (grouping == null) {
      throw new SluiceException(
          ErrorCode.GROUPING,
          "The aggregate %s cannot stand in %s. Use HAVING, or a subquery."
              .formatted(function, place.clause()));
    }
    return grouping;
  }

  private ExpressionBinder aggregateArguments() {
    return ExpressionBinder.plain(scope, environment, "another aggregate");
  }

  private static Builtin function(SqlCall call) {
    SqlOperator operator = call.getOperator();
    if (!(operator instanceof SqlFunction function)) {
      throw Nodes.unsupported(call, operator.getName());
    }
    SqlIdentifier written = function.getSqlIdentifier();
    String name = written == null ? function.getName() : String.join(".", written.names);
    return Builtins.find(name)
        .orElseThrow(
            () ->
                new SluiceException(
                    ErrorCode.FUNCTION_NOT_FOUND,
                    "The function %s is not supported. sys.jdbc_functions lists those that are."
                        .formatted(name)));
  }

  private static List<RexNode> arguments(
      Builtin function, SqlCall call, ExpressionBinder expressions) {
    List<SqlNode> operands = call.getOperandList();
    if (function.name().startsWith("COUNT")
        && operands.size() == 1
        && operands.get(0) instanceof SqlIdentifier star
        && star.isStar()
        && !isDistinct(call)) {
      return List.of();
    }
    List<RexNode> arguments = new ArrayList<>();
    for (SqlNode operand : operands) {
      boolean isDatePart = arguments.isEmpty() && function.takesDatePart();
      if (isDatePart && !(operand instanceof SqlIdentifier word && word.isSimple())) {
        throw Nodes.error(
            operand,
            ErrorCode.INVALID_ARGUMENT,
            "A datepart is a bare word, such as day or month.");
      }
      arguments.add(
          isDatePart
              ? Literals.of(((SqlIdentifier) operand).getSimple())
              : expressions.bind(operand));
    }
    return arguments;
  }

  private static boolean isDistinct(SqlCall call) {
    SqlLiteral quantifier = call.getFunctionQuantifier();
    return quantifier != null && quantifier.getValue() == SqlSelectKeyword.DISTINCT;
  }

  /** In T-SQL such an aggregate belongs to the outer query. */
  private static boolean usesOuterRowAlone(RexNode argument) {
    return !RexUtil.containsInputRef(argument) && usesOuterRow(argument);
  }

  private static boolean usesOuterRow(RexNode node) {
    return node instanceof RexCall call
        && (call.getOperator() instanceof OuterRow.Value
            || call.getOperands().stream().anyMatch(CallBinder::usesOuterRow));
  }
}
