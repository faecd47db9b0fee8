package dev.sluice.plan.pushdown;

import com.google.common.collect.Lists;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.remote.Unsendable;
import dev.sluice.sql.algebra.Barrier;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.Recursion;
import dev.sluice.sql.expr.Comparisons;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.OuterRow;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.Subquery;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Reads the small side of a join first, and asks a database for only the rows with its keys. The
 * rows that were read then stand in for that side, so it is evaluated once.
 *
 * <pre>
 * {@code Join(a = b, small, Remote(q))   =>   Join(a = b, Values(small), Remote(q WHERE b IN (keys)))}
 * </pre>
 */
final class JoinKeys {
  static final int MOST_ROWS = 2000;

  /** A smaller table is cheaper to read whole. */
  private static final double FEWEST_REMOTE_ROWS = 5000;

  /** A column, followed down to the step that it comes from, and a way to replace that step. */
  private record Trail(RelNode step, int column, UnaryOperator<RelNode> rebuild) {}

  private final RowEstimates estimates;
  private final @Nullable Evaluator evaluator;
  private final boolean forced;
  private final Set<RelNode> tooLarge = new HashSet<>();

  /** Without an evaluator, it only notes where keys would be tried. */
  JoinKeys(RowEstimates estimates, @Nullable Evaluator evaluator, boolean forced) {
    this.estimates = estimates;
    this.evaluator = evaluator;
    this.forced = forced;
  }

  RelNode apply(RelNode plan) {
    return Plans.rewrite(
        plan,
        node ->
            node instanceof Join join
                ? join(join)
                : node instanceof Filter filter ? inSubquery(filter) : node);
  }

  private RelNode join(Join original) {
    RelNode join = original;
    JoinRelType type = original.getJoinType();
    for (Equality link :
        Equality.in(
            RelOptUtil.conjunctions(original.getCondition()),
            original.getLeft().getRowType().getFieldCount())) {
      // A side whose unmatched rows are kept must be read whole.
      Optional<List<RelNode>> sides = Optional.empty();
      if (!type.generatesNullsOnLeft()) {
        sides = send(join.getInput(0), link.left(), join.getInput(1), link.right());
      }
      if (sides.isEmpty() && !type.generatesNullsOnRight()) {
        sides =
            send(join.getInput(1), link.right(), join.getInput(0), link.left()).map(Lists::reverse);
      }
      join = sides.isPresent() ? join.copy(join.getTraitSet(), sides.get()) : join;
    }
    return join;
  }

  /** {@code WHERE column IN (SELECT ...)} is a join too. */
  private RelNode inSubquery(Filter filter) {
    RelNode input = filter.getInput();
    List<RexNode> conditions = new ArrayList<>(RelOptUtil.conjunctions(filter.getCondition()));
    for (int i = 0; i < conditions.size(); i++) {
      if (conditions.get(i) instanceof RexCall call
          && call.getOperator() instanceof Subquery subquery
          && subquery.form() == Subquery.Form.ANY
          && subquery.comparison() == SqlKind.EQUALS
          && call.getOperands().size() == 1) {
        OptionalInt column = Conversions.underlyingColumn(call.getOperands().get(0));
        Optional<List<RelNode>> sides =
            column.isEmpty()
                ? Optional.empty()
                : send(subquery.query(), 0, input, column.getAsInt());
        if (sides.isPresent()) {
          conditions.set(
              i,
              Rex.BUILDER.makeCall(
                  call.getType(), subquery.withQuery(sides.get().get(0)), call.getOperands()));
          input = sides.get().get(1);
        }
      }
    }
    return input.equals(filter.getInput()) ? filter : Plans.filter(input, Rex.and(conditions));
  }

  /** The two sides anew, the small one first; empty if no keys are sent. */
  private Optional<List<RelNode>> send(
      RelNode smallSide, int smallColumn, RelNode largeSide, int largeColumn) {
    Trail large = follow(largeSide, largeColumn, true);
    if (!(large.step() instanceof RemoteQuery query)
        || (query.rows() < FEWEST_REMOTE_ROWS && !forced)
        || !takesKeys(query, large.column())) {
      return Optional.empty();
    }
    Trail small = follow(smallSide, smallColumn, false);
    if (!isWorthTrying(small.step(), query)) {
      return Optional.empty();
    }
    String name = query.getRowType().getFieldNames().get(large.column());
    if (evaluator == null) {
      String note =
          "Filtered on %s by the keys of the other side, if that has at most %s rows"
              .formatted(name, MOST_ROWS);
      return Optional.of(List.of(smallSide, large.rebuild().apply(query.withNotes(List.of(note)))));
    }
    Optional<KnownRows> rows = read(small.step(), evaluator);
    return rows.map(
        known ->
            List.of(
                small.rebuild().apply(known),
                large.rebuild().apply(withKeys(query, large.column(), known, small.column()))));
  }

