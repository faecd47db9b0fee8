package dev.sluice.need;

import dev.sluice.error.SluiceException;
import dev.sluice.type.DataType;
import dev.sluice.type.TextConverter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a row must meet to matter to a statement. A reader may leave out any rows that fail it, and
 * need not: the statement applies its own filters to whatever is read.
 */
public sealed interface Condition {
  /** False only if none of the rows meets the condition. */
  boolean mayHold(Facts rows);

  /** True only if all the rows pass the filters that the condition stands for. */
  boolean surelyHolds(Facts rows);

  /** The condition with each part that is no AND or OR replaced. */
  default Condition map(UnaryOperator<Condition> replacement) {
    return replacement.apply(this);
  }

  /** The parts that are no AND or OR. */
  default Stream<Condition> leaves() {
    return Stream.of(this);
  }

  /** The columns that it asks about. */
  default List<Integer> columns() {
    return leaves().flatMap(leaf -> leaf.columns().stream()).distinct().toList();
  }

  /** Whether any facts could rule rows out. */
  default boolean canPrune() {
    return true;
  }

  /**
   * The items, such as files, whose rows may meet the condition. Unlike {@link #mayHold}, this
   * works out {@link Computed} parts, once for all items.
   */
  default <T> List<T> select(List<T> items, Function<T, Facts> facts) {
    if (!canPrune()) {
      return items;
    }
    List<T> likely = items.stream().filter(item -> mayHold(facts.apply(item))).toList();
    if (leaves().noneMatch(Computed.class::isInstance)) {
      return likely;
    }
    List<Facts> known = likely.stream().map(facts).toList();
    Condition solved = map(leaf -> leaf instanceof Computed part ? part.solvedFor(known) : leaf);
    return likely.stream().filter(item -> solved.mayHold(facts.apply(item))).toList();
  }

  static Condition always() {
    return new All(List.of());
  }

  static Condition never() {
    return new Any(List.of());
  }

  static Condition all(Collection<Condition> conditions) {
    List<Condition> parts =
        merged(
            conditions.stream()
                .flatMap(each -> each instanceof All all ? all.parts.stream() : Stream.of(each)),
            sets -> sets.stream().reduce(ValueSet::intersection).orElseThrow());
    return parts.contains(never()) ? never() : parts.size() == 1 ? parts.get(0) : new All(parts);
  }

  static Condition any(Collection<Condition> conditions) {
    List<Condition> parts =
        merged(
            conditions.stream()
                .flatMap(each -> each instanceof Any any ? any.parts.stream() : Stream.of(each)),
            ValueSet::union);
    return parts.contains(always()) ? always() : parts.size() == 1 ? parts.get(0) : new Any(parts);
  }

  /** The parts, with one {@link In} for each column. */
  private static List<Condition> merged(
      Stream<Condition> parts, Function<List<ValueSet>, ValueSet> combine) {
    Map<Integer, List<ValueSet>> byColumn = new LinkedHashMap<>();
    List<Condition> others = new ArrayList<>();
    for (Condition part : parts.toList()) {
      if (part instanceof In in) {
        byColumn.computeIfAbsent(in.column, column -> new ArrayList<>()).add(in.values);
      } else {
        others.add(part);
      }
    }
    return Stream.concat(
            byColumn.entrySet().stream()
                .map(sets -> new In(sets.getKey(), combine.apply(sets.getValue()))),
            others.stream().distinct())
        .toList();
  }

  /** AND. */
  record All(List<Condition> parts) implements Condition {
    @Override
    public boolean mayHold(Facts rows) {
      return parts.stream().allMatch(part -> part.mayHold(rows));
    }

    @Override
    public boolean surelyHolds(Facts rows) {
      return parts.stream().allMatch(part -> part.surelyHolds(rows));
    }

    @Override
    public Condition map(UnaryOperator<Condition> replacement) {
      return all(parts.stream().map(part -> part.map(replacement)).toList());
    }

    @Override
    public Stream<Condition> leaves() {
      return parts.stream().flatMap(Condition::leaves);
    }

