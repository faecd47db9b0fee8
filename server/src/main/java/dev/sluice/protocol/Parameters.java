package dev.sluice.protocol;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.session.Parameter;
import dev.sluice.type.DataType;
import dev.sluice.wire.Values;
import dev.sluice.wire.WireInput;
import dev.sluice.wire.WireType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns what a client bound into parameters that fit T-SQL's types. */
final class Parameters {
  private static final int MAX_COUNT = 65_535;
  private static final int LAST_YEAR = 9999;
  private static final int MAX_OFFSET_SECONDS = 14 * 3600;

  private Parameters() {}

  static List<Parameter> read(WireInput in) {
    int count = in.readCount();
    if (count > MAX_COUNT) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "A statement may have at most " + MAX_COUNT + " parameters. Use a batch.");
    }
    List<Parameter> parameters = new ArrayList<>(count);
    for (int number = 1; number <= count; number++) {
      parameters.add(of(Values.read(in), number));
    }
    return parameters;
  }

  /**
   * @param value of a class that {@code Values} lists
   */
  static Parameter of(@Nullable Object value, int number) {
    if (value instanceof WireType) {
      // Clients often name a type for NULL that does not convert, so it is left to the context.
      return new Parameter(null);
    } else if (value instanceof BigDecimal decimal) {
      return new Parameter(fit(decimal, number));
    } else if (value instanceof LocalDate date) {
      checkYear(date.getYear(), number);
    } else if (value instanceof LocalDateTime timestamp) {
      checkYear(timestamp.getYear(), number);
    } else if (value instanceof OffsetDateTime moment) {
      checkYear(moment.getYear(), number);
      int offset = moment.getOffset().getTotalSeconds();
      // An offset that the type cannot hold, such as a local mean time, gives way to the instant.
      if (offset % 60 != 0 || Math.abs(offset) > MAX_OFFSET_SECONDS) {
        return new Parameter(moment.withOffsetSameInstant(ZoneOffset.UTC));
      }
    }
    return new Parameter(value);
  }

  /** Rounds off digits after the point that a decimal has no room for. */
  private static BigDecimal fit(BigDecimal value, int number) {
    long wholeDigits = value.signum() == 0 ? 0 : (long) value.precision() - value.scale();
    if (wholeDigits > DataType.MAX_DIGITS) {
      throw new SluiceException(
          ErrorCode.OVERFLOW,
          "Parameter %s has more than %s digits. Bind it as a double."
              .formatted(number, DataType.MAX_DIGITS));
    }
    int room = DataType.MAX_DIGITS - (int) Math.max(0, wholeDigits);
    int scale = Math.max(0, Math.min(value.scale(), room));
    // Scaling 1E-999999999 would take minutes to find a zero.
    BigDecimal rounded =
        (wholeDigits < -DataType.MAX_DIGITS ? BigDecimal.ZERO : value)
            .setScale(scale, RoundingMode.HALF_UP);
    return rounded.precision() > DataType.MAX_DIGITS ? fit(rounded, number) : rounded;
  }

  private static void checkYear(int year, int number) {
    if (year < 1 || year > LAST_YEAR) {
      throw new SluiceException(
          ErrorCode.OVERFLOW,
          "Parameter %s lies outside the years 1 to %s.".formatted(number, LAST_YEAR));
    }
  }
}