  private Optional<KnownRows> read(RelNode step, Evaluator engine) {
    if (step instanceof KnownRows known) {
      return Optional.of(known);
    }
    RelNode limited = Plans.sort(step, List.of(), null, MOST_ROWS + 1L);
    List<List<@Nullable Object>> rows = engine.rows(SendLimit.apply((Sort) limited));
    if (rows.size() > MOST_ROWS) {
      tooLarge.add(step);
      return Optional.empty();
    }
    return Optional.of(new KnownRows(step, rows));
  }

  private static RemoteQuery withKeys(
      RemoteQuery query, int column, KnownRows small, int smallColumn) {
    DataType type = Rex.type(Rex.column(small, smallColumn));
    List<RexNode> keys;
    try {
      keys =
          small.rows().stream()
              .map(row -> row.get(smallColumn))
              .filter(Objects::nonNull)
              .distinct()
              .map(key -> key(key, type))
              .toList();
    } catch (SluiceException hasNoLiteral) {
      return query; // Such as NaN, or the year 10000, which a Parquet file can hold.
    }
    RexNode condition = condition(query, column, keys);
    try {
      return query.with(
          query.extensible().filter(condition),
          query.getRowType(),
          Math.min(query.rows(), small.rows().size()));
    } catch (Unsendable why) {
      return SendFilter.narrowed(query, condition);
    }
  }

  /** Both sides reach the join with their values unchanged, so the keys compare as they are. */
  private static RexNode key(Object value, DataType type) {
    return value instanceof String text ? Literals.of(text) : Literals.of(value, type);
  }

  private static RexNode condition(RemoteQuery query, int column, List<RexNode> keys) {
    List<RexNode> operands = new ArrayList<>(keys);
    operands.add(0, Rex.column(query, column));
    return keys.isEmpty() ? Literals.of(false) : Rex.call(Comparisons.IN, DataType.BIT, operands);
  }

  private static boolean takesKeys(RemoteQuery query, int column) {
    try {
      query.extensible().filter(Rex.isNotNull(Rex.column(query, column)));
      return true;
    } catch (Unsendable why) {
      return false;
    }
  }

  /**
   * Reading a scan stops at the limit, so little is lost if it is large. Other steps would run
   * twice.
   */
  private boolean isWorthTrying(RelNode small, RemoteQuery large) {
    if (tooLarge.contains(small)
        || Recursion.isInside(small)
        || Plans.hasCall(small, call -> call.getOperator() instanceof OuterRow.Value)) {
      return false;
    }
    double rows = estimates.of(small);
    List<RelNode> steps = Plans.nodes(small);
    boolean isFilteredScan =
        steps.stream().anyMatch(Filter.class::isInstance)
            && steps.stream()
                .allMatch(
                    step ->
                        step instanceof Filter
                            || step instanceof Project
                            || step instanceof TableScan);
    boolean isSmallerQuery =
        small instanceof RemoteQuery && rows < large.rows() && rows <= 100.0 * MOST_ROWS;
    return rows <= MOST_ROWS || isFilteredScan || isSmallerQuery;
  }

  /**
   * Follows a column down through joins and select lists. Leaving out rows of that step, or taking
   * keys from rows that a join above drops, loses no match.
   *
   * @param throughFilters false to stop at a filter on one table, which makes the side small
   */
  private static Trail follow(RelNode node, int column, boolean throughFilters) {
    int side = 0;
    OptionalInt below = OptionalInt.empty();
    boolean descends = throughFilters || hasJoin(node);
    if (node instanceof Project project && !project.containsOver() && descends) {
      below = Conversions.underlyingColumn(project.getProjects().get(column));
    } else if ((node instanceof Filter && descends)
        || (node instanceof Barrier && throughFilters)) {
      below = OptionalInt.of(column);
    } else if (node instanceof Join join) {
      int leftWidth = join.getLeft().getRowType().getFieldCount();
      side = column < leftWidth ? 0 : 1;
      // Fewer rows on an outer join's optional side would turn matches into NULL-extended rows.
      boolean optional =
          side == 0
              ? join.getJoinType().generatesNullsOnLeft()
              : join.getJoinType().generatesNullsOnRight();
      below =
          optional && throughFilters
              ? OptionalInt.empty()
              : OptionalInt.of(column - side * leftWidth);
    }
    if (below.isEmpty()) {
      return new Trail(node, column, UnaryOperator.identity());
    }
    int input = side;
    Trail trail = follow(node.getInput(input), below.getAsInt(), throughFilters);
    return new Trail(
        trail.step(),
        trail.column(),
        replacement -> {
          List<RelNode> inputs = new ArrayList<>(node.getInputs());
          inputs.set(input, trail.rebuild().apply(replacement));
          return node.copy(node.getTraitSet(), inputs);
        });
  }

  private static boolean hasJoin(RelNode node) {
    return node instanceof Join
        || ((node instanceof Project || node instanceof Filter) && hasJoin(node.getInput(0)));
  }
}
