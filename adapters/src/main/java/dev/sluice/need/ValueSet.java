package dev.sluice.need;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Some values of one column: those that a condition accepts, or those that a file may hold. Values
 * are of the Java classes that {@code TypeKind} names.
 */
public record ValueSet(ImmutableRangeSet<Point> ranges, boolean hasNull) {
  public static final ValueSet ALL = new ValueSet(ImmutableRangeSet.of(Range.all()), true);
  public static final ValueSet NOT_NULL = ALL.withNull(false);
  public static final ValueSet NULL = new ValueSet(ImmutableRangeSet.of(), true);

  public static ValueSet of(@Nullable Object value) {
    return value == null ? NULL : within(Range.singleton(Point.of(value)));
  }

  public static ValueSet within(Range<Point> range) {
    return new ValueSet(ImmutableRangeSet.of(range), false);
  }

  /**
   * What statistics allow. A bound is inclusive, and null if it is not known. The caller widens a
   * bound that was cut or rounded, and adds NaN where a floating column may hold it.
   */
  public static ValueSet between(@Nullable Object min, @Nullable Object max, boolean hasNull) {
    Range<Point> above = min == null ? Range.all() : Range.atLeast(Point.of(min));
    Range<Point> below = max == null ? Range.all() : Range.atMost(Point.of(max));
    // Bounds in the wrong order say nothing.
    return within(above.isConnected(below) ? above.intersection(below) : Range.all())
        .withNull(hasNull);
  }

  public static ValueSet union(Collection<ValueSet> sets) {
    RangeSet<Point> all = TreeRangeSet.create();
    sets.forEach(set -> all.addAll(set.ranges));
    return new ValueSet(ImmutableRangeSet.copyOf(all), sets.stream().anyMatch(ValueSet::hasNull));
  }

  public ValueSet intersection(ValueSet other) {
    return new ValueSet(ranges.intersection(other.ranges), hasNull && other.hasNull);
  }

  public ValueSet withNull(boolean included) {
    return new ValueSet(ranges, included);
  }

  /** The values that are not in this set, and not NULL. */
  public ValueSet otherValues() {
    return new ValueSet(ranges.complement(), false);
  }

  /** Takes time by the other set's size, so that this one may be a long IN list. */
  public boolean overlaps(ValueSet other) {
    return (hasNull && other.hasNull)
        || other.ranges.asRanges().stream().anyMatch(ranges::intersects);
  }

  public boolean containsAll(ValueSet other) {
    return (hasNull || !other.hasNull) && ranges.enclosesAll(other.ranges);
  }

  /** The values other than NULL, if the set is a list of them. */
  public Optional<List<Point>> points() {
    return ranges.asRanges().stream().allMatch(ValueSet::isPoint)
        ? Optional.of(ranges.asRanges().stream().map(Range::lowerEndpoint).toList())
        : Optional.empty();
  }

  public static boolean isPoint(Range<Point> range) {
    return range.hasLowerBound()
        && range.hasUpperBound()
        && range.lowerEndpoint().equals(range.upperEndpoint());
  }
}
