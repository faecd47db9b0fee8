package dev.sluice.sql.algebra;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import com.google.common.math.LongMath;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.Subquery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.jspecify.annotations.Nullable;

/** Builds plan nodes as given. Calcite's RelBuilder would simplify them by its own semantics. */
public final class Plans {
  private Plans() {}

  public static RelOptCluster newCluster() {
    return RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), Rex.BUILDER);
  }

  public static RelNode filter(RelNode input, RexNode condition) {
    return condition.isAlwaysTrue() ? input : LogicalFilter.create(input, condition);
  }

  public static RelNode project(RelNode input, List<RexNode> values) {
    return project(input, values, List.of());
  }

  /** Names are for EXPLAIN. Values beyond them keep the input column's, or get a made-up one. */
  public static RelNode project(RelNode input, List<RexNode> values, List<String> names) {
    if (RexUtil.isIdentity(values, input.getRowType()) && names.isEmpty()) {
      return input;
    }
    RelDataTypeFactory.Builder row = Rex.TYPES.builder();
    for (int i = 0; i < values.size(); i++) {
      String fallback =
          values.get(i) instanceof RexInputRef column
              ? input.getRowType().getFieldList().get(column.getIndex()).getName()
              : "expr" + (i + 1);
      row.add(
          i < names.size() && !names.get(i).isEmpty() ? names.get(i) : fallback,
          values.get(i).getType());
    }
    return new LogicalProject(
        input.getCluster(),
        input.getTraitSet(),
        List.of(),
        input,
        values,
        row.uniquify().build(),
        Set.of());
  }

  /** Stands in for a node, so that what refers to that node's columns stays valid. */
  public static RelNode withRowType(RelNode input, List<RexNode> values, RelDataType rowType) {
    List<RexNode> typed =
        Streams.zip(
                values.stream(),
                rowType.getFieldList().stream(),
                (value, field) -> Conversions.retype(value, field.getType()))
            .toList();
    return new LogicalProject(
        input.getCluster(), input.getTraitSet(), List.of(), input, typed, rowType, Set.of());
  }

  /** The first columns only. */
  public static RelNode keep(RelNode input, int count) {
    return project(input, Rex.columns(input).subList(0, count));
  }

  public static RelNode join(RelNode left, RelNode right, RexNode condition, JoinRelType type) {
    return LogicalJoin.create(left, right, List.of(), condition, Set.of(), type);
  }

  public static RelNode unionAll(List<RelNode> inputs) {
    return inputs.size() == 1 ? inputs.get(0) : LogicalUnion.create(inputs, true);
  }

  public static RelNode sort(
      RelNode input, List<RelFieldCollation> order, @Nullable Long offset, @Nullable Long fetch) {
    if (order.isEmpty() && offset == null && fetch == null) {
      return input;
    }
    return LogicalSort.create(
        input,
        RelCollations.of(order),
        offset == null ? null : Literals.of(offset),
        fetch == null ? null : Literals.of(fetch));
  }

  /** At most so many rows, joined to a final sort so that the engine keeps only the top. */
  public static RelNode limit(RelNode plan, long rows) {
    if (plan instanceof Project project
        && project.getInput() instanceof Sort
        && !project.containsOver()) {
      return project.copy(project.getTraitSet(), List.of(limit(project.getInput(), rows)));
    }
    if (plan instanceof Sort sort) {
      long fetch = sort.fetch == null ? rows : Math.min(rows, count(sort.fetch));
      return sort.copy(
          sort.getTraitSet(),
          sort.getInput(),
          sort.getCollation(),
          sort.offset,
          Literals.of(fetch));
    }
    return sort(plan, List.of(), null, rows);
  }

  /** The value of a sort's offset or fetch. */
  public static long count(RexNode literal) {
    return Literals.exactNumber(literal).orElseThrow().longValueExact();
  }

  public static AggregateCall aggregateCall(
      SqlAggFunction operator,
      boolean distinct,
      List<Integer> columns,
      boolean mayBeEmpty,
      RelNode input) {
    String operands =
        columns.stream().map(input.getRowType().getFieldNames()::get).collect(joining(", "));
    String name = operator.getName() + (distinct ? "(DISTINCT " : "(") + operands + ")";
    return AggregateCall.create(
        operator,
        distinct,
        false,
        false,
        List.of(),
        columns,
        -1,
        null,
        RelCollations.EMPTY,
        mayBeEmpty,
        input,
        null,
        name);
  }

  /** Rewrites a plan from its leaves up, subqueries included. A shared node stays shared. */
  public static RelNode rewrite(RelNode plan, UnaryOperator<RelNode> step) {
    return rewrite(plan, step, new HashMap<>());
  }

  private static RelNode rewrite(
      RelNode plan, UnaryOperator<RelNode> step, Map<RelNode, RelNode> done) {
    RelNode result = done.get(plan);
    if (result == null) {
      List<RelNode> inputs =
          plan.getInputs().stream().map(input -> rewrite(input, step, done)).toList();
      RelNode copy = inputs.equals(plan.getInputs()) ? plan : plan.copy(plan.getTraitSet(), inputs);
      result = step.apply(rewriteSubqueries(copy, query -> rewrite(query, step, done)));
      done.put(plan, result);
    }
    return result;
  }

  /** Every node once, from the leaves up, subqueries included. */
  public static List<RelNode> nodes(RelNode plan) {
    List<RelNode> nodes = new ArrayList<>();
    rewrite(
        plan,
        node -> {
          nodes.add(node);
          return node;
        });
    return nodes;
  }

  /** Whether any expression in the plan, subqueries included, has a call that passes the test. */
  public static boolean hasCall(RelNode plan, Predicate<RexCall> test) {
    return nodes(plan).stream().flatMap(node -> calls(node).stream()).anyMatch(test);
  }

  public static boolean isDeterministic(RelNode plan) {
    return !hasCall(plan, call -> !call.getOperator().isDeterministic());
  }

  /** How many nodes pass the test, counting a shared one at each use. */
  public static long mentions(RelNode plan, Predicate<RelNode> test) {
    Map<RelNode, Long> counts = new HashMap<>();
    for (RelNode node : nodes(plan)) {
      List<RelNode> below = new ArrayList<>(node.getInputs());
      for (RexCall call : calls(node)) {
        if (call.getOperator() instanceof Subquery subquery) {
          below.add(subquery.query());
        }
      }
      counts.put(
          node,
          below.stream()
              .map(counts::get)
              .reduce(test.test(node) ? 1L : 0L, LongMath::saturatedAdd));
    }
    return counts.getOrDefault(plan, 0L);
  }

  /** The calls in this one node's expressions, however deep. */
  public static List<RexCall> calls(RelNode node) {
    List<RexCall> calls = new ArrayList<>();
    node.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            calls.add(call);
            return super.visitCall(call);
          }
        });
    return calls;
  }

  /** Replaces the queries inside this one node's expressions. */
  public static RelNode rewriteSubqueries(RelNode node, UnaryOperator<RelNode> step) {
    return node.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            RexCall visited = (RexCall) super.visitCall(call);
            if (!(call.getOperator() instanceof Subquery subquery)) {
              return visited;
            }
            RelNode query = step.apply(subquery.query());
            return query.equals(subquery.query())
                ? visited
                : Rex.BUILDER.makeCall(
                    call.getType(), subquery.withQuery(query), visited.getOperands());
          }
        });
  }
}
