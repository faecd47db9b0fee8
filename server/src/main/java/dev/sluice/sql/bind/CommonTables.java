package dev.sluice.sql.bind;

import com.google.common.collect.Streams;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.Apply;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.Recursion;
import dev.sluice.sql.algebra.ValueRows;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.OuterRow;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.type.TSqlTypeFactory;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Binds a common table expression, which is recursive if it names itself. */
final class CommonTables {
  private final SqlWithItem item;
  private final String name;
  private final Environment environment;

  private CommonTables(Environment.CommonTable table) {
    this.item = table.definition();
    this.name = item.name.getSimple();
    this.environment = table.environment();
  }

  /** For a mention in FROM. */
  static BoundQuery use(Environment.CommonTable table) {
    Recursion.Table recursion = table.recursion();
    Binding binding = table.environment().binding();
    return recursion == null
        ? binding.expand(table.definition(), new CommonTables(table)::bind)
        : TableFunctions.query(new Recursion.PreviousRows(binding.cluster(), recursion));
  }

  /** Reports the mistakes in a CTE, whether or not anything uses it. */
  static void check(Environment.CommonTable table) {
    table.environment().binding().prepare(table.definition(), new CommonTables(table)::bind);
  }

  private BoundQuery bind() {
    // Inside another WITH, the name may mean that one's table.
    return isRecursive(item.query) && environment.commonTable(name).isEmpty()
        ? recursion()
        : named(QueryBinder.bind(item.query, environment));
  }

  private BoundQuery named(BoundQuery query) {
    SqlNodeList columns = item.columnList;
    return columns == null
        ? query
        : environment
            .binding()
            .descend(item.name, () -> query.renamed(Nodes.simpleNames(columns), name));
  }

  private BoundQuery recursion() {
    List<SqlNode> members =
        SqlUtil.isCallTo(item.query, SqlStdOperatorTable.UNION_ALL)
            ? Nodes.chain((SqlCall) item.query)
            : List.of(item.query);
    List<SqlNode> anchors = members.stream().takeWhile(member -> !isRecursive(member)).toList();
    if (anchors.isEmpty()) {
      throw invalid(
          item.name,
          "refers to itself, so it must be an anchor query, UNION ALL, and a recursive query. To read a table of that name, put its schema before it");
    }
    BoundQuery anchor =
        named(SetOperations.bind(SqlStdOperatorTable.UNION_ALL, anchors, environment));
    List<Column> columns =
        anchor.columns().stream()
            .map(column -> new Column(column.name(), column.type(), true))
            .toList();
    Recursion.Table table =
        new Recursion.Table(environment.binding().newId(), name, Rex.TYPES.createRow(columns));
    List<RelNode> steps =
        Util.skip(members, anchors.size()).stream().map(member -> step(member, table)).toList();
    RelNode first = converted(anchor.plan(), table);
    return TableFunctions.query(
        new Recursion(first, Plans.unionAll(steps), table, Recursion.DEFAULT_LIMIT));
  }

  private RelNode step(SqlNode member, Recursion.Table table) {
    RelNode plan = QueryBinder.bind(member, environment.recursing(item, table)).plan();
    List<RelNode> mentions =
        Plans.nodes(plan).stream()
            .filter(
                node -> node instanceof Recursion.PreviousRows rows && rows.table().equals(table))
            .toList();
    if (mentions.size() != 1) {
      throw invalid(member, "must be named exactly once in each query after its anchors");
    }
    checkTypes(member, plan, table);
    List<RelNode> path = path(plan, mentions.get(0));
    if (path.isEmpty()) {
      throw invalid(member, "cannot name itself in a subquery. Use a join");
    }
    for (int i = 1; i < path.size(); i++) {
      if (!worksRowByRow(path.get(i), path.get(i - 1))) {
        throw invalid(
            member,
            "cannot read itself under DISTINCT, an aggregate, TOP, ORDER BY or a set operator, or on the optional side of a join or the right of APPLY");
      }
    }
    boolean hasWindow =
        path.stream().anyMatch(node -> node instanceof Project project && project.containsOver());
    return converted(hasWindow ? forEachRow(plan, mentions.get(0)) : plan, table);
  }

