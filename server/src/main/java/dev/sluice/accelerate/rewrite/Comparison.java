package dev.sluice.accelerate.rewrite;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.sluice.accelerate.rewrite.Mismatch.Stage;
import dev.sluice.sql.algebra.Barrier;
import dev.sluice.sql.algebra.ExpressionText;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.function.AggregateOperator;
import dev.sluice.sql.function.TimeGrain;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Compares a query's block, whose first leaves are a view's, with that view. It writes the block's
 * expressions over the stored columns, followed by the columns of the block's other leaves.
 */
final class Comparison {
  /** A block arranged for a view. Views over the same join share one. */
  record Aligned(Block block, Terms terms, EqualColumns equal, Set<String> conditionTerms) {
    static Aligned of(Block block, EqualColumns equalInView) {
      Terms terms = new Terms(equalInView);
      return new Aligned(
          block,
          terms,
          EqualColumns.of(block.conditions()),
          block.conditions().stream().map(terms::of).collect(toSet()));
    }
  }

  private final ViewShape view;
  private final Aligned aligned;
  private final Block query;
  private final Terms terms;

  Comparison(ViewShape view, Aligned aligned) {
    this.view = view;
    this.aligned = aligned;
    this.query = aligned.block();
    this.terms = aligned.terms();
  }

  /** Throws {@link Mismatch} if the view cannot answer the block. */
  Match match() {
    requireSameJoins();
    if (view.isGrouped() && query.aggregate() == null) {
      throw new Mismatch(Stage.GRAIN, () -> "it holds groups, and the query needs single rows");
    }
    view.conditions().forEach(this::requireImplied);
    List<Match.Guard> guards = guards();
    List<RexNode> keys = translate(query.keys());
    List<RexNode> residual =
        query.conditions().stream()
            .filter(condition -> !view.hasCondition(terms.of(condition)))
            .map(this::translate)
            .collect(toCollection(ArrayList::new));
    List<Block.Leaf> others =
        query.leaves().stream()
            .skip(view.tables().size())
            .map(leaf -> leaf.moved(place(leaf.offset()), this::translate))
            .toList();
    if (view.isGrouped()
        && others.isEmpty()
        && isViewsOwnGrain(keys, residual.isEmpty() && guards.isEmpty())) {
      List<RexNode> totals = query.calls().stream().flatMap(call -> stored(call).stream()).toList();
      if (totals.size() == query.calls().size()) {
        return new Match(
            guards, others, residual, Stream.concat(keys.stream(), totals.stream()).toList(), null);
      }
    }
    if (view.isGrouped() && view.keyCount() == 0) {
      residual.add(hasRows());
    }
    Aggregate aggregate = query.aggregate();
    return new Match(
        guards,
        others,
        residual,
        keys,
        aggregate == null
            ? null
            : new Match.Regrouping(aggregate, query.calls().stream().map(this::total).toList()));
  }

  /** The security policies of the view's tables, over its stored columns. */
  private List<Match.Guard> guards() {
    List<Match.Guard> guards = new ArrayList<>();
    for (Block.Leaf leaf : query.leaves().subList(0, view.tables().size())) {
      if (leaf.node() instanceof Barrier barrier) {
        String refusal = "security policy " + barrier.policy() + " cannot be applied to it, as ";
        if (leaf.on() != null) {
          throw new Mismatch(
              Stage.COLUMNS, () -> refusal + "its table is on the right of a LEFT JOIN");
        }
        RexNode condition = ((Filter) barrier.getInput()).getCondition();
        try {
          guards.add(
              new Match.Guard(
                  barrier, translate(Rex.renumber(condition, column -> column + leaf.offset()))));
        } catch (Mismatch lack) {
          throw new Mismatch(Stage.COLUMNS, () -> refusal + lack.reason());
        }
      }
    }
    return guards;
  }

  private void requireSameJoins() {
    for (int i = 0; i < view.tables().size(); i++) {
      RexNode on = query.leaves().get(i).on();
      if (!Objects.equals(view.tables().get(i).onTerm(), on == null ? null : terms.of(on))) {
        throw new Mismatch(Stage.TABLES, () -> "the query joins its tables in another way");
      }
    }
  }

