package dev.sluice.catalog;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The MAX_STALENESS option: how old the rows of a database, which has no version, may be. */
public final class MaxStaleness {
  public static final String OPTION = "MAX_STALENESS";

  private static final Pattern FORM =
      Pattern.compile("(?i)\\s*(\\d{1,6})\\s*(second|minute|hour|day)s?\\s*");

  private MaxStaleness() {}

  /** Empty if the options declare none, or zero. */
  public static Optional<Duration> of(Map<String, String> options) {
    return Optional.ofNullable(options.get(OPTION))
        .map(MaxStaleness::parse)
        .filter(age -> !age.isZero());
  }

  /** What a table declares, or else its source. */
  public static Optional<Duration> of(ExternalTable table, Catalog catalog) {
    return of(
        table.options().containsKey(OPTION)
            ? table.options()
            : catalog.get(DataSource.class, table.dataSourceId()).options());
  }

  public static Duration parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new SluiceException(
          ErrorCode.INVALID_OPTION,
          "MAX_STALENESS must be a number of seconds, minutes, hours or days, such as '5 minutes'.");
    }
    return Duration.of(
        Long.parseLong(parts.group(1)),
        ChronoUnit.valueOf(parts.group(2).toUpperCase(Locale.ROOT) + "S"));
  }
}
