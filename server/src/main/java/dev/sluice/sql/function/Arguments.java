package dev.sluice.sql.function;

import static java.util.Objects.requireNonNull;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The arguments of one call, with the conversions that functions commonly want. */
public final class Arguments {
  private final String function;
  private final List<RexNode> values;
  private final FunctionContext context;
  private final @Nullable Accumulator accumulator;
  private final List<SortedValue> withinGroup;

  public Arguments(
      String function,
      List<RexNode> values,
      FunctionContext context,
      @Nullable Accumulator accumulator,
      List<SortedValue> withinGroup) {
    this.withinGroup = withinGroup;
    this.function = function;
    this.values = values;
    this.context = context;
    this.accumulator = accumulator;
  }

  int count() {
    return values.size();
  }

  List<RexNode> all() {
    return values;
  }

  RexNode get(int index) {
    return values.get(index);
  }

  FunctionContext context() {
    return context;
  }

  Accumulator accumulator() {
    return requireNonNull(accumulator);
  }

  List<SortedValue> withinGroup() {
    return withinGroup;
  }

  RexNode as(int index, DataType type) {
    return Conversions.implicit(get(index), type);
  }

  RexNode text(int index) {
    return Conversions.toText(get(index));
  }

  /** An optional text argument. */
  RexNode text(int index, String absent) {
    return index < count() ? text(index) : Literals.of(absent);
  }

  RexNode integer(int index) {
    return as(index, Rex.kind(get(index)) == TypeKind.BIGINT ? DataType.BIGINT : DataType.INT);
  }

  /** An optional integer argument. */
  RexNode integer(int index, int absent) {
    return index < count() ? integer(index) : Literals.of(absent);
  }

  /** A number as it is; text as a float. */
  RexNode number(int index) {
    TypeKind kind = Rex.kind(get(index));
    return as(index, kind.isNumeric() ? Rex.type(get(index)) : DataType.FLOAT);
  }

  /** A date or time as it is; text as the given type; a number as days from 1900. */
  RexNode temporal(int index, DataType forText) {
    TypeKind kind = Rex.kind(get(index));
    if (kind.isTemporal()) {
      return get(index);
    }
    return as(index, kind.isText() ? forText : DataType.DATETIME);
  }

  DatePart datePart() {
    return DatePart.named(word(0));
  }

  /** An argument that is written as a bare word. */
  String word(int index) {
    return Literals.constant(get(index), String.class).orElseThrow();
  }

  SluiceException wrongType(int index, String wanted) {
    return new SluiceException(
        ErrorCode.TYPE_MISMATCH,
        "Argument %s of %s is %s, but must be %s."
            .formatted(index + 1, function, Rex.type(get(index)), wanted));
  }
}
