package dev.sluice.engine;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.sluice.plan.Read;
import dev.sluice.scan.Scan;
import dev.sluice.sql.algebra.Apply;
import dev.sluice.sql.algebra.Barrier;
import dev.sluice.sql.algebra.FunctionRows;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.Recursion;
import dev.sluice.sql.algebra.ValueRows;
import dev.sluice.sql.expr.EngineSql;
import dev.sluice.sql.expr.OuterRow;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.sql.expr.Subquery;
import dev.sluice.sql.function.AggregateOperator;
import dev.sluice.sql.type.TSqlTypeFactory;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;

/**
 * Prints a placed plan as engine SQL. Each step that computes is a sub-select whose columns get
 * names that are unique in the statement, so no name can be captured, hidden or read as an ordinal.
 * Joins stay side by side in one FROM, where the engine can reorder them.
 */
final class PlanPrinter {
  /**
   * A step as a FROM clause.
   *
   * @param columns names, or casts of names, which are written only where they are used
   * @param where a condition still to apply, or empty
   * @param order an ORDER BY clause over the columns that is still to apply, or empty
   */
  private record Block(
      String from, List<String> columns, String where, String order, boolean isJoin) {
    Block(String from, List<String> columns) {
      this(from, columns, "", "", false);
    }

    Block withColumns(List<String> values) {
      return new Block(from, values, where, "", isJoin);
    }

    String query() {
      return "(SELECT " + String.join(", ", columns) + body() + ")";
    }

    String body() {
      return " FROM " + from + (where.isEmpty() ? "" : " WHERE " + where);
    }
  }

  private final ToLongFunction<Scan> scans;
  private final boolean defersPlanning;
  private final Map<OuterRow, List<String>> outerRows = new HashMap<>();
  private final Map<RelNode, String> sharedNames = new HashMap<>();
  private int names;

  /**
   * Makes a printer for one statement.
   *
   * @param scans gives the number under which the engine will find a scan
   * @param defersPlanning see {@link ParquetSql#files}
   */
  PlanPrinter(ToLongFunction<Scan> scans, boolean defersPlanning) {
    this.scans = scans;
    this.defersPlanning = defersPlanning;
  }

  /** The whole statement. The function is applied to each result column. */
  String select(RelNode placed, BiFunction<String, DataType, String> output) {
    RelNode plan = InlinedSizes.bound(DeepExpressions.flatten(placed));
    List<String> common = new ArrayList<>();
    for (RelNode node : SharedSteps.in(plan)) {
      Block step = print(node);
      String name = newName("w");
      String keyword = node instanceof Read ? " AS MATERIALIZED" : " AS";
      common.add(name + keyword + " " + step.query());
      sharedNames.put(node, name);
    }
    // Columns that only ORDER BY needs are dropped in the same SELECT that sorts.
    boolean trims = plan instanceof Project project && project.getInput() instanceof Sort;
    Block block = print(trims ? plan.getInput(0) : plan);
    List<String> values =
        trims ? expressions(block).all(((Project) plan).getProjects()) : block.columns();
    String list =
        Streams.zip(
                values.stream(), TSqlTypeFactory.columnTypes(plan.getRowType()).stream(), output)
            .collect(joining(", "));
    String with = common.isEmpty() ? "" : "WITH " + String.join(", ", common) + " ";
    return with + "SELECT " + list + block.body() + block.order();
  }

  /** A subquery, in which the outer row's values are these expressions. */
  String subquery(Subquery subquery, List<String> captured) {
    outerRows.put(subquery.outerRow(), captured);
    return print(subquery.query()).query();
  }

  String outerValue(OuterRow.Value value) {
    // Only a digest is taken of a part of a subquery alone.
    List<String> captured = outerRows.get(value.row());
    return captured == null ? value.getName() : captured.get(value.index());
  }

  /** How many of the subqueries printed so far read an outer row. */
  long correlations() {
    return outerRows.values().stream().filter(values -> !values.isEmpty()).count();
  }

  String newName(String prefix) {
    return prefix + ++names;
  }

