package dev.sluice.plan.files;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import dev.sluice.need.Condition;
import dev.sluice.need.Facts;
import dev.sluice.need.Need;
import dev.sluice.plan.pushdown.ConstantFolding;
import dev.sluice.plan.pushdown.Evaluator;
import dev.sluice.sql.algebra.Apply;
import dev.sluice.sql.algebra.Barrier;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.Subquery;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Hands a {@link Need} from the top of a plan down to its tables, and changes nothing.
 *
 * <p>A step must give every row that meets its need's condition, and no other that does. Rows that
 * fail it may come and go, since a filter above removes them. A step with several readers gets the
 * union of their needs, and the inputs of a step that is not known here must give everything.
 */
public final class FileNeeds {
  private static final int MOST_PARTS = 10_000;

  private final Evaluator evaluator;
  private final Atoms atoms;
  private final Map<RelNode, Need> needs = new HashMap<>();

  private FileNeeds(Evaluator evaluator) {
    this.evaluator = evaluator;
    this.atoms = new Atoms(evaluator);
  }

  /** For each scan of files in the plan, subqueries included. */
  public static Map<TableScan, Need> of(RelNode plan, Evaluator evaluator) {
    List<RelNode> steps = Plans.nodes(plan);
    return steps.stream().anyMatch(NamedTable::readsFiles)
        ? new FileNeeds(evaluator).handDown(plan, Lists.reverse(steps))
        : Map.of();
  }

  private Map<TableScan, Need> handDown(RelNode plan, List<RelNode> readersFirst) {
    Map<TableScan, Need> ofFiles = new LinkedHashMap<>();
    askAll(plan);
    for (RelNode step : readersFirst) {
      Need need = requireNonNull(needs.get(step));
      if (NamedTable.readsFiles(step)) {
        ofFiles.put(
            (TableScan) step,
            new Need(need.columns(), inRanges(need.condition(), step), need.rows()));
      }
      askInputs(step, need, ImmutableBitSet.of(need.columns()));
      for (RexCall call : Plans.calls(step)) {
        if (call.getOperator() instanceof Subquery subquery) {
          ImmutableBitSet columns =
              subquery.form() == Subquery.Form.EXISTS
                  ? ImmutableBitSet.of()
                  : all(subquery.query());
          ask(subquery.query(), columns, Condition.always(), Need.ALL_ROWS);
        }
      }
    }
    return ofFiles;
  }

  private void askInputs(RelNode step, Need need, ImmutableBitSet columns) {
    if (step instanceof Filter filter) {
      ask(
          filter.getInput(),
          columns.union(RelOptUtil.InputFinder.bits(filter.getCondition())),
          Condition.all(
              List.of(need.condition(), atoms.of(filter.getCondition(), filter.getInput()))),
          need.rows());
    } else if (step instanceof Project project) {
      project(project, need);
    } else if (step instanceof Join join) {
      join(join, need, columns.union(RelOptUtil.InputFinder.bits(join.getCondition())));
    } else if (step instanceof Apply apply) {
      ask(
          apply.getLeft(),
          ofSide(columns, apply, 0).union(RelOptUtil.InputFinder.bits(apply.captured(), null)),
          ofSide(need.condition(), apply, 0),
          Need.ALL_ROWS);
      ask(apply.getRight(), ofSide(columns, apply, 1), Condition.always(), Need.ALL_ROWS);
    } else if (step instanceof Aggregate aggregate) {
      aggregate(aggregate, need);
    } else if (step instanceof Sort sort) {
      sort(sort, need, columns.union(ImmutableBitSet.of(sort.getCollation().getKeys())));
    } else if (step instanceof Barrier barrier) {
      // Were files chosen by a condition above, that choice could show what hidden rows hold.
      boolean unfiltered = need.condition().equals(Condition.always());
      ask(
          barrier.getInput(),
          columns,
          Condition.always(),
          unfiltered ? need.rows() : Need.ALL_ROWS);
    } else if (step instanceof Union union && union.all) {
      step.getInputs().forEach(input -> ask(input, columns, need.condition(), need.rows()));
    } else if (step instanceof SetOp) {
      step.getInputs().forEach(input -> ask(input, all(input), need.condition(), Need.ALL_ROWS));
    } else {
      step.getInputs().forEach(this::askAll);
    }
  }

  private void project(Project project, Need need) {
    List<RexNode> values = project.getProjects();
    RelNode input = project.getInput();
    ImmutableBitSet columns =
        RelOptUtil.InputFinder.bits(need.columns().stream().map(values::get).toList(), null);
    if (project.containsOver()) {
      ask(input, columns, Condition.always(), Need.ALL_ROWS);
    } else {
      ask(
          input,
          columns,
          atoms.moved(need.condition(), input, i -> Optional.of(values.get(i))),
          need.rows());
    }
  }

