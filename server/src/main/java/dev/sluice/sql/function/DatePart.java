package dev.sluice.sql.function;

import static dev.sluice.database.Product.MARIADB;
import static dev.sluice.database.Product.MYSQL;
import static dev.sluice.database.Product.POSTGRESQL;
import static dev.sluice.database.Product.SQL_SERVER;
import static dev.sluice.database.Product.TRINO;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.sql.expr.TemporalSql;
import java.util.Arrays;
import java.util.Locale;

/** The units of DATEPART, DATEADD and DATEDIFF. For DATEDIFF, weeks always begin on Sunday. */
enum DatePart {
  YEAR("year(@)", "yy", "yyyy"),
  QUARTER("quarter(@)", "qq", "q"),
  MONTH("month(@)", "mm", "m"),
  DAYOFYEAR("dayofyear(@)", "dy", "y", "doy"),
  DAY("day(@)", "dd", "d"),
  WEEK("(dayofyear(@) + (dayofweek(date_trunc('year', @)) + 7 - $1) % 7 + 6) // 7", "wk", "ww"),
  ISO_WEEK("week(@)", "isowk", "isoww"),
  WEEKDAY("(dayofweek(@) + 7 - $1) % 7 + 1", "dw", "w"),
  HOUR("hour(@)", "hh"),
  MINUTE("minute(@)", "mi", "n"),
  SECOND("second(@)", "ss", "s"),
  MILLISECOND("millisecond(@) % 1000", "ms"),
  MICROSECOND("microsecond(@) % 1000000", "mcs"),
  NANOSECOND("microsecond(@) % 1000000 * 1000", "ns"),
  TZOFFSET("@", "tz");

  private final String extraction;
  private final ImmutableList<String> abbreviations;

  DatePart(String extraction, String... abbreviations) {
    this.extraction = extraction;
    this.abbreviations = ImmutableList.copyOf(abbreviations);
  }

  static DatePart named(String word) {
    String lower = word.toLowerCase(Locale.ROOT);
    return Arrays.stream(values())
        .filter(part -> part.sqlName().equals(lower) || part.abbreviations.contains(lower))
        .findFirst()
        .orElseThrow(
            () ->
                new SluiceException(
                    ErrorCode.INVALID_ARGUMENT,
                    "'%s' is not a datepart. Use one of: %s."
                        .formatted(
                            word,
                            Arrays.stream(values())
                                .map(DatePart::sqlName)
                                .collect(joining(", ")))));
  }

  String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean isTimeOfDay() {
    return compareTo(HOUR) >= 0;
  }

  /** Engine SQL for this part of a timestamp. For week and weekday, {@code $1} is DATEFIRST. */
  String of(String timestamp) {
    return extraction.replace("@", timestamp);
  }

  /** The operator that extracts this part, with what databases are sent for it. */
  ScalarOperator withSourceTemplates(ScalarOperator operator) {
    if (this != YEAR && this != QUARTER && this != MONTH && this != DAY) {
      return operator;
    }
    ScalarOperator sent =
        operator
            .sentAs("CAST(EXTRACT(" + name() + " FROM $0) AS integer)", POSTGRESQL, TRINO)
            .sentAs((this == DAY ? "DAYOFMONTH" : name()) + "($0)", MARIADB, MYSQL);
    return this == QUARTER ? sent : sent.sentAs(name() + "($0)", SQL_SERVER);
  }

  /** Engine SQL for an interval of so many of this unit. */
  String interval(String count) {
    return switch (this) {
      case YEAR -> "to_years(" + count + ")";
      case QUARTER -> "to_quarters(" + count + ")";
      case MONTH -> "to_months(" + count + ")";
      case NANOSECOND -> "to_microseconds(CAST(" + count + " / 1000 AS BIGINT))";
      default -> "to_microseconds(CAST(" + count + " AS BIGINT) * " + micros() + ")";
    };
  }

  /**
   * Engine SQL that numbers the units from a fixed start, so that a difference counts boundaries.
   */
  String unitNumber(String timestamp) {
    String micros = "(epoch_us(" + timestamp + ") - (" + TemporalSql.YEAR_0 + "))";
    return switch (this) {
      case YEAR -> of(timestamp);
      case QUARTER -> "(year(@) * 4 + quarter(@))".replace("@", timestamp);
      case MONTH -> "(year(@) * 12 + month(@))".replace("@", timestamp);
      // The year 0 began on a Saturday.
      case WEEK -> "((" + micros + " // " + TemporalSql.MICROS_PER_DAY + " + 6) // 7)";
      case NANOSECOND -> "(CAST(" + micros + " AS HUGEINT) * 1000)";
      default -> "(" + micros + " // " + micros() + ")";
    };
  }

  SluiceException notFor(String functions) {
    return new SluiceException(
        ErrorCode.INVALID_ARGUMENT,
        "The datepart " + sqlName() + " does not apply to " + functions + ".");
  }

  long micros() {
    return switch (this) {
      case WEEK -> 7 * TemporalSql.MICROS_PER_DAY;
      case DAYOFYEAR, DAY, WEEKDAY -> TemporalSql.MICROS_PER_DAY;
      case HOUR -> 60 * TemporalSql.MICROS_PER_MINUTE;
      case MINUTE -> TemporalSql.MICROS_PER_MINUTE;
      case SECOND -> 1_000_000;
      case MILLISECOND -> 1000;
      case MICROSECOND -> 1;
      default -> throw notFor("DATEADD or DATEDIFF");
    };
  }
}
