package dev.sluice.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Cuts expressions over one input into shallow parts, each a column of a step that reads the steps
 * before it. A part that CASE, COALESCE, AND or OR would skip for a row is not computed for it.
 */
final class ExpressionStages {
  private static final int PART_DEPTH = 12;
  private static final int PART_SIZE = 100;

  /**
   * The rows on which an operand is evaluated: some of those of the outer one, or else all.
   *
   * @param guard true for those rows, and made only if a part needs it
   */
  private record Rows(@Nullable Rows outer, Supplier<RexNode> guard) {
    static final Rows ALL = new Rows(null, () -> Literals.of(true));

    boolean isWithin(Rows others) {
      return guard.equals(others.guard) || (outer != null && outer.isWithin(others));
    }
  }

  private record Part(RexNode value, Rows rows) {}

  /** An input column or a part. Expressions refer to these by their place in {@link #columns}. */
  private static final class Column {
    final RexNode value;
    final int stage;
    int lastReadIn;

    Column(RexNode value, int stage) {
      this.value = value;
      this.stage = stage;
    }
  }

  /** The steps, which keep the input's columns in their places, and expressions over the last. */
  record Staged(RelNode input, List<RexNode> values) {}

  private final List<Column> columns = new ArrayList<>();
  private final Map<RexNode, Part> parts = new HashMap<>();

  private ExpressionStages(RelNode input) {
    Rex.columns(input).forEach(column -> columns.add(new Column(column, 0)));
  }

  static Staged of(RelNode input, List<RexNode> values) {
    ExpressionStages stages = new ExpressionStages(input);
    return stages.build(input, values.stream().map(value -> stages.cut(value, Rows.ALL)).toList());
  }

  static boolean isDeeperThan(RexNode node, int depth) {
    return node instanceof RexCall call
        && call.nodeCount() > depth
        && (depth == 0
            || call.getOperands().stream().anyMatch(operand -> isDeeperThan(operand, depth - 1)));
  }

  /** Forms such as BETWEEN hold an operand twice, which is then cut once. */
  private RexNode cut(RexNode node, Rows reached) {
    if (!(node instanceof RexCall call) || !isDeeperThan(call, PART_DEPTH)) {
      return node;
    }
    Part known = parts.get(call);
    if (known != null && reached.isWithin(known.rows())) {
      return known.value();
    }
    RexNode value = cutOperands(call, reached);
    if (isDeeperThan(value, PART_DEPTH - 1) || value.nodeCount() > PART_SIZE) {
      value = column(value, reached);
    }
    if (RexUtil.isDeterministic(call)) {
      parts.put(call, new Part(value, reached));
    }
    return value;
  }

  private RexNode cutOperands(RexCall call, Rows reached) {
    if (call instanceof RexOver over) {
      // A window function reads its operands on every row, wherever it stands.
      return over.accept(
          new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall operand) {
              return column(cut(operand, Rows.ALL), Rows.ALL);
            }
          });
    }
    List<RexNode> operands = new ArrayList<>();
    List<RexNode> exits = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      boolean isThen = call.isA(SqlKind.CASE) && operands.size() % 2 == 1;
      Rows here = reaching(reached, exits, isThen);
      RexNode part = cut(operand, here);
      // An operand that decides is evaluated again in the guards of those after it.
      boolean decides = !isThen && skipsOperands(call);
      if (decides && !RexUtil.isDeterministic(part)) {
        part = column(part, here);
      }
      operands.add(part);
      if (decides) {
        exits.add(exit(call.getKind(), part));
      }
    }
    return call.clone(call.getType(), operands);
  }

  private static boolean skipsOperands(RexCall call) {
    return switch (call.getKind()) {
      case CASE, COALESCE, AND, OR -> true;
      default -> false;
    };
  }

  /** True where this operand makes the later ones needless. Unused for a CASE's ELSE. */
  private static RexNode exit(SqlKind kind, RexNode operand) {
    return switch (kind) {
      case COALESCE -> Rex.isNotNull(operand);
      case AND -> Rex.not(operand);
      default -> operand;
    };
  }

  /** The rows of an operand that follows these exits. A THEN is reached by taking the last. */
  private Rows reaching(Rows outer, List<RexNode> exits, boolean isThen) {
    int count = exits.size();
    if (count == 0) {
      return outer;
    }
    return new Rows(
        outer,
        Suppliers.memoize(
            () -> {
              List<RexNode> answers =
                  new ArrayList<>(Collections.nCopies(count - 1, Literals.of(false)));
              answers.add(Literals.of(isThen));
              answers.add(Literals.of(!isThen));
              return column(Rex.caseOf(exits.subList(0, count), answers), outer);
            }));
  }

  private RexNode column(RexNode part, Rows rows) {
    RexNode guard = rows.guard().get();
    RexNode value =
        guard.isAlwaysTrue()
            ? part
            : Rex.caseOf(List.of(guard), List.of(part, Literals.nullOf(Rex.type(part))));
    int stage = 1 + read(value).stream().mapToInt(column -> column.stage).max().orElse(0);
    noteReads(value, stage);
    columns.add(new Column(value, stage));
    return new RexInputRef(columns.size() - 1, value.getType());
  }

  private void noteReads(RexNode value, int stage) {
    read(value).forEach(column -> column.lastReadIn = Math.max(column.lastReadIn, stage));
  }

  private List<Column> read(RexNode value) {
    return RelOptUtil.InputFinder.bits(value).asList().stream().map(columns::get).toList();
  }

  private Staged build(RelNode input, List<RexNode> values) {
    int stages = columns.stream().mapToInt(column -> column.stage).max().orElse(0);
    values.forEach(value -> noteReads(value, stages + 1));
    RelNode step = input;
    Map<Integer, Integer> places = new HashMap<>();
    IntStream.range(0, input.getRowType().getFieldCount()).forEach(i -> places.put(i, i));
    for (int stage = 1; stage <= stages; stage++) {
      List<RexNode> list = new ArrayList<>();
      Map<Integer, Integer> moved = new HashMap<>();
      for (int i = 0; i < columns.size(); i++) {
        Column column = columns.get(i);
        if (column.stage == 0 || (column.stage <= stage && stage < column.lastReadIn)) {
          moved.put(i, list.size());
          list.add(
              placed(
                  column.stage == stage ? column.value : new RexInputRef(i, column.value.getType()),
                  places));
        }
      }
      step = Plans.project(step, list);
      places.putAll(moved);
    }
    return new Staged(step, values.stream().map(value -> placed(value, places)).toList());
  }

  private static RexNode placed(RexNode value, Map<Integer, Integer> places) {
    return Rex.renumber(value, index -> requireNonNull(places.get(index)));
  }
}
