package dev.sluice.plan.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import dev.sluice.need.Condition;
import dev.sluice.need.Point;
import dev.sluice.need.ValueSet;
import dev.sluice.sql.expr.Comparisons;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Like;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * Turns a predicate into the values of one column for which it is true. Plans compare exactly, so a
 * blind collation shows here as a function around the column, which has no ranges.
 */
final class Ranges {
  private static final ValueSet NONE = ValueSet.NULL.withNull(false);
  private static final CharMatcher WILDCARD = CharMatcher.anyOf("%_");

  /** The operand's values that make a predicate true, and those that make it false. */
  private record Test(RexNode operand, ValueSet passes, ValueSet fails) {
    Test(RexNode operand, ValueSet passes) {
      this(operand, passes, passes.otherValues());
    }

    Test negated() {
      return new Test(operand, /* passes= */ fails, /* fails= */ passes);
    }
  }

  private Ranges() {}

  /** The given condition stands for the predicate, and is kept for what ranges cannot say. */
  static Condition of(RexNode predicate, Condition otherwise) {
    Optional<RexLiteral> constant = literal(predicate);
    if (constant.isPresent()) {
      return constant.get().isAlwaysTrue() ? Condition.always() : Condition.never();
    }
    Optional<Condition> exact =
        test(predicate).flatMap(test -> onColumn(test.operand(), test.passes()));
    if (exact.isEmpty() && predicate instanceof RexCall call && Rex.isCall(call, Like.STANDARD)) {
      return pattern(call)
          .flatMap(text -> onColumn(call.getOperands().get(0), startingWith(prefix(text))))
          .map(range -> Condition.all(List.of(range, otherwise)))
          .orElse(otherwise);
    }
    return exact.orElse(otherwise);
  }

  private static Optional<Test> test(RexNode predicate) {
    if (!(predicate instanceof RexCall call) || call.getOperands().isEmpty()) {
      return Optional.empty();
    }
    RexNode first = call.getOperands().get(0);
    if (Rex.isCall(call, Comparisons.IN)) {
      return in(first, call.getOperands().subList(1, call.getOperands().size()));
    }
    if (Rex.isCall(call, Like.STANDARD)) {
      return pattern(call).flatMap(text -> like(first, text));
    }
    return switch (call.getKind()) {
      case NOT -> test(first).map(Test::negated);
      case IS_NULL -> Optional.of(new Test(first, ValueSet.NULL));
      case IS_NOT_NULL -> Optional.of(new Test(first, ValueSet.NULL).negated());
      case EQUALS,
          NOT_EQUALS,
          LESS_THAN,
          LESS_THAN_OR_EQUAL,
          GREATER_THAN,
          GREATER_THAN_OR_EQUAL,
          IS_DISTINCT_FROM,
          IS_NOT_DISTINCT_FROM -> {
        RexNode second = call.getOperands().get(1);
        yield literal(second)
            .map(value -> comparison(first, call.getKind(), value))
            .or(
                () ->
                    literal(first)
                        .map(value -> comparison(second, call.getKind().reverse(), value)));
      }
      default -> Optional.empty();
    };
  }

  private static Test comparison(RexNode operand, SqlKind kind, RexLiteral literal) {
    Object value = Literals.value(literal);
    if (kind == SqlKind.IS_DISTINCT_FROM || kind == SqlKind.IS_NOT_DISTINCT_FROM) {
      ValueSet same = ValueSet.of(value);
      Test test = new Test(operand, same, same.otherValues().withNull(value != null));
      return kind == SqlKind.IS_DISTINCT_FROM ? test.negated() : test;
    }
    if (value == null) {
      return new Test(operand, NONE, NONE);
    }
    Point point = Point.of(value);
    Range<Point> range =
        switch (kind) {
          case LESS_THAN -> Range.lessThan(point);
          case LESS_THAN_OR_EQUAL -> Range.atMost(point);
          case GREATER_THAN -> Range.greaterThan(point);
          case GREATER_THAN_OR_EQUAL -> Range.atLeast(point);
          default -> Range.singleton(point);
        };
    Test test = new Test(operand, ValueSet.within(range));
    return kind == SqlKind.NOT_EQUALS ? test.negated() : test;
  }

  private static Optional<Test> in(RexNode operand, List<RexNode> list) {
    List<ValueSet> items = new ArrayList<>();
    for (RexNode item : list) {
      Optional<RexLiteral> literal = literal(item);
      if (literal.isEmpty()) {
        return Optional.empty();
      }
      items.add(ValueSet.of(Literals.value(literal.get())));
    }
    ValueSet all = ValueSet.union(items);
    return Optional.of(
        new Test(operand, all.withNull(false), all.hasNull() ? NONE : all.otherValues()));
  }