  private Block print(RelNode node) {
    String shared = sharedNames.get(node);
    if (shared != null) {
      return named(shared, node.getRowType().getFieldCount());
    }
    if (node instanceof Read read) {
      return read(read);
    }
    if (node instanceof TableScan scan) {
      // Only a digest is taken of a plan that is not placed.
      return named(EngineSql.string(NamedTable.keyOf(scan)), node.getRowType().getFieldCount());
    }
    if (node instanceof Filter filter) {
      Block input = filtered(print(filter.getInput()));
      return new Block(
          input.from(), input.columns(), expressions(input).of(filter.getCondition()), "", false);
    }
    if (node instanceof Project project) {
      Block input = print(project.getInput());
      List<String> values = expressions(input).all(project.getProjects());
      return project.getProjects().stream().allMatch(ExpressionPrinter::isColumn)
          ? input.withColumns(values)
          : derived(values, input.body());
    }
    if (node instanceof Barrier barrier) {
      // The engine moves no filter below an OFFSET.
      Block input = print(barrier.getInput());
      Block rows = derived(input.columns(), input.body() + " OFFSET 0");
      // It keeps no statistics for try(), and so cannot skip a step for what hidden rows hold.
      return barrier.policy() == null
          ? rows
          : derived(
              rows.columns().stream().map(column -> "try(" + column + ")").toList(), rows.body());
    }
    if (node instanceof Join || node instanceof Apply) {
      return join(node);
    }
    if (node instanceof Aggregate aggregate) {
      return aggregate(aggregate);
    }
    if (node instanceof Sort sort) {
      return sort(sort);
    }
    if (node instanceof Recursion recursion) {
      return recursion(recursion);
    }
    if (node instanceof Recursion.PreviousRows previous) {
      return named(RecursionSql.name(previous.table()), node.getRowType().getFieldCount());
    }
    if (node instanceof SetOp operation) {
      String keyword = " " + operation.kind.name() + (operation.all ? " ALL " : " ");
      return named(
          operation.getInputs().stream()
              .map(this::print)
              .map(Block::query)
              .collect(joining(keyword, "(", ")")),
          node.getRowType().getFieldCount());
    }
    ExpressionPrinter constants = new ExpressionPrinter(this, List.of());
    if (node instanceof FunctionRows function) {
      return named(
          ScalarOperator.substitute(
              function.definition().template(), constants.all(function.operands())),
          node.getRowType().getFieldCount());
    }
    return named(
        ((ValueRows) node)
            .rows().stream()
                .map(row -> "(" + String.join(", ", constants.all(row)) + ")")
                .collect(joining(", ", "(VALUES ", ")")),
        node.getRowType().getFieldCount());
  }

  private Block recursion(Recursion recursion) {
    Block anchor = print(recursion.getLeft());
    Block step = print(recursion.getRight());
    return named(
        RecursionSql.of(recursion, anchor.query(), step.query()),
        recursion.getRowType().getFieldCount());
  }

  private Block read(Read read) {
    List<DataType> types = TSqlTypeFactory.columnTypes(read.getRowType());
    if (read.source() instanceof Read.Local local) {
      return named(StoredTables.source(local.table(), types.size()), types.size());
    }
    if (read.source() instanceof Read.ViewPart part) {
      return named(ViewTables.name(part.id()), types.size());
    }
    if (read.source() instanceof Read.Temporary table) {
      return named(table.name(), types.size());
    }
    if (read.source() instanceof Read.Streamed streamed) {
      Block raw =
          named(ScanFunction.NAME + "(" + scans.applyAsLong(streamed.scan()) + ")", types.size());
      return raw.withColumns(
          Streams.zip(raw.columns().stream(), types.stream(), Transport::inbound).toList());
    }
    if (read.source() instanceof Read.Copies copies) {
      Block raw = named(ParquetSql.files(copies.files(), defersPlanning), types.size());
      return raw.withColumns(
          Streams.zip(raw.columns().stream(), types.stream(), EngineSql::cast).toList());
    }
    Read.Parquet parquet = (Read.Parquet) read.source();
    String alias = newName("r");
    List<String> columns = Stream.generate(() -> newName("c")).limit(parquet.width()).toList();
    return new Block(
        ParquetSql.files(parquet.files(), defersPlanning)
            + " AS "
            + alias
            + "("
            + String.join(", ", columns)
            + ")",
        ParquetSql.values(alias, columns, parquet.columns()));
  }

