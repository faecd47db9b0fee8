package dev.sluice.sql.bind;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.ValueRows;
import dev.sluice.sql.ast.TSqlOperators;
import dev.sluice.sql.ast.TableOperators;
import dev.sluice.sql.expr.Comparisons;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.function.Builtin;
import dev.sluice.sql.function.Builtins;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** PIVOT as a grouping with an aggregate for each value, and UNPIVOT as a join with the names. */
final class Pivots {
  private static final DataType NAME = DataType.nvarchar(128);

  private final SqlCall call;
  private final Environment environment;
  private final RelNode source;
  private final RowScope scope;
  private final SqlNodeList listed;

  Pivots(SqlCall call, FromClause source, Environment environment) {
    this.call = call;
    this.environment = environment;
    this.source = source.plan();
    this.scope = new RowScope(source, environment);
    this.listed = call.operand(3);
    if (listed.size() > SelectBinder.MOST_COLUMNS) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "%s may list %s columns. List fewer.".formatted(operator(), SelectBinder.MOST_COLUMNS));
    }
  }

  static boolean isClause(SqlCall call) {
    return SqlUtil.isCallTo(call, TableOperators.PIVOT)
        || SqlUtil.isCallTo(call, TableOperators.UNPIVOT);
  }

  BoundQuery bind() {
    return SqlUtil.isCallTo(call, TableOperators.PIVOT) ? pivot() : unpivot();
  }

  /** Groups by every column that the clause does not name. */
  private BoundQuery pivot() {
    if (!(call.operand(1) instanceof SqlCall aggregate
        && aggregate.operandCount() == 1
        && aggregate.getFunctionQuantifier() == null
        && aggregate.operand(0) instanceof SqlIdentifier value
        && !value.isStar()
        && Builtins.find(aggregate.getOperator().getName())
            .filter(function -> function.category() == Builtin.Category.AGGREGATE)
            .isPresent())) {
      throw Nodes.error(
          call.operand(1),
          ErrorCode.INVALID_QUERY,
          "PIVOT takes an aggregate of one column, such as SUM(amount).");
    }
    List<RexNode> keys = columnsBesides(List.of(column(value), column(call.operand(2))));
    List<BoundQuery.Output> outputs = outputs(keys, Nodes.distinctNames(listed, "PIVOT"));
    Grouping grouping = new Grouping(source, environment.keys());
    grouping.groupBy(List.of(keys));
    ExpressionBinder expressions = ExpressionBinder.having(scope, environment, grouping);
    List<RexNode> values = new ArrayList<>(keys);
    for (SqlNode heading : listed) {
      values.add(expressions.bind(cell(aggregate, (SqlIdentifier) heading)));
    }
    RelNode groups = grouping.build();
    return project(
        groups,
        values.stream().map(cell -> grouping.above(cell, groups, RexNode::toString)).toList(),
        outputs);
  }

  /** Gives a row for each listed column that is not NULL. */
  private BoundQuery unpivot() {
    Nodes.distinctNames(listed, "UNPIVOT");
    List<RexNode> columns = listed.stream().map(this::column).toList();
    for (int i = 1; i < columns.size(); i++) {
      if (Rex.kind(columns.get(i)) != Rex.kind(columns.get(0))) {
        throw Nodes.error(
            listed.get(i),
            ErrorCode.TYPE_MISMATCH,
            "The columns of UNPIVOT must have one type, but this is %s and the first is %s. CAST them in a derived table."
                .formatted(Rex.type(columns.get(i)), Rex.type(columns.get(0))));
      }
    }
    List<List<RexNode>> names =
        IntStream.range(0, columns.size())
            .mapToObj(
                i -> List.of(Literals.of(i), Literals.of(describe(columns.get(i)).name(), NAME)))
            .toList();
    RelNode pairs =
        Plans.join(
            source,
            new ValueRows(source.getCluster(), names),
            Literals.of(true),
            JoinRelType.INNER);
    int width = source.getRowType().getFieldCount();
    Comparisons comparisons = new Comparisons(environment.keys());
    List<RexNode> choices =
        IntStream.range(0, columns.size() - 1)
            .mapToObj(i -> comparisons.equal(Rex.column(pairs, width), Literals.of(i)))
            .toList();
    List<RexNode> results = Conversions.unify(columns);
    RexNode value = choices.isEmpty() ? results.get(0) : Rex.caseOf(choices, results);

    List<RexNode> kept = columnsBesides(columns);
    List<SqlNode> added = call.getOperandList().subList(1, 3);
    return project(
        Plans.filter(pairs, Rex.isNotNull(value)),
        Stream.concat(kept.stream(), Stream.of(value, Rex.column(pairs, width + 1))).toList(),
        outputs(kept, Nodes.distinctNames(added, "UNPIVOT")));
  }

  /**
   * {@code SUM(CASE WHEN column = 'heading' THEN value END)}, so the column's collation applies.
   */
  private SqlNode cell(SqlCall aggregate, SqlIdentifier heading) {
    SqlParserPos position = heading.getParserPosition();
    SqlNode text =
        TSqlOperators.NATIONAL.createCall(
            position, SqlLiteral.createCharString(heading.getSimple(), position));
    SqlNode matches = SqlStdOperatorTable.EQUALS.createCall(position, call.operand(2), text);
    SqlNode value =
        new SqlCase(
            position,
            null,
            SqlNodeList.of(matches),
            SqlNodeList.of(aggregate.<SqlNode>operand(0)),
            SqlLiteral.createNull(position));
    return aggregate.getOperator().createCall(aggregate.getParserPosition(), value);
  }

  private RexNode column(SqlNode name) {
    RexNode column = ExpressionBinder.plain(scope, environment, operator()).bind(name);
    if (!(column instanceof RexInputRef)) {
      throw Nodes.error(
          name,
          ErrorCode.COLUMN_NOT_FOUND,
          "%s can name only the columns of the table before it.".formatted(operator()));
    }
    return column;
  }

  private List<RexNode> columnsBesides(List<RexNode> used) {
    Set<RexNode> left = new LinkedHashSet<>(scope.expand(List.of()));
    used.forEach(left::remove);
    return List.copyOf(left);
  }

  private List<BoundQuery.Output> outputs(List<RexNode> kept, List<String> added) {
    List<BoundQuery.Output> outputs =
        Stream.concat(
                kept.stream().map(this::describe),
                added.stream().map(name -> new BoundQuery.Output(name, null)))
            .toList();
    Set<String> names = new HashSet<>();
    for (BoundQuery.Output output : outputs) {
      if (!names.add(Nodes.fold(output.name()))) {
        throw new SluiceException(
            ErrorCode.AMBIGUOUS_COLUMN,
            "%s would give two columns called '%s'. Rename one in a derived table."
                .formatted(operator(), output.name()));
      }
    }
    return outputs;
  }

  private static BoundQuery project(
      RelNode input, List<RexNode> values, List<BoundQuery.Output> outputs) {
    return new BoundQuery(
        Plans.project(input, values, outputs.stream().map(BoundQuery.Output::name).toList()),
        outputs);
  }

  private BoundQuery.Output describe(RexNode column) {
    return scope.describe(column).orElseThrow();
  }

  private String operator() {
    return call.getOperator().getName();
  }
}
