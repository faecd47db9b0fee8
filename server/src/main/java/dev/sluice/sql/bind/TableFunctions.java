package dev.sluice.sql.bind;

import com.google.common.collect.ImmutableMap;
import dev.sluice.catalog.InlineFunction;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.FunctionRows;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.ast.TableOperators;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.EngineSql;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.parse.support.Names;
import dev.sluice.sql.type.TypeRules;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.util.Util;

/** The functions that can stand in FROM: their arguments, columns and engine SQL. */
final class TableFunctions {
  private record TableFunction(
      String signature,
      int fewest,
      int most,
      BiFunction<List<RexNode>, RelOptCluster, BoundQuery> body) {}

  private static final ImmutableMap<String, TableFunction> BY_NAME =
      ImmutableMap.of(
          "GENERATE_SERIES",
          new TableFunction("GENERATE_SERIES(start, stop[, step])", 2, 3, TableFunctions::series),
          "OPENJSON",
          new TableFunction("OPENJSON(json[, path])", 1, 2, OpenJson::members),
          "STRING_SPLIT",
          new TableFunction("STRING_SPLIT(text, separator[, 1])", 2, 3, TableFunctions::split));

  private static final String BAD_SEPARATOR =
      "The separator of STRING_SPLIT must be one character.";

  private TableFunctions() {}

  static boolean isCall(SqlNode node) {
    return node.getKind() == SqlKind.COLLECTION_TABLE
        || SqlUtil.isCallTo(node, TableOperators.WITH_COLUMNS);
  }

  static BoundQuery bind(SqlCall table, Environment environment) {
    SqlCall call = table.operand(0);
    String name = call.getOperator().getName();
    TableFunction function = BY_NAME.get(name);
    if (function == null) {
      return defined(call, table.operand(1), environment);
    }
    if (call.operandCount() < function.fewest() || call.operandCount() > function.most()) {
      throw Nodes.error(
          call,
          ErrorCode.INVALID_QUERY,
          "%s was given %s arguments. Write %s."
              .formatted(name, call.operandCount(), function.signature()));
    }
    List<RexNode> arguments = arguments(call, environment);
    return table.getKind() == SqlKind.COLLECTION_TABLE
        ? function.body().apply(arguments, environment.binding().cluster())
        : OpenJson.columns(arguments, Util.skip(table.getOperandList()), environment);
  }

  private static BoundQuery defined(SqlCall call, SqlIdentifier name, Environment environment) {
    Binding binding = environment.binding();
    InlineFunction function =
        binding
            .findFunction(Names.object(name), environment.scope())
            .orElseThrow(
                () ->
                    Nodes.error(
                        call,
                        ErrorCode.FUNCTION_NOT_FOUND,
                        "The table function %s is not supported. These are: %s, and those from CREATE FUNCTION."
                            .formatted(
                                call.getOperator().getName(),
                                String.join(", ", BY_NAME.keySet()))));
    return new InlineCall(function, arguments(call, environment), binding).rows();
  }

  private static List<RexNode> arguments(SqlCall call, Environment environment) {
    ExpressionBinder expressions =
        ExpressionBinder.plain(
            RowScope.empty(environment),
            environment,
            "the arguments of " + call.getOperator().getName());
    return call.getOperandList().stream().map(expressions::bind).toList();
  }

  /** A plan whose columns are called as in its row type. */
  static BoundQuery query(RelNode plan) {
    return new BoundQuery(
        plan,
        plan.getRowType().getFieldNames().stream()
            .map(name -> new BoundQuery.Output(name, null))
            .toList());
  }