  private void requireImplied(RexNode condition) {
    boolean implied =
        EqualColumns.isEquality(condition)
            ? aligned.equal().imply(condition)
            : aligned.conditionTerms().contains(terms.of(condition))
                || Bounds.imply(query.conditions(), condition, terms);
    if (!implied) {
      throw new Mismatch(Stage.ROWS, () -> "it holds only the rows where " + text(condition));
    }
  }

  /** Whether each stored row is one of the query's groups. */
  private boolean isViewsOwnGrain(List<RexNode> keys, boolean unfiltered) {
    if (!Aggregate.isSimple(requireNonNull(query.aggregate()))) {
      return false;
    }
    return view.keyCount() == 0
        ? keys.isEmpty() && unfiltered
        : IntStream.range(0, view.keyCount()).mapToObj(view::column).allMatch(keys::contains);
  }

  /** A view without keys has a row even when its tables have none. */
  private RexNode hasRows() {
    RexNode count =
        view.stored(AggregateOperator.engineSql(SqlStdOperatorTable.COUNT, false, List.of()))
            .orElseThrow();
    return Rex.call(SqlStdOperatorTable.GREATER_THAN, DataType.BIT, count, Literals.of(0L));
  }

  private Match.Total total(AggregateCall call) {
    if (call.getAggregation().getKind() == SqlKind.GROUPING) {
      return new Match.Total(call, List.of(), false);
    }
    if (view.isGrouped()) {
      Optional<RexNode> stored = stored(call);
      if (stored.isPresent() && Totals.addUp(call)) {
        return new Match.Total(call, List.of(stored.get()), true);
      }
      if (!Totals.ignoresRepeats(call)) {
        throw new Mismatch(
            Stage.COLUMNS,
            () ->
                stored.isPresent()
                    ? text(call) + " cannot be rolled up to other groups"
                    : "it does not hold " + text(call));
      }
    }
    return new Match.Total(call, translate(query.operands(call)), false);
  }

  private Optional<RexNode> stored(AggregateCall call) {
    return view.stored(terms.of(call, query.operands(call)));
  }

  private List<RexNode> translate(List<RexNode> expressions) {
    return expressions.stream().map(this::translate).toList();
  }

  private RexNode translate(RexNode expression) {
    if (expression instanceof RexLiteral) {
      return expression;
    }
    Optional<RexNode> stored = view.stored(terms.of(expression));
    if (stored.isPresent()) {
      return stored.get();
    }
    if (expression instanceof RexCall call) {
      List<RexNode> operands = new ArrayList<>();
      for (RexNode operand : call.getOperands()) {
        operands.add(periodFor(call, operands.size()).orElseGet(() -> translate(operand)));
      }
      return call.clone(call.getType(), operands);
    }
    int column = ((RexInputRef) expression).getIndex();
    if (column < view.width()) {
      throw new Mismatch(Stage.COLUMNS, () -> "it does not hold " + text(expression));
    }
    return new RexInputRef(place(column), expression.getType());
  }

  /** The start of a stored period, if the call cannot tell that from the date in its operand. */
  private Optional<RexNode> periodFor(RexCall call, int index) {
    RexNode operand = call.getOperands().get(index);
    return view.periods().stream()
        .filter(period -> period.dateTerm().equals(terms.of(TimeGrain.unwidened(operand))))
        .filter(period -> period.grain().isEnoughFor(call, index))
        .findFirst()
        .map(period -> Conversions.implicit(view.column(period.column()), Rex.type(operand)));
  }

  private int place(int columnOfOtherLeaf) {
    return columnOfOtherLeaf - view.width() + view.storedCount();
  }

  private String text(RexNode expression) {
    return new ExpressionText(query.columnNames(), new HashMap<>()).of(expression);
  }

  private String text(AggregateCall call) {
    return new ExpressionText(query.columnNames(), new HashMap<>()).of(call, query.operands(call));
  }
}
