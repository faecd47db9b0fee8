package dev.sluice.plan.files;

import dev.sluice.need.Condition;
import dev.sluice.plan.pushdown.Evaluator;
import dev.sluice.sql.expr.OuterRow;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.Subquery;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;

/** Conditions whose parts are {@link Atom}s, on their way from a filter down to a table. */
final class Atoms {
  /** Each projection may double an expression, so one is given up past this many calls. */
  private static final int MOST_CALLS = 200;

  private final Evaluator evaluator;

  Atoms(Evaluator evaluator) {
    this.evaluator = evaluator;
  }

  /** A predicate over the step's columns, with each NOT moved down to an atom. */
  Condition of(RexNode predicate, RelNode step) {
    return split(predicate, false, step);
  }

  private Condition split(RexNode node, boolean negated, RelNode step) {
    if (node instanceof RexCall call && call.isA(SqlKind.NOT)) {
      return split(call.getOperands().get(0), !negated, step);
    }
    if (node instanceof RexCall call && (call.isA(SqlKind.AND) || call.isA(SqlKind.OR))) {
      List<Condition> parts =
          call.getOperands().stream().map(operand -> split(operand, negated, step)).toList();
      return call.isA(SqlKind.AND) != negated ? Condition.all(parts) : Condition.any(parts);
    }
    if (node.isAlwaysTrue() && !negated) {
      return Condition.always();
    }
    return dependsOnRowAlone(node)
        ? new Atom(negated ? Rex.not(node) : node, step, evaluator).asCondition()
        : new Condition.Unknown();
  }

  /**
   * The condition over the columns of an input.
   *
   * @param source each column as an expression over the input, if it is one
   */
  Condition moved(Condition condition, RelNode input, IntFunction<Optional<RexNode>> source) {
    RexShuttle substitution =
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef column) {
            return source.apply(column.getIndex()).orElseThrow();
          }
        };
    return condition.map(
        leaf ->
            predicateOf(leaf)
                .filter(all -> leaf.columns().stream().allMatch(i -> source.apply(i).isPresent()))
                .map(predicate -> of(predicate.accept(substitution), input))
                .orElse(new Condition.Unknown()));
  }

  /** What equalities of two columns among its parts make of the parts about one of the two. */
  Condition implied(Condition equalities, Condition known, RelNode step) {
    List<Condition> implied = new ArrayList<>();
    for (Condition part : parts(equalities)) {
      if (predicateOf(part).orElse(null) instanceof RexCall call
          && call.isA(SqlKind.EQUALS)
          && call.getOperands().get(0) instanceof RexInputRef left
          && call.getOperands().get(1) instanceof RexInputRef right
          && Rex.type(left).equals(Rex.type(right))) {
        for (Condition fact : parts(known)) {
          List<Integer> columns = fact.columns();
          if (columns.equals(List.of(left.getIndex()))
              || columns.equals(List.of(right.getIndex()))) {
            RexNode other = columns.get(0) == left.getIndex() ? right : left;
            implied.add(moved(fact, step, column -> Optional.of(other)));
          }
        }
      }
    }
    return Condition.all(implied);
  }

  static Optional<RexNode> predicateOf(Condition leaf) {
    return leaf instanceof Condition.Computed computed && computed.expression() instanceof Atom atom
        ? Optional.of(atom.predicate())
        : Optional.empty();
  }

  private static List<Condition> parts(Condition condition) {
    return condition instanceof Condition.All all ? all.parts() : List.of(condition);
  }

  private static boolean dependsOnRowAlone(RexNode node) {
    Deque<RexNode> unseen = new ArrayDeque<>(List.of(node));
    int calls = 0;
    while (!unseen.isEmpty()) {
      if (unseen.pop() instanceof RexCall call) {
        if (++calls > MOST_CALLS
            || call instanceof RexOver
            || call.getOperator() instanceof Subquery
            || call.getOperator() instanceof OuterRow.Value
            || !call.getOperator().isDeterministic()) {
          return false;
        }
        unseen.addAll(call.getOperands());
      }
    }
    return true;
  }
}
