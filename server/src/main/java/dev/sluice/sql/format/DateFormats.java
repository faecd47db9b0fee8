package dev.sluice.sql.format;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Dates and times as FORMAT writes them. The result is null where .NET would reject the pattern.
 */
public final class DateFormats {
  private static final int FRACTION_DIGITS = 7;

  private DateFormats() {}

  /** A value of any temporal type but time. Only a datetimeoffset has an offset other than zero. */
  public static @Nullable String date(
      OffsetDateTime moment, boolean hasOffset, String pattern, Culture culture) {
    if (pattern.length() > 1) {
      return custom(moment, hasOffset, pattern, culture);
    }
    OffsetDateTime utc = moment.withOffsetSameInstant(ZoneOffset.UTC);
    return switch (pattern) {
      case "o", "O" -> custom(moment, hasOffset, "yyyy-MM-ddTHH:mm:ss.fffffffK", Culture.INVARIANT);
      case "s" -> custom(moment, hasOffset, "yyyy-MM-ddTHH:mm:ss", Culture.INVARIANT);
      case "u" -> custom(utc, hasOffset, "yyyy-MM-dd HH:mm:ssZ", Culture.INVARIANT);
      case "r", "R" -> custom(utc, hasOffset, "ddd, dd MMM yyyy HH:mm:ss 'GMT'", Culture.INVARIANT);
      case "U" -> hasOffset ? null : date(moment, false, "F", culture);
      case "" -> date(moment, hasOffset, "G", culture) + (hasOffset ? " " + offset(moment, 3) : "");
      default -> {
        String expanded = expand(pattern, culture);
        yield expanded == null ? null : custom(moment, hasOffset, expanded, culture);
      }
    };
  }

  /** A time, which .NET takes for a TimeSpan: hh counts to 23, and other text must be escaped. */
  public static @Nullable String time(LocalTime time, String pattern, Culture culture) {
    OffsetDateTime moment = time.atDate(LocalDate.EPOCH).atOffset(ZoneOffset.UTC);
    String point = "'" + culture.point() + "'";
    boolean whole = time.equals(time.withNano(0));
    return switch (pattern) {
      case "", "c", "t", "T" ->
          custom(moment, false, whole ? "HH:mm:ss" : "HH:mm:ss.fffffff", culture);
      case "g" -> custom(moment, false, whole ? "H:mm:ss" : "H:mm:ss" + point + "FFFFFFF", culture);
      case "G" -> custom(moment, false, "0:HH:mm:ss" + point + "fffffff", culture);
      default ->
          pattern.length() == 1
              ? null
              : write(
                  pattern,
                  token ->
                      switch (token.symbol()) {
                        case 'h' ->
                            token.length() > 2 ? null : padded(time.getHour(), token.length());
                        case 'd' -> padded(0, token.length());
                        case 'm', 's' ->
                            token.length() > 2 ? null : field(moment, false, token, culture);
                        case 'f', 'F', '%', '\'' -> field(moment, false, token, culture);
                        default -> null;
                      });
    };
  }

  private static @Nullable String expand(String standard, Culture culture) {
    return switch (standard) {
      case "d", "D", "t", "T", "M" -> culture.pattern(standard);
      case "m" -> culture.pattern("M");
      case "f" -> culture.pattern("D") + " " + culture.pattern("t");
      case "F" -> culture.pattern("D") + " " + culture.pattern("T");
      case "g" -> culture.pattern("d") + " " + culture.pattern("t");
      case "G" -> culture.pattern("d") + " " + culture.pattern("T");
      case "y", "Y" -> culture.equals(Culture.INVARIANT) ? "yyyy MMMM" : "MMMM yyyy";
      default -> null;
    };
  }

  private static @Nullable String custom(
      OffsetDateTime moment, boolean hasOffset, String pattern, Culture culture) {
    return write(pattern, token -> field(moment, hasOffset, token, culture));
  }

  private static @Nullable String write(
      String pattern, Function<PatternToken, @Nullable String> fields) {
    Optional<List<PatternToken>> tokens = PatternToken.split(pattern);
    if (tokens.isEmpty()) {
      return null;
    }
    StringBuilder text = new StringBuilder();
    for (PatternToken token : tokens.get()) {
      String field = fields.apply(token);
      if (field == null) {
        return null;
      }
      if (token.symbol() == 'F'
          && field.isEmpty()
          && !text.isEmpty()
          && text.charAt(text.length() - 1) == '.') {
        text.setLength(text.length() - 1);
      }
      text.append(field);
    }
    return text.toString();
  }

  private static @Nullable String field(
      OffsetDateTime moment, boolean hasOffset, PatternToken token, Culture culture) {
    int count = token.length();
    int width = Math.min(count, 2);
    if (token.symbol() == 't'
        || token.symbol() == 'g'
        || (count == 3 && "dM".indexOf(token.symbol()) >= 0)) {
      culture.requireEnglish(token.text());
    }
    TextStyle style = count == 3 ? TextStyle.SHORT : TextStyle.FULL;
    return switch (token.symbol()) {
      case 'y' -> padded(count <= 2 ? moment.getYear() % 100 : moment.getYear(), count);
      case 'M' ->
          count <= 2
              ? padded(moment.getMonthValue(), count)
              : moment.getMonth().getDisplayName(style, culture.names());
      case 'd' ->
          count <= 2
              ? padded(moment.getDayOfMonth(), count)
              : moment.getDayOfWeek().getDisplayName(style, culture.names());
      case 'H' -> padded(moment.getHour(), width);
      case 'h' -> padded(moment.get(ChronoField.CLOCK_HOUR_OF_AMPM), width);
      case 'm' -> padded(moment.getMinute(), width);
      case 's' -> padded(moment.getSecond(), width);
      case 'f', 'F' -> count > FRACTION_DIGITS ? null : fraction(moment, token);
      case 't' -> (moment.getHour() < 12 ? "AM" : "PM").substring(0, width);
      case 'z' -> offset(moment, count);
      case 'K' -> hasOffset ? offset(moment, 3).repeat(count) : "";
      case 'g' -> "A.D.";
      case '/' -> token.text().replace('/', culture.dateSeparator());
      case '%' -> count == 1 ? "" : null;
      default -> token.text();
    };
  }

  private static String fraction(OffsetDateTime moment, PatternToken token) {
    String digits = padded(moment.getNano(), 9).substring(0, token.length());
    return token.symbol() == 'F' ? CharMatcher.is('0').trimTrailingFrom(digits) : digits;
  }

  private static String offset(OffsetDateTime moment, int count) {
    int minutes = moment.getOffset().getTotalSeconds() / 60;
    String hours = (minutes < 0 ? "-" : "+") + padded(Math.abs(minutes) / 60, Math.min(count, 2));
    return count <= 2 ? hours : hours + ":" + padded(Math.abs(minutes) % 60, 2);
  }

  private static String padded(int number, int width) {
    return Strings.padStart(Integer.toString(number), width, '0');
  }
}