  private static BoundQuery split(List<RexNode> arguments, RelOptCluster cluster) {
    List<RexNode> texts = arguments.subList(0, 2);
    if (texts.stream().anyMatch(text -> !Rex.isUntyped(text) && !Rex.kind(text).isText())) {
      throw new SluiceException(
          ErrorCode.TYPE_MISMATCH,
          "STRING_SPLIT takes text and a separator. CAST them to varchar.");
    }
    RexNode text = Conversions.toText(texts.get(0));
    RexNode separator = Conversions.toText(texts.get(1));
    TypeKind kind = Rex.kind(separator).isNational() ? TypeKind.NVARCHAR : Rex.kind(text);
    DataType type =
        TypeRules.sized(kind, Rex.type(text).precision()).withCollation(Rex.type(text).collation());
    String checked =
        EngineSql.when(
            "length(s) = 1", "s", EngineSql.fail(type, ErrorCode.INVALID_ARGUMENT, BAD_SEPARATOR));
    String template =
        "(SELECT unnest(l), generate_subscripts(l, 1) FROM (SELECT string_split(t, %s) AS l FROM (SELECT $0 AS t, $1 AS s)))"
            .formatted(checked);
    List<Column> columns =
        List.of(new Column("value", type, false), new Column("ordinal", DataType.BIGINT, false));
    RelNode rows =
        new FunctionRows(
            cluster,
            new FunctionRows.Definition("STRING_SPLIT", template, columns),
            List.of(text, separator));
    return query(
        arguments.size() > 2 && wantsOrdinal(arguments.get(2)) ? rows : Plans.keep(rows, 1));
  }

  /** It decides the columns, so it must be known before the query runs. */
  private static boolean wantsOrdinal(RexNode flag) {
    RexNode number = Conversions.implicit(flag, DataType.BIGINT);
    return !RexLiteral.isNullLiteral(number)
        && Literals.constant(number, Long.class)
                .filter(value -> value == 0 || value == 1)
                .orElseThrow(
                    () ->
                        new SluiceException(
                            ErrorCode.INVALID_ARGUMENT,
                            "The third argument of STRING_SPLIT must be the constant 0 or 1."))
            == 1;
  }

  private static BoundQuery series(List<RexNode> arguments, RelOptCluster cluster) {
    DataType type = Conversions.commonType(arguments);
    if (!type.kind().isInteger() && type.kind() != TypeKind.DECIMAL) {
      throw new SluiceException(
          ErrorCode.TYPE_MISMATCH,
          "GENERATE_SERIES takes integers or decimals, not %s.".formatted(type));
    }
    if (!arguments.stream().allMatch(RexUtil::isDeterministic)) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "A random argument of GENERATE_SERIES is not supported. Compute it in a derived table, and use APPLY.");
    }
    String step =
        arguments.size() == 2
            ? EngineSql.when("$0 <= $1", "1", "-1")
            : EngineSql.when(
                "$2 = 0",
                EngineSql.fail(
                    type, ErrorCode.INVALID_ARGUMENT, "The step of GENERATE_SERIES cannot be 0."),
                "$2");
    String template =
        type.kind().isInteger()
            ? "(SELECT %s FROM generate_series($0, $1, %s) AS g(i))"
                .formatted(EngineSql.cast("i", type), step)
            : decimalSeries(type, step);
    return query(
        new FunctionRows(
            cluster,
            new FunctionRows.Definition(
                "GENERATE_SERIES", template, List.of(new Column("value", type, false))),
            Conversions.implicit(arguments, type)));
  }

  /** The engine counts only integers, so it counts the steps, from the numbers' digits. */
  private static String decimalSeries(DataType type, String step) {
    UnaryOperator<String> digits =
        number -> "CAST(replace(CAST(%s AS VARCHAR), '.', '') AS HUGEINT)".formatted(number);
    String span = "(%s - %s)".formatted(digits.apply("$1"), digits.apply("$0"));
    String stride = digits.apply("CAST(%s AS DECIMAL(38,%s))".formatted(step, type.scale()));
    String last =
        EngineSql.when(
            "sign(%s) * sign(%s) < 0".formatted(span, stride), "-1", span + " // " + stride);
    return "(SELECT %s FROM generate_series(0, CAST(%s AS BIGINT)) AS g(i))"
        .formatted(EngineSql.cast("$0 + CAST(i AS DECIMAL(38,0)) * " + step, type), last);
  }
}