  private void join(Join join, Need need, ImmutableBitSet columns) {
    JoinRelType type = join.getJoinType();
    Condition on = atoms.of(join.getCondition(), join);
    Condition both = Condition.all(List.of(need.condition(), on));
    Condition implied = atoms.implied(type == JoinRelType.INNER ? both : on, both, join);
    for (int side = 0; side < 2; side++) {
      RelNode input = join.getInput(side);
      boolean padded = side == 0 ? type.generatesNullsOnLeft() : type.generatesNullsOnRight();
      boolean kept = side == 0 ? type.generatesNullsOnRight() : type.generatesNullsOnLeft();
      Condition above = ofSide(need.condition(), join, side);
      // Without one of its rows, this side may be filled with NULLs, which must fail too.
      if (padded && mayHoldForNulls(above, input)) {
        above = Condition.always();
      }
      Condition matching =
          kept ? Condition.always() : ofSide(Condition.all(List.of(on, implied)), join, side);
      ask(
          input,
          ofSide(columns, join, side),
          Condition.all(List.of(above, matching)),
          kept && !padded ? need.rows() : Need.ALL_ROWS);
    }
  }

  private static boolean mayHoldForNulls(Condition condition, RelNode step) {
    Map<Integer, Optional<Object>> nulls =
        all(step).asList().stream().collect(Collectors.toMap(i -> i, i -> Optional.empty()));
    return condition
        .map(leaf -> Atoms.predicateOf(leaf).map(test -> Ranges.of(test, leaf)).orElse(leaf))
        .mayHold(Facts.of(nulls));
  }

  private Condition ofSide(Condition condition, RelNode pair, int side) {
    RelNode input = pair.getInput(side);
    int first = side * width(pair.getInput(0));
    return atoms.moved(
        condition,
        input,
        i ->
            i >= first && i < first + width(input)
                ? Optional.of(Rex.column(input, i - first))
                : Optional.empty());
  }

  private static ImmutableBitSet ofSide(ImmutableBitSet columns, RelNode pair, int side) {
    int first = side * width(pair.getInput(0));
    return columns.get(first, first + width(pair.getInput(side))).shift(-first);
  }

  private void aggregate(Aggregate aggregate, Need need) {
    RelNode input = aggregate.getInput();
    List<Integer> keys = aggregate.getGroupSet().asList();
    Condition onKeys =
        Aggregate.isSimple(aggregate)
            ? atoms.moved(
                need.condition(),
                input,
                i ->
                    i < keys.size()
                        ? Optional.of(Rex.column(input, keys.get(i)))
                        : Optional.empty())
            : Condition.always();
    ask(input, ImmutableBitSet.of(RelOptUtil.getAllFields(aggregate)), onKeys, Need.ALL_ROWS);
  }

  private void sort(Sort sort, Need need, ImmutableBitSet columns) {
    boolean cuts = sort.fetch != null || sort.offset != null;
    long rows =
        sort.fetch == null || !sort.getCollation().getKeys().isEmpty()
            ? Need.ALL_ROWS
            : LongMath.saturatedAdd(
                Plans.count(sort.fetch), sort.offset == null ? 0 : Plans.count(sort.offset));
    ask(sort.getInput(), columns, cuts ? Condition.always() : need.condition(), rows);
  }

  /** The condition in a table's own terms, with its constants worked out. */
  private Condition inRanges(Condition condition, RelNode scan) {
    List<RexNode> tests =
        condition.leaves().flatMap(leaf -> Atoms.predicateOf(leaf).stream()).toList();
    List<RexNode> folded = ConstantFolding.apply(tests, scan, evaluator);
    Map<RexNode, Condition> ranges = new HashMap<>();
    for (int i = 0; i < tests.size(); i++) {
      RexNode test = folded.get(i);
      ranges.put(tests.get(i), Ranges.of(test, new Atom(test, scan, evaluator).asCondition()));
    }
    return condition.map(leaf -> Atoms.predicateOf(leaf).map(ranges::get).orElse(leaf));
  }

  private void askAll(RelNode step) {
    ask(step, all(step), Condition.always(), Need.ALL_ROWS);
  }

  private void ask(RelNode step, ImmutableBitSet columns, Condition condition, long rows) {
    Need need = needs.merge(step, new Need(columns.asSet(), condition, rows), Need::union);
    // Each step with two readers may double the condition.
    if (need.condition().leaves().skip(MOST_PARTS).findAny().isPresent()) {
      needs.put(step, new Need(need.columns(), Condition.always(), Need.ALL_ROWS));
    }
  }

  private static ImmutableBitSet all(RelNode step) {
    return ImmutableBitSet.range(width(step));
  }

  private static int width(RelNode step) {
    return step.getRowType().getFieldCount();
  }
}
