package dev.sluice.sql.format;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** One section of a .NET custom number pattern, such as {@code #,##0.00} or {@code 0.0E+00}. */
final class CustomNumberPattern {
  private static final Pattern EXPONENT = Pattern.compile("([Ee])([+-]?)(0+)");

  private final String literals;

  /**
   * The pattern with a quote for each quoted character, so that positions match {@link #literals}.
   */
  private final String symbols;

  /** The placeholders before the point, and after it. */
  private final String whole;

  private final String fraction;

  private final Optional<MatchResult> exponent;
  private final boolean grouped;
  private final int powerOfTen;

  private CustomNumberPattern(String literals, String symbols) {
    this.literals = literals;
    this.symbols = symbols;
    exponent = EXPONENT.matcher(symbols).results().findFirst();
    String marks = CharMatcher.anyOf("0#,.").retainFrom(EXPONENT.matcher(symbols).replaceFirst(""));
    int point = marks.contains(".") ? marks.indexOf('.') : marks.length();
    CharMatcher comma = CharMatcher.is(',');
    String beforePoint = comma.trimLeadingFrom(marks.substring(0, point));
    String unscaled = comma.trimTrailingFrom(beforePoint);
    whole = comma.removeFrom(unscaled);
    fraction = CharMatcher.anyOf("0#").retainFrom(marks.substring(point));
    grouped = unscaled.contains(",");
    // Each comma just before the point divides by a thousand.
    powerOfTen =
        2 * CharMatcher.is('%').countIn(symbols)
            + 3 * CharMatcher.is('‰').countIn(symbols)
            - 3 * (beforePoint.length() - unscaled.length());
  }

  /**
   * The sections are for positive numbers, negative ones and zero; the first fills in for others.
   */
  static String format(BigDecimal number, List<PatternToken> tokens, Culture culture) {
    String literals = tokens.stream().map(PatternToken::text).collect(joining());
    String symbols =
        tokens.stream()
            .map(token -> token.quoted() ? "'".repeat(token.length()) : token.text())
            .collect(joining());
    List<CustomNumberPattern> sections = new ArrayList<>();
    int start = 0;
    for (String section : Iterables.limit(Splitter.on(';').split(symbols), 3)) {
      sections.add(
          new CustomNumberPattern(literals.substring(start, start + section.length()), section));
      start += section.length() + 1;
    }
    IntPredicate isGiven =
        index -> index < sections.size() && !sections.get(index).symbols.isEmpty();
    boolean ownNegative = number.signum() < 0 && isGiven.test(1);
    CustomNumberPattern section = sections.get(ownNegative ? 1 : 0);
    if (section.rounded(number).signum() == 0) {
      return sections.get(isGiven.test(2) ? 2 : 0).write(BigDecimal.ZERO, culture);
    }
    return (number.signum() < 0 && !ownNegative ? "-" : "") + section.write(number.abs(), culture);
  }

  private BigDecimal rounded(BigDecimal number) {
    BigDecimal scaled = number.scaleByPowerOfTen(powerOfTen);
    return exponent.isPresent()
        ? scaled.round(new MathContext(whole.length() + fraction.length()))
        : scaled.setScale(fraction.length(), RoundingMode.HALF_UP);
  }

  private String write(BigDecimal number, Culture culture) {
    BigDecimal rounded = rounded(number);
    int power =
        exponent.isEmpty() || rounded.signum() == 0
            ? 0
            : NumberFormats.exponent(rounded) + 1 - whole.length();
    String plain =
        rounded
            .scaleByPowerOfTen(-power)
            .setScale(fraction.length(), RoundingMode.HALF_UP)
            .toPlainString();
    List<String> parts = Splitter.on('.').splitToList(plain + ".");
    CharMatcher zero = CharMatcher.is('0');
    String digits =
        Strings.padStart(
            zero.trimLeadingFrom(parts.get(0)),
            CharMatcher.is('#').trimLeadingFrom(whole).length(),
            '0');
    String decimals =
        Strings.padEnd(zero.trimTrailingFrom(parts.get(1)), fraction.lastIndexOf('0') + 1, '0');
    return layOut(digits, decimals, power, culture);
  }

  /** The first placeholder takes all the digits for which there are no others. */
  private String layOut(String digits, String decimals, int power, Culture culture) {
    StringBuilder text = new StringBuilder();
    int placesLeft = whole.length();
    int digit = 0;
    int decimal = -1;
    int exponentStart = exponent.map(MatchResult::start).orElse(-1);
    for (int i = 0; i < symbols.length(); i++) {
      char symbol = symbols.charAt(i);
      boolean isPlaceholder = symbol == '0' || symbol == '#';
      if (i == exponentStart) {
        text.append(exponentText(exponent.orElseThrow(), power));
        i = exponent.orElseThrow().end() - 1;
      } else if (decimal < 0 && (isPlaceholder || symbol == '.')) {
        placesLeft = isPlaceholder ? placesLeft - 1 : 0;
        while (digits.length() - digit > placesLeft) {
          text.append(digits.charAt(digit++));
          if (grouped && digit < digits.length() && (digits.length() - digit) % 3 == 0) {
            text.append(culture.group());
          }
        }
        if (symbol == '.') {
          decimal = 0;
          text.append(decimals.isEmpty() ? "" : String.valueOf(culture.point()));
        }
      } else if (isPlaceholder && decimal < decimals.length()) {
        text.append(decimals.charAt(decimal++));
      } else if (!isPlaceholder && symbol != ',' && symbol != '.') {
        text.append(literals.charAt(i));
      }
    }
    return text.toString();
  }

  private static String exponentText(MatchResult pattern, int power) {
    String sign = power < 0 ? "-" : pattern.group(2).replace("-", "");
    return pattern.group(1)
        + sign
        + Strings.padStart(Integer.toString(Math.abs(power)), pattern.group(3).length(), '0');
  }
}