  private Block join(RelNode node) {
    Block left = filtered(print(node.getInput(0)));
    if (node instanceof Apply apply) {
      outerRows.put(apply.outerRow(), expressions(left).all(apply.captured()));
      Block inner = print(apply.getRight());
      Block right = derived(inner.columns(), inner.body());
      return joined(
          left, " " + apply.joinType() + " JOIN LATERAL " + right.from() + " ON TRUE", right);
    }
    Join join = (Join) node;
    Block right = filtered(print(join.getRight()));
    String side = right.isJoin() ? "(" + right.from() + ")" : right.from();
    if (join.getJoinType() == JoinRelType.INNER && join.getCondition().isAlwaysTrue()) {
      return joined(left, " CROSS JOIN " + side, right);
    }
    String condition = expressions(joined(left, "", right)).of(join.getCondition());
    return joined(left, " " + join.getJoinType() + " JOIN " + side + " ON " + condition, right);
  }

  private static Block joined(Block left, String clause, Block right) {
    return new Block(
        left.from() + clause,
        Stream.concat(left.columns().stream(), right.columns().stream()).toList(),
        "",
        "",
        true);
  }

  private Block aggregate(Aggregate aggregate) {
    Block input = print(aggregate.getInput());
    Function<Iterable<Integer>, String> list =
        indexes -> Streams.stream(indexes).map(input.columns()::get).collect(joining(", "));
    List<String> values =
        new ArrayList<>(
            aggregate.getGroupSet().asList().stream().map(input.columns()::get).toList());
    for (AggregateCall call : aggregate.getAggCallList()) {
      String sql =
          AggregateOperator.engineSql(
              call.getAggregation(),
              call.isDistinct(),
              call.getArgList().stream().map(input.columns()::get).toList());
      values.add(EngineSql.cast(sql, TSqlTypeFactory.dataType(call.getType())));
    }
    String sets =
        aggregate.getGroupSets().stream()
            .map(set -> "(" + list.apply(set) + ")")
            .collect(joining(", "));
    return derived(
        values.isEmpty() ? List.of("count()") : values,
        input.body()
            + (aggregate.getGroupCount() == 0 ? "" : " GROUP BY GROUPING SETS (" + sets + ")"));
  }

  /** A sort without a limit matters only at the top, so it is left for {@link #select}. */
  private Block sort(Sort sort) {
    Block block = print(sort.getInput());
    if (sort.fetch != null || sort.offset != null) {
      String limit =
          (sort.fetch == null ? "" : " LIMIT " + Plans.count(sort.fetch))
              + (sort.offset == null ? "" : " OFFSET " + Plans.count(sort.offset));
      block = derived(block.columns(), block.body() + orderBy(sort, block) + limit);
    }
    return new Block(
        block.from(), block.columns(), block.where(), orderBy(sort, block), block.isJoin());
  }

  private static String orderBy(Sort sort, Block block) {
    List<RelFieldCollation> keys = sort.getCollation().getFieldCollations();
    return keys.isEmpty()
        ? ""
        : keys.stream()
            .map(
                key ->
                    ExpressionPrinter.sortKey(
                        block.columns().get(key.getFieldIndex()), key.direction, key.nullDirection))
            .collect(joining(", ", " ORDER BY ", ""));
  }

  /** The block with its condition applied. */
  private Block filtered(Block block) {
    return block.where().isEmpty() ? block : derived(block.columns(), block.body());
  }

  private Block derived(List<String> values, String body) {
    // SQL has no relation without columns.
    Block block =
        named(
            "(SELECT " + (values.isEmpty() ? "0" : String.join(", ", values)) + body + ")",
            Math.max(values.size(), 1));
    return new Block(block.from(), block.columns().subList(0, values.size()));
  }

  private Block named(String source, int width) {
    List<String> columns = Stream.generate(() -> newName("c")).limit(width).toList();
    return new Block(
        source + " AS " + newName("r") + "(" + String.join(", ", columns) + ")", columns);
  }

  private ExpressionPrinter expressions(Block input) {
    return new ExpressionPrinter(this, input.columns());
  }
}