    @Override
    public boolean canPrune() {
      return parts.stream().anyMatch(Condition::canPrune);
    }
  }

  /** OR. */
  record Any(List<Condition> parts) implements Condition {
    @Override
    public boolean mayHold(Facts rows) {
      return parts.stream().anyMatch(part -> part.mayHold(rows));
    }

    @Override
    public boolean surelyHolds(Facts rows) {
      return parts.stream().anyMatch(part -> part.surelyHolds(rows));
    }

    @Override
    public Condition map(UnaryOperator<Condition> replacement) {
      return any(parts.stream().map(part -> part.map(replacement)).toList());
    }

    @Override
    public Stream<Condition> leaves() {
      return parts.stream().flatMap(Condition::leaves);
    }

    @Override
    public boolean canPrune() {
      return parts.stream().allMatch(Condition::canPrune);
    }
  }

  /** Stands for a filter that cannot be put in these terms. */
  record Unknown() implements Condition {
    @Override
    public List<Integer> columns() {
      return List.of();
    }

    @Override
    public boolean mayHold(Facts rows) {
      return true;
    }

    @Override
    public boolean surelyHolds(Facts rows) {
      return false;
    }

    @Override
    public boolean canPrune() {
      return false;
    }
  }

  /** The column has one of these values. */
  record In(int column, ValueSet values) implements Condition {
    @Override
    public List<Integer> columns() {
      return List.of(column);
    }

    @Override
    public boolean mayHold(Facts rows) {
      return rows.mayHave(column, values);
    }

    @Override
    public boolean surelyHolds(Facts rows) {
      return values.containsAll(rows.values(column));
    }
  }

  /** The text column, converted to the type, has one of these values. */
  record Parsed(int column, DataType type, ValueSet values) implements Condition {
    @Override
    public List<Integer> columns() {
      return List.of(column);
    }

    @Override
    public boolean mayHold(Facts rows) {
      return values.overlaps(converted(rows));
    }

    @Override
    public boolean surelyHolds(Facts rows) {
      return values.containsAll(converted(rows));
    }

    private ValueSet converted(Facts rows) {
      try {
        return rows.constants().getOrDefault(column, Optional.empty()).orElse(null)
                instanceof String text
            ? ValueSet.of(TextConverter.convert(text, type))
            : ValueSet.ALL;
      } catch (SluiceException failsInTheStatementToo) {
        return ValueSet.ALL;
      }
    }
  }

  /** Any expression of columns, which only the engine can work out, and only for constants. */
  record Computed(List<Integer> columns, Expression expression) implements Condition {
    /** Runs the expression. */
    public interface Expression {
      /** Those rows of the columns' values for which it is certainly not true. */
      Set<List<@Nullable Object>> rejected(List<List<@Nullable Object>> rows);

      /** For EXPLAIN. */
      String text();
    }

    @Override
    public boolean mayHold(Facts rows) {
      return true;
    }

    @Override
    public boolean surelyHolds(Facts rows) {
      return false;
    }

    private Condition solvedFor(List<Facts> items) {
      List<List<@Nullable Object>> rows =
          items.stream().flatMap(item -> constants(item, columns).stream()).distinct().toList();
      return rows.isEmpty() ? new Unknown() : new Excluded(columns, expression.rejected(rows));
    }
  }

  /** The columns have none of these rows of values. */
  record Excluded(List<Integer> columns, Set<List<@Nullable Object>> rows) implements Condition {
    @Override
    public boolean mayHold(Facts facts) {
      return constants(facts, columns).filter(rows::contains).isEmpty();
    }

    @Override
    public boolean surelyHolds(Facts facts) {
      return false;
    }
  }

  private static Optional<List<@Nullable Object>> constants(Facts rows, List<Integer> columns) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int column : columns) {
      Optional<Object> value = rows.constants().get(column);
      if (value == null) {
        return Optional.empty();
      }
      values.add(value.orElse(null));
    }
    return Optional.of(values);
  }
}
