package dev.sluice.type;

import com.google.common.base.Ascii;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Dates and times in the spellings that SQL Server accepts under us_english. */
final class TemporalText {
  private static final String OFFSET = " *+(?<offset>Z|[+-]\\d\\d?(?::?\\d\\d)?)?";

  /** A time of day that ends the text. An hour alone counts only with AM or PM. */
  private static final Pattern TIME =
      Pattern.compile(
          "(?:^| |(?<=\\d)T)(?<hour>\\d\\d?)(?=:| ?[AP]M)(?::(?<minute>\\d\\d?)(?::(?<second>\\d\\d?)"
              + "(?:\\.(?<fraction>\\d{0,9})|:(?<millis>\\d{1,3}))?)?)? *+(?<half>[AP]M)?"
              + OFFSET
              + "$");

  private static final String YEAR = "(?<year>\\d{4}|\\d\\d)";
  private static final String LONG_YEAR = "(?<year>\\d{4})";
  private static final String MONTH = "(?<month>\\d\\d?)";
  private static final String NAME = "(?<month>[A-Z]{3,9})";
  private static final String DAY = "(?<day>\\d\\d?)";
  private static final String NO_DAY = "(?<day>)";
  private static final String MARK = "[-/.]";
  private static final String GAP = "[-/ ,]*+";
  private static final String WIDE_GAP = "[ ,]++";

  /** The first that matches wins. */
  private static final List<Pattern> DATES =
      Stream.of(
              LONG_YEAR + MARK + MONTH + MARK + DAY + "Z?",
              MONTH + MARK + DAY + MARK + YEAR,
              YEAR + "(?<month>\\d\\d)(?<day>\\d\\d)",
              LONG_YEAR + "(?<month>)" + NO_DAY,
              NAME + GAP + LONG_YEAR + NO_DAY,
              LONG_YEAR + GAP + NAME + NO_DAY,
              NAME + GAP + DAY + WIDE_GAP + YEAR,
              DAY + GAP + NAME + GAP + YEAR,
              LONG_YEAR + GAP + NAME + GAP + DAY,
              NAME + GAP + LONG_YEAR + WIDE_GAP + DAY,
              DAY + WIDE_GAP + YEAR + GAP + NAME,
              LONG_YEAR + WIDE_GAP + DAY + GAP + NAME)
          .map(Pattern::compile)
          .toList();

  private TemporalText() {}

  static Object parse(String value, DataType type) {
    String text = Ascii.toUpperCase(value);
    Matcher time = TIME.matcher(text);
    try {
      OffsetDateTime moment =
          time.find()
              ? OffsetDateTime.of(
                  date(text.substring(0, time.start()).strip()),
                  time(time),
                  Temporals.offset(time.group("offset")))
              : OffsetDateTime.of(date(text), LocalTime.MIDNIGHT, ZoneOffset.UTC);
      return Temporals.fit(moment, type, value);
    } catch (DateTimeException e) {
      throw TextConverter.invalid(value, type);
    }
  }

  private static LocalDate date(String text) {
    if (text.isEmpty()) {
      return Temporals.DAY_ZERO;
    }
    for (Pattern pattern : DATES) {
      Matcher date = pattern.matcher(text);
      if (date.matches()) {
        return LocalDate.of(
            Temporals.year(date.group("year")),
            Temporals.month(date.group("month")),
            Temporals.number(date.group("day"), 1));
      }
    }
    throw new DateTimeException("Not a date");
  }

  private static LocalTime time(Matcher time) {
    String millis = time.group("millis");
    return LocalTime.of(
        Temporals.hour(Integer.parseInt(time.group("hour")), time.group("half")),
        Temporals.number(time.group("minute"), 0),
        Temporals.number(time.group("second"), 0),
        millis == null
            ? Temporals.nanos(time.group("fraction"))
            : Integer.parseInt(millis) * 1_000_000);
  }
}
