package dev.sluice.sql.format;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.TextConverter;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * How a .NET culture writes numbers and dates. Java's locale data differs from Windows' in too many
 * details to stand in for it, so only the names of months and days come from there.
 *
 * @param currency the positive and the negative form, with n for the number
 * @param patterns the custom pattern for each of the standard ones d, D, t, T and M
 */
public record Culture(
    String name,
    Locale names,
    char point,
    char group,
    List<String> currency,
    String percent,
    char dateSeparator,
    Map<String, String> patterns) {
  static final Culture INVARIANT =
      new Culture(
          "iv",
          Locale.US,
          '.',
          ',',
          List.of("¤n", "(¤n)"),
          " %",
          '/',
          patterns("MM/dd/yyyy", "dddd, dd MMMM yyyy", "HH:mm", "HH:mm:ss", "MMMM dd"));

  private static final ImmutableList<Culture> ALL =
      ImmutableList.of(
          new Culture(
              "en-US",
              Locale.US,
              '.',
              ',',
              List.of("$n", "($n)"),
              "%",
              '/',
              patterns("M/d/yyyy", "dddd, MMMM d, yyyy", "h:mm tt", "h:mm:ss tt", "MMMM d")),
          new Culture(
              "en-GB",
              Locale.US,
              '.',
              ',',
              List.of("£n", "-£n"),
              "%",
              '/',
              patterns("dd/MM/yyyy", "dd MMMM yyyy", "HH:mm", "HH:mm:ss", "d MMMM")),
          new Culture(
              "de-DE",
              Locale.GERMANY,
              ',',
              '.',
              List.of("n €", "-n €"),
              " %",
              '.',
              patterns("dd.MM.yyyy", "dddd, d. MMMM yyyy", "HH:mm", "HH:mm:ss", "d. MMMM")),
          INVARIANT);

  public static Culture named(String name) {
    return ALL.stream()
        .filter(
            culture ->
                Ascii.equalsIgnoreCase(culture.name, name)
                    || Ascii.equalsIgnoreCase(culture.name.substring(0, 2), name))
        .findFirst()
        .orElseThrow(
            () ->
                new SluiceException(
                    ErrorCode.NOT_SUPPORTED,
                    "The culture %s is not supported. Use one of: %s."
                        .formatted(
                            TextConverter.quote(name),
                            ALL.stream().map(Culture::name).collect(joining(", ")))));
  }

  String pattern(String standard) {
    return requireNonNull(patterns.get(standard));
  }

  boolean writesDayFirst() {
    return pattern("d").startsWith("d");
  }

  /** Refuses what Windows and Java spell differently outside English. */
  void requireEnglish(String specifier) {
    if (!names.equals(Locale.US)) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "The format specifier %s is not supported in the culture %s.".formatted(specifier, name));
    }
  }

  private static Map<String, String> patterns(
      String shortDate, String longDate, String shortTime, String longTime, String monthDay) {
    return Map.of("d", shortDate, "D", longDate, "t", shortTime, "T", longTime, "M", monthDay);
  }
}