  private void checkTypes(SqlNode member, RelNode plan, Recursion.Table table) {
    List<RexNode> values = Rex.columns(plan);
    List<DataType> types = TSqlTypeFactory.columnTypes(table.rowType());
    if (values.size() != types.size()) {
      throw invalid(
          member,
          "has %s columns in its anchor, but %s here".formatted(types.size(), values.size()));
    }
    for (int i = 0; i < types.size(); i++) {
      DataType type = Rex.type(values.get(i));
      if (!Rex.isUntyped(values.get(i))
          && !type.withCollation(null).equals(types.get(i).withCollation(null))) {
        throw Nodes.error(
            member,
            ErrorCode.TYPE_MISMATCH,
            "Column '%s' of %s is %s in the anchor, but %s in the recursive part. CAST both to one type."
                .formatted(table.rowType().getFieldNames().get(i), name, types.get(i), type));
      }
    }
  }

  private static RelNode converted(RelNode plan, Recursion.Table table) {
    List<DataType> types = TSqlTypeFactory.columnTypes(table.rowType());
    return Plans.withRowType(
        plan,
        Streams.zip(
                Rex.columns(plan).stream(),
                types.stream(),
                (value, type) -> Conversions.implicit(value, type))
            .toList(),
        table.rowType());
  }

  /** SQL Server recurses on one row at a time, so a window sees only what came of that row. */
  private RelNode forEachRow(RelNode step, RelNode previous) {
    OuterRow row = environment.binding().newOuterRow();
    List<RexNode> values =
        previous.getRowType().getFieldList().stream()
            .map(field -> row.value(field.getIndex(), field.getType()))
            .toList();
    RelNode oneRow =
        Plans.withRowType(ValueRows.oneRow(step.getCluster()), values, previous.getRowType());
    RelNode inner = Plans.rewrite(step, node -> node.equals(previous) ? oneRow : node);
    RelNode pairs = new Apply(previous, inner, row, Rex.columns(previous), JoinRelType.INNER);
    return Plans.project(pairs, Util.skip(Rex.columns(pairs), values.size()));
  }

  /** The steps from the leaf up to the plan; none if the leaf lies in a subquery. */
  private static List<RelNode> path(RelNode plan, RelNode leaf) {
    List<RelNode> path = new ArrayList<>(List.of(leaf));
    for (RelNode node : Plans.nodes(plan)) {
      if (node.getInputs().contains(Util.last(path))) {
        path.add(node);
      }
    }
    return Util.last(path).equals(plan) ? path : List.of();
  }

  /** Whether the step gives the same rows for its input as a whole as for each row in turn. */
  private static boolean worksRowByRow(RelNode step, RelNode input) {
    if (step instanceof Join join) {
      return input.equals(join.getLeft())
          ? !join.getJoinType().generatesNullsOnLeft()
          : !join.getJoinType().generatesNullsOnRight();
    }
    return step instanceof Project
        || step instanceof Filter
        || (step instanceof Apply apply && input.equals(apply.getLeft()));
  }

  /** Whether a FROM clause anywhere in the node has the CTE's name. */
  private boolean isRecursive(@Nullable SqlNode node) {
    if (node instanceof SqlSelect select && isNamedIn(select.getFrom())) {
      return true;
    }
    List<? extends @Nullable SqlNode> children =
        node instanceof SqlCall call
            ? call.getOperandList()
            : node instanceof SqlNodeList list ? list : List.of();
    return children.stream().anyMatch(this::isRecursive);
  }

  private boolean isNamedIn(@Nullable SqlNode from) {
    if (from instanceof SqlJoin join) {
      return isNamedIn(join.getLeft()) || isNamedIn(join.getRight());
    }
    if (from instanceof SqlCall call && (call.getKind() == SqlKind.AS || Pivots.isClause(call))) {
      return isNamedIn(call.operand(0));
    }
    return from instanceof SqlIdentifier table
        && table.isSimple()
        && table.getSimple().equalsIgnoreCase(name);
  }

  private SluiceException invalid(SqlNode node, String problem) {
    return Nodes.error(node, ErrorCode.INVALID_QUERY, "The CTE %s %s.".formatted(name, problem));
  }
}
