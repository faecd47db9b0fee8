package dev.sluice.type;

import dev.sluice.error.SluiceException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes the values of one date or time type so that a {@link DatePattern} reads them back. */
public final class DateSpelling {
  private final DatePattern pattern;
  private final DataType type;
  private final DateTimeFormatter formatter;

  public DateSpelling(DatePattern pattern, DataType type) {
    this.pattern = pattern;
    this.type = type;
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder();
    for (String token : pattern.tokens()) {
      if (token.matches("[.:,]?f+| ?tt| ?zzz|[yMdHhms]+")) {
        builder.appendPattern(
            token.replace('f', 'S').replace("tt", "a").replace('z', 'x').replace('y', 'u'));
      } else {
        builder.appendLiteral(DatePattern.literal(token));
      }
    }
    formatter = builder.toFormatter(Locale.US);
  }

  /**
   * Empty if the pattern would lose some of the value.
   *
   * @param plain the value as CAST reads it, which some patterns accept too
   */
  public Optional<String> of(Object value, String plain) {
    return Stream.of(formatter.format(moment(value)), plain)
        .filter(text -> !text.isEmpty() && readsAs(text, value))
        .findFirst();
  }

  private boolean readsAs(String text, Object value) {
    try {
      return pattern.convert(text, type).equals(value);
    } catch (SluiceException unreadable) {
      return false;
    }
  }

  private static OffsetDateTime moment(Object value) {
    if (value instanceof LocalDate date) {
      return date.atStartOfDay().atOffset(ZoneOffset.UTC);
    }
    if (value instanceof LocalTime time) {
      return Temporals.DAY_ZERO.atTime(time).atOffset(ZoneOffset.UTC);
    }
    return value instanceof LocalDateTime local
        ? local.atOffset(ZoneOffset.UTC)
        : (OffsetDateTime) value;
  }
}
