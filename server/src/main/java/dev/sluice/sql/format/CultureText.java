package dev.sluice.sql.format;

import com.google.common.base.CharMatcher;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.DataType;
import dev.sluice.type.TextConverter;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.Arrays;
import java.util.regex.Pattern;

/** PARSE: takes a culture's ways out of a number or date, and converts the rest as CAST does. */
public final class CultureText {
  private static final Pattern WORD = Pattern.compile("(\\p{L}{3,}+)[.,]?");
  private static final Pattern DAY_FIRST = Pattern.compile("^(\\d\\d?)[-/.](\\d\\d?)[-/.]");
  private static final Pattern PARENTHESES = Pattern.compile("^\\((.*)\\)$");
  private static final Pattern TRAILING_SIGN = Pattern.compile("^(.*)([+-])$");

  private CultureText() {}

  public static Object parse(String text, DataType type, Culture culture) {
    String plain =
        type.kind().isTemporal()
            ? date(text.strip(), culture)
            : number(text.strip(), type, culture);
    if (plain.isBlank()) {
      throw new SluiceException(
          ErrorCode.CONVERSION,
          "Cannot convert %s to %s.".formatted(TextConverter.quote(text), type));
    }
    return TextConverter.convert(plain, type);
  }

  private static String number(String text, DataType type, Culture culture) {
    String number = text;
    if (type.kind().isMoney()) {
      String symbol = culture.currency().get(0).replace("n", "").strip();
      number = PARENTHESES.matcher(number.replace(symbol, "").strip()).replaceFirst("-$1");
    }
    int point =
        number.contains(String.valueOf(culture.point()))
            ? number.indexOf(culture.point())
            : number.length();
    String fraction = number.substring(point);
    if (fraction.indexOf(culture.group()) >= 0
        || CharMatcher.forPredicate(each -> Character.getType(each) == Character.CURRENCY_SYMBOL)
            .matchesAnyOf(number)) {
      return "";
    }
    number =
        CharMatcher.is(culture.group()).removeFrom(number.substring(0, point))
            + fraction.replace(culture.point(), '.');
    number = TRAILING_SIGN.matcher(number).replaceFirst("$2$1");
    return type.kind().isInteger() ? number.replaceFirst("\\.0*+$", "") : number;
  }

  private static String date(String text, Culture culture) {
    String ordered =
        culture.writesDayFirst() ? DAY_FIRST.matcher(text).replaceFirst("$2/$1/") : text;
    return WORD.matcher(ordered)
        .replaceAll(word -> inEnglish(word.group(1), culture))
        .strip()
        .replaceFirst("^(\\d\\d?)\\. ", "$1 ");
  }

  /** A month in English; nothing for a weekday. */
  private static String inEnglish(String word, Culture culture) {
    for (DayOfWeek day : DayOfWeek.values()) {
      if (word.equalsIgnoreCase(day.getDisplayName(TextStyle.FULL, culture.names()))
          || word.equalsIgnoreCase(day.getDisplayName(TextStyle.SHORT, culture.names()))) {
        return "";
      }
    }
    return Arrays.stream(Month.values())
        .filter(
            month -> word.equalsIgnoreCase(month.getDisplayName(TextStyle.FULL, culture.names())))
        .map(Month::name)
        .findFirst()
        .orElse(word);
  }
}
