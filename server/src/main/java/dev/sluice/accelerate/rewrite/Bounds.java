package dev.sluice.accelerate.rewrite;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.sluice.sql.expr.Comparisons;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.type.TypeKind;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Util;

/** The values to which a condition limits one expression, by comparing it with constants. */
record Bounds(RexNode subject, RangeSet<Constant> values) {

  /** Text is ordered here otherwise than in the engine, so it is only ever tested for equality. */
  record Constant(Comparable<Object> value) implements Comparable<Constant> {
    @Override
    public int compareTo(Constant other) {
      return value.compareTo(other.value);
    }
  }

  /** Whether every row that passes all the conditions passes the required one. */
  static boolean imply(List<RexNode> conditions, RexNode required, Terms terms) {
    Bounds wanted = of(required, terms).orElse(null);
    if (wanted == null) {
      return false;
    }
    RangeSet<Constant> possible = TreeRangeSet.create(List.of(Range.all()));
    boolean notNull = false;
    for (RexNode condition : conditions) {
      Bounds given = of(condition, terms).orElse(null);
      if (given != null && terms.of(given.subject).equals(terms.of(wanted.subject))) {
        possible.removeAll(given.values.complement());
        notNull = true;
      }
    }
    return notNull && wanted.values.enclosesAll(possible);
  }

  private static Optional<Bounds> of(RexNode condition, Terms terms) {
    if (!(condition instanceof RexCall call) || call.getOperands().isEmpty()) {
      return Optional.empty();
    }
    List<RexNode> operands = call.getOperands();
    RexNode first = operands.get(0);
    if (call.isA(SqlKind.IS_NOT_NULL)) {
      return Optional.of(new Bounds(first, ImmutableRangeSet.of(Range.all())));
    }
    if (call.isA(SqlKind.OR)) {
      return union(operands.stream().map(each -> of(each, terms)).toList(), terms);
    }
    if (Rex.isCall(call, Comparisons.IN)) {
      return union(
          Util.skip(operands).stream().map(item -> compared(first, SqlKind.EQUALS, item)).toList(),
          terms);
    }
    if (!call.isA(SqlKind.BINARY_COMPARISON)) {
      return Optional.empty();
    }
    return compared(first, call.getKind(), operands.get(1))
        .or(() -> compared(operands.get(1), call.getKind().reverse(), first));
  }

  private static Optional<Bounds> union(List<Optional<Bounds>> choices, Terms terms) {
    List<Bounds> all = choices.stream().flatMap(Optional::stream).toList();
    if (all.size() < choices.size()
        || all.stream().map(each -> terms.of(each.subject)).distinct().count() != 1) {
      return Optional.empty();
    }
    RangeSet<Constant> values = TreeRangeSet.create();
    all.forEach(each -> values.addAll(each.values));
    return Optional.of(new Bounds(all.get(0).subject, values));
  }

  private static Optional<Bounds> compared(RexNode subject, SqlKind comparison, RexNode other) {
    boolean ordered = !Rex.kind(subject).isText();
    return constant(other)
        .map(
            value ->
                switch (comparison) {
                  case EQUALS -> ImmutableRangeSet.of(Range.singleton(value));
                  case NOT_EQUALS -> ImmutableRangeSet.of(Range.singleton(value)).complement();
                  case LESS_THAN -> ordered ? ImmutableRangeSet.of(Range.lessThan(value)) : null;
                  case LESS_THAN_OR_EQUAL ->
                      ordered ? ImmutableRangeSet.of(Range.atMost(value)) : null;
                  case GREATER_THAN ->
                      ordered ? ImmutableRangeSet.of(Range.greaterThan(value)) : null;
                  case GREATER_THAN_OR_EQUAL ->
                      ordered ? ImmutableRangeSet.of(Range.atLeast(value)) : null;
                  default -> null;
                })
        .map(values -> new Bounds(subject, values));
  }

  @SuppressWarnings("unchecked") // What one expression is compared with is of one class.
  private static Optional<Constant> constant(RexNode node) {
    TypeKind kind = Rex.kind(node);
    Optional<?> value =
        kind.isText() || kind == TypeKind.DATE || kind.isTimestamp()
            ? Literals.constant(node, Comparable.class)
            : Literals.exactNumber(node);
    return value.map(each -> new Constant((Comparable<Object>) each));
  }
}
