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
import dev.sluice.sql.function.OrderedAggregates;
import dev.sluice.sql.function.SortedValue;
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
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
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
    Optional<RexNode> fromPath = PathFunctions.bind(call, scope, expressions);
    if (fromPath.isPresent()) {
      return fromPath.get();
    }
    WrittenCall written = WrittenCall.of(call);
    Builtin function = function(written);
    return switch (function.category()) {
      case AGGREGATE -> overGroup(function, written);
      case WINDOW ->
          throw new SluiceException(
              ErrorCode.INVALID_QUERY, function.name() + " needs an OVER clause with ORDER BY.");
      default -> apply(function, arguments(function, written, expressions), null, List.of());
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
            null,
            List.of()));
  }

  private RexNode overGroup(Builtin function, WrittenCall call) {
    Grouping grouping = grouping(function.name());
    List<RexNode> arguments = arguments(function, call, aggregateArguments());
    if (arguments.stream().anyMatch(CallBinder::usesOuterRowAlone)) {
      throw Nodes.unsupported(call.call(), "An aggregate over only the outer query's columns");
    }
    boolean distinct = call.isDistinct();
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

          @Override
          public RexNode isRolledUp(RexNode value) {
            return grouping.isRolledUp(value);
          }
        },
        withinGroup(call, aggregateArguments()));
  }

  private RexNode overWindow(SqlCall over) {
    WrittenCall call = WrittenCall.of(over.operand(0));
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
    SqlWindow clause = scope.windows().resolve(over.operand(1));
    ExpressionBinder inside =
        new ExpressionBinder(
            scope, environment, new Place("another window function", place.grouping(), false));
    Windows window = new Windows(clause, call, inside, environment.keys());
    if (function.category() == Builtin.Category.WINDOW && !window.isOrdered()) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY, function.name() + " needs ORDER BY in its OVER clause.");
    }
    if (OrderedAggregates.includes(function) && window.isOrdered()) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY,
          function.name() + " is ordered by WITHIN GROUP, not in its OVER clause.");
    }
    return apply(function, arguments(function, call, inside), window, withinGroup(call, inside));
  }

  private static List<SortedValue> withinGroup(WrittenCall call, ExpressionBinder expressions) {
    return call.withinGroup().stream()
        .map(
            key ->
                new SortedValue(
                    expressions.bind(key.expression()), key.descending(), key.nullsFirst()))
        .toList();
  }

  private RexNode apply(
      Builtin function,
      List<RexNode> arguments,
      @Nullable Accumulator accumulator,
      List<SortedValue> withinGroup) {
    return function.apply(
        new Arguments(
            function.name(),
            arguments,
            environment.binding().functions(),
            accumulator,
            withinGroup));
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

  private static Builtin function(WrittenCall written) {
    Builtin function = find(written.call());
    written.checkClauses(function);
    return function;
  }

  private static Builtin find(SqlCall call) {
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
      Builtin function, WrittenCall call, ExpressionBinder expressions) {
    List<SqlNode> operands = call.call().getOperandList();
    if (function.name().startsWith("COUNT")
        && operands.size() == 1
        && operands.get(0) instanceof SqlIdentifier star
        && star.isStar()
        && !call.isDistinct()) {
      return List.of();
    }
    List<RexNode> arguments = new ArrayList<>();
    for (SqlNode operand : operands) {
      boolean isWord = function.takesBareWord(arguments.size());
      if (isWord && !(operand instanceof SqlIdentifier word && word.isSimple())) {
        throw Nodes.error(
            operand,
            ErrorCode.INVALID_ARGUMENT,
            "This argument is a bare word, without quotes. Write " + function.signature() + ".");
      }
      arguments.add(
          isWord ? Literals.of(((SqlIdentifier) operand).getSimple()) : expressions.bind(operand));
    }
    return arguments;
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
