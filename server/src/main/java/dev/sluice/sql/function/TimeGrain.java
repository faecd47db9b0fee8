package dev.sluice.sql.function;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.TemporalSql;
import dev.sluice.type.TypeKind;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.EnumSet;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Periods of time, each of which is made of whole periods of those before it. */
public enum TimeGrain {
  SECOND(DatePart.SECOND),
  MINUTE(DatePart.MINUTE),
  HOUR(DatePart.HOUR),
  DAY(DatePart.DAY, DatePart.DAYOFYEAR, DatePart.WEEKDAY, DatePart.WEEK, DatePart.ISO_WEEK),
  MONTH(DatePart.MONTH),
  QUARTER(DatePart.QUARTER),
  YEAR(DatePart.YEAR);

  private static final ImmutableSet<Object> DAY_ZERO =
      ImmutableSet.of(0, "19000101", "1900-01-01", LocalDate.of(1900, 1, 1).atStartOfDay());

  /** The grain's own datepart, and then the others that need no finer one. */
  private final ImmutableList<DatePart> parts;

  TimeGrain(DatePart... parts) {
    this.parts = ImmutableList.copyOf(parts);
  }

  /** An expression that gives the start of the period in which a date lies. */
  public record Start(RexNode date, TimeGrain grain) {}

  /** Knows CAST to date, DATETRUNC, and {@code DATEADD(part, DATEDIFF(part, 0, date), 0)}. */
  public static Optional<Start> startOfPeriod(RexNode expression) {
    RexNode inner =
        Rex.isCall(expression, TemporalSql.IN_RANGE) ? operand(expression, 0) : expression;
    if (!(inner instanceof RexCall call) || call.getOperands().isEmpty()) {
      return Optional.empty();
    }
    return Stream.of(values())
        .flatMap(grain -> grain.dateRoundedBy(call).map(date -> new Start(date, grain)).stream())
        .filter(start -> hasNoOffset(start.date()))
        .findFirst();
  }

  /** The date without conversions that keep its value. */
  public static RexNode unwidened(RexNode date) {
    return date instanceof RexCall call && Conversions.keepsValue(call)
        ? unwidened(operand(call, 0))
        : date;
  }

  /** Whether the call gives the same for a date, in this operand, as for its period's start. */
  public boolean isEnoughFor(RexCall call, int index) {
    if (!hasNoOffset(call.getOperands().get(index))) {
      return false;
    }
    if (call.isA(SqlKind.BINARY_COMPARISON)) {
      SqlKind comparison = index == 0 ? call.getKind() : call.getKind().reverse();
      return (comparison == SqlKind.GREATER_THAN_OR_EQUAL || comparison == SqlKind.LESS_THAN)
          && moment(operand(call, 1 - index)).filter(this::startsAt).isPresent();
    }
    return EnumSet.range(this, YEAR).stream().anyMatch(coarser -> coarser.isReadBy(call));
  }

  private Optional<RexNode> dateRoundedBy(RexCall call) {
    String part = parts.get(0).name();
    if (isNamed(call, DateRounding.START_OF + part) || (this == DAY && castsToDate(call))) {
      return Optional.of(unwidened(operand(call, 0)));
    }
    return isNamed(call, DateFunctions.ADD + part)
            && operand(call, 1) instanceof RexCall count
            && isNamed(count, DateFunctions.DIFFERENCE_IN + part)
            && isDayZero(operand(call, 0))
            && isDayZero(operand(count, 0))
        ? Optional.of(unwidened(operand(count, 1)))
        : Optional.empty();
  }

  /** Whether the call sees its dates only to this grain. */
  private boolean isReadBy(RexCall call) {
    return (this == DAY && castsToDate(call))
        || parts.stream()
            .flatMap(
                part ->
                    Stream.of(
                        part.name(),
                        DateFunctions.NAME_OF + part,
                        DateFunctions.DIFFERENCE_IN + part,
                        DateRounding.START_OF + part))
            .anyMatch(name -> isNamed(call, name));
  }

  private boolean startsAt(LocalDateTime moment) {
    return switch (this) {
      case SECOND -> moment.getNano() == 0;
      case MINUTE -> SECOND.startsAt(moment) && moment.getSecond() == 0;
      case HOUR -> MINUTE.startsAt(moment) && moment.getMinute() == 0;
      case DAY -> HOUR.startsAt(moment) && moment.getHour() == 0;
      case MONTH -> DAY.startsAt(moment) && moment.getDayOfMonth() == 1;
      case QUARTER -> MONTH.startsAt(moment) && moment.getMonthValue() % 3 == 1;
      case YEAR -> DAY.startsAt(moment) && moment.getDayOfYear() == 1;
    };
  }

  private static boolean castsToDate(RexCall call) {
    return Rex.isCall(call, Conversions.CONVERT) && Rex.kind(call) == TypeKind.DATE;
  }

  private static boolean hasNoOffset(RexNode date) {
    return Rex.kind(date) == TypeKind.DATE || Rex.kind(date).isTimestamp();
  }

  private static boolean isDayZero(RexNode node) {
    if (Rex.isCall(node, TemporalSql.IN_RANGE) || Rex.isCall(node, Conversions.CONVERT)) {
      return isDayZero(operand(node, 0));
    }
    return Literals.constant(node, Object.class).filter(DAY_ZERO::contains).isPresent();
  }

  private static Optional<LocalDateTime> moment(RexNode node) {
    return Literals.constant(node, LocalDateTime.class)
        .or(() -> Literals.constant(node, LocalDate.class).map(LocalDate::atStartOfDay));
  }

  private static boolean isNamed(RexCall call, String name) {
    return call.getOperator().getName().equals(name);
  }

  private static RexNode operand(RexNode call, int index) {
    return ((RexCall) call).getOperands().get(index);
  }
}
