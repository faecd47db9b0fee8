package dev.sluice.sql.expr;

import dev.sluice.error.SluiceException;
import dev.sluice.type.DataType;
import dev.sluice.type.TextConverter;
import dev.sluice.type.TypeKind;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Optional;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;

/**
 * Converts constants while binding, so that a comparison with a column stays a plain one that files
 * and databases can use. A conversion that would fail is left for the moment it is evaluated: it
 * may stand in a branch that is never taken.
 */
final class ConstantConversion {
  private ConstantConversion() {}

  static Optional<RexNode> of(RexNode node, DataType to) {
    if (!(node instanceof RexLiteral literal)) {
      return Optional.empty();
    }
    Object value = Literals.value(literal);
    if (value == null) {
      return Optional.of(Literals.nullOf(to));
    }
    DataType from = Rex.type(literal);
    if (value instanceof String text && to.kind().isText()) {
      int padding =
          from.kind().isPadded() ? from.precision() - text.codePointCount(0, text.length()) : 0;
      return Optional.of(Literals.of(text + " ".repeat(Math.max(padding, 0)), to));
    }
    return asText(value, from, to).flatMap(text -> parse(text, to));
  }

  /** The constant in another type, if that loses nothing. */
  static Optional<RexNode> lossless(RexNode node, DataType to) {
    Optional<BigDecimal> number = Literals.exactNumber(node);
    if (number.isPresent() && to.kind() == TypeKind.BIT) {
      return number
          .filter(bit -> bit.signum() == 0 || bit.compareTo(BigDecimal.ONE) == 0)
          .map(bit -> Literals.of(bit.signum() != 0));
    }
    if (number.isPresent() && (to.kind().isInteger() || to.kind().isFixedPoint())) {
      return number
          .map(BigDecimal::stripTrailingZeros)
          .filter(exact -> exact.scale() <= to.scale())
          .flatMap(exact -> parse(exact.toPlainString(), to));
    }
    if (to.kind() == TypeKind.DATE) {
      return Literals.constant(node, LocalDateTime.class)
          .filter(moment -> moment.toLocalTime().equals(LocalTime.MIDNIGHT))
          .map(moment -> Literals.of(moment.toLocalDate()));
    }
    return Optional.empty();
  }

  /** The value's text, where converting that gives the same as converting the value. */
  private static Optional<String> asText(Object value, DataType from, DataType to) {
    TypeKind kind = to.kind();
    if (value instanceof String text) {
      return kind.isBinary() || kind == TypeKind.DATETIMEOFFSET
          ? Optional.empty()
          : Optional.of(text);
    }
    boolean numbers =
        from.kind().isInteger()
            ? kind.isNumeric()
            : from.kind().isFixedPoint() && kind.isNumeric() && !kind.isInteger();
    boolean dates =
        (from.kind() == TypeKind.DATE || from.kind().isTimestamp()) && kind.isTimestamp();
    return numbers || dates ? Optional.of(EngineSql.text(value)) : Optional.empty();
  }

  private static Optional<RexNode> parse(String text, DataType type) {
    try {
      return Optional.of(Literals.of(TextConverter.convert(text, type), type));
    } catch (SluiceException e) {
      return Optional.empty();
    }
  }
}