  private static Optional<Test> like(RexNode operand, String pattern) {
    String prefix = prefix(pattern);
    if (prefix.equals(pattern)) {
      return Optional.of(new Test(operand, ValueSet.of(pattern)));
    }
    return CharMatcher.is('%').matchesAllOf(pattern.substring(prefix.length()))
        ? Optional.of(new Test(operand, startingWith(prefix)))
        : Optional.empty();
  }

  private static Optional<String> pattern(RexCall like) {
    return literal(like.getOperands().get(1))
        .flatMap(text -> Literals.constant(text, String.class));
  }

  private static String prefix(String pattern) {
    int wildcard = WILDCARD.indexIn(pattern);
    return wildcard < 0 ? pattern : pattern.substring(0, wildcard);
  }

  private static ValueSet startingWith(String prefix) {
    if (prefix.isEmpty()) {
      return ValueSet.NOT_NULL;
    }
    // No byte of UTF-8 is the greatest.
    byte[] beyond = prefix.getBytes(UTF_8);
    beyond[beyond.length - 1]++;
    return ValueSet.within(Range.closedOpen(Point.of(prefix), Point.of(beyond)));
  }

  private static Optional<RexLiteral> literal(RexNode node) {
    if (node instanceof RexCall call && Conversions.keepsValue(call)) {
      return literal(call.getOperands().get(0));
    }
    return node instanceof RexLiteral literal ? Optional.of(literal) : Optional.empty();
  }

  private static Optional<Condition> onColumn(RexNode operand, ValueSet values) {
    if (operand instanceof RexInputRef column) {
      return Optional.of(new Condition.In(column.getIndex(), values));
    }
    if (!(operand instanceof RexCall call)
        || !(Conversions.keepsValue(call) || Rex.isCall(call, Conversions.CONVERT))) {
      return Optional.empty();
    }
    RexNode inner = call.getOperands().get(0);
    TypeKind from = Rex.kind(inner);
    DataType to = Rex.type(call);
    if (Conversions.keepsValue(call) || isExact(from, to.kind())) {
      return onColumn(inner, values);
    }
    if (from.isTimestamp() && to.kind() == TypeKind.DATE) {
      return onColumn(inner, duringDays(values));
    }
    OptionalInt text = Conversions.underlyingColumn(inner);
    return text.isPresent() && from.isText() && !to.kind().isText() && !to.kind().isBinary()
        ? Optional.of(new Condition.Parsed(text.getAsInt(), to, values))
        : Optional.empty();
  }

  /** Conversions that leave a value at its {@link Point}. */
  private static boolean isExact(TypeKind from, TypeKind to) {
    return switch (from) {
      case DATE -> to == TypeKind.DATETIME2;
      case BIT -> to.isNumeric();
      case TINYINT, SMALLINT -> to.isFloating();
      case INT, REAL -> to == TypeKind.FLOAT;
      default -> false;
    };
  }

  /** The moments whose days are in the set. */
  private static ValueSet duringDays(ValueSet days) {
    List<ValueSet> moments = new ArrayList<>(List.of(NONE.withNull(days.hasNull())));
    for (Range<Point> range : days.ranges().asRanges()) {
      Range<Point> from =
          range.hasLowerBound()
              ? Range.atLeast(
                  midnight(range.lowerEndpoint(), range.lowerBoundType() == BoundType.CLOSED))
              : Range.all();
      Range<Point> until =
          range.hasUpperBound()
              ? Range.lessThan(
                  midnight(range.upperEndpoint(), range.upperBoundType() == BoundType.OPEN))
              : Range.all();
      if (from.isConnected(until) && !from.intersection(until).isEmpty()) {
        moments.add(ValueSet.within(from.intersection(until)));
      }
    }
    return ValueSet.union(moments);
  }

  /** The next midnight, which may be the bound itself only if that is allowed. */
  private static Point midnight(Point bound, boolean mayBeBound) {
    LocalDateTime moment =
        bound.value() instanceof LocalDate day ? day.atStartOfDay() : (LocalDateTime) bound.value();
    boolean stays = mayBeBound && moment.toLocalTime().equals(LocalTime.MIDNIGHT);
    return Point.of(moment.toLocalDate().plusDays(stays ? 0 : 1));
  }
}
