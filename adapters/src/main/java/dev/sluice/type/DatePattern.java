package dev.sluice.type;

import com.google.common.base.Ascii;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How a file writes every date and time: a pattern in .NET's letters, or an order such as dmy. */
public final class DatePattern {
  private static final int LONGEST_PATTERN = 100;
  private static final Pattern TOKEN =
      Pattern.compile("[.:,]?f+| ?t+| ?z+|([yMdHhms])\\1*|'[^']*'|\\\\.|.", Pattern.DOTALL);

  private static final Set<String> ORDERS = Set.of("mdy", "dmy", "ymd", "ydm", "myd", "dym");
  private static final Pattern THREE_NUMBERS =
      Pattern.compile("(\\d{1,4})[-/.](\\d{1,4})[-/.](\\d{1,4})(?!\\d)(.*)");

  private final String written;
  private final String option;
  private final boolean isOrder;
  private final Set<String> parts = new HashSet<>();
  private final Pattern pattern;

  /** Fails with INVALID_OPTION, naming the option that gave it, if the pattern is not one. */
  public static DatePattern of(String written, String option) {
    return new DatePattern(written, option);
  }

  private DatePattern(String written, String option) {
    this.written = written;
    this.option = option;
    isOrder = ORDERS.contains(Ascii.toLowerCase(written));
    pattern = isOrder ? THREE_NUMBERS : compile();
  }

  private Pattern compile() {
    if (written.length() > LONGEST_PATTERN) {
      throw invalid("it is longer than " + LONGEST_PATTERN + " characters");
    }
    List<String> tokens = tokens();
    StringBuilder regex = new StringBuilder();
    boolean timeIsOptional = false;
    for (int i = 0; i < tokens.size(); i++) {
      if (!timeIsOptional && hasDate() && isFollowedByHour(tokens, i)) {
        // One pattern serves date and datetime columns alike.
        regex.append("(?:");
        timeIsOptional = true;
      }
      regex.append(translate(tokens.get(i), isNumber(tokens, i - 1) || isNumber(tokens, i + 1)));
    }
    if (parts.contains("minute") && !parts.contains("hour")) {
      throw invalid("mm means minutes; the month is MM");
    }
    if (!parts.contains("hour") && !(parts.contains("year") && parts.contains("month"))) {
      throw invalid("it needs a year and a month, or an hour");
    }
    return Pattern.compile(regex + (timeIsOptional ? ")?" : ""));
  }

  /** Whether it only orders the numbers of a date, and leaves other spellings to CAST. */
  public boolean isOrder() {
    return isOrder;
  }

  /** None for an order such as dmy. */
  List<String> tokens() {
    return isOrder
        ? List.of()
        : TOKEN.matcher(written).results().map(token -> token.group()).toList();
  }

  /** Like {@link TextConverter#convert}, for a date or time type. */
  public Object convert(String text, DataType type) {
    Matcher match = pattern.matcher(Ascii.toUpperCase(text.strip()));
    if (isOrder) {
      return match.matches() ? reorder(match, text, type) : TextConverter.convert(text, type);
    }
    try {
      if (match.matches()) {
        return Temporals.fit(moment(match), type, text);
      }
    } catch (DateTimeException e) {
      throw mismatch(text, type);
    }
    // A pattern for dates alone says nothing of how times of day are written.
    if (type.kind() == TypeKind.TIME && !parts.contains("hour")) {
      return TextConverter.convert(text, type);
    }
    throw mismatch(text, type);
  }

  /** A date that begins with its century has the month next, unless the order is ydm. */
  private Object reorder(Matcher match, String text, DataType type) {
    String stated = Ascii.toLowerCase(written);
    String order = match.group(1).length() == 4 && !stated.equals("ydm") ? "ymd" : stated;
    String monthFirst =
        match.group(order.indexOf('m') + 1)
            + "/"
            + match.group(order.indexOf('d') + 1)
            + "/"
            + match.group(order.indexOf('y') + 1);
    try {
      if (match.group(order.indexOf('m') + 1).length() <= 2) {
        return TextConverter.convert(monthFirst + match.group(4), type);
      }
    } catch (SluiceException e) {
      throw mismatch(text, type);
    }
    throw mismatch(text, type);
  }

  private OffsetDateTime moment(Matcher match) {
    return OffsetDateTime.of(
        Temporals.year(Objects.requireNonNullElse(part(match, "year"), "1900")),
        Temporals.month(part(match, "month")),
        Temporals.number(part(match, "day"), 1),
        Temporals.hour(Temporals.number(part(match, "hour"), 0), half(match)),
        Temporals.number(part(match, "minute"), 0),
        Temporals.number(part(match, "second"), 0),
        Temporals.nanos(part(match, "fraction")),
        Temporals.offset(part(match, "offset")));
  }

  private @Nullable String part(Matcher match, String name) {
    return parts.contains(name) ? match.group(name) : null;
  }

  /** On a twelve-hour clock, a time without AM or PM is in the morning. */
  private @Nullable String half(Matcher match) {
    String half = part(match, "half");
    return half == null && parts.contains("half") && written.contains("h") ? "AM" : half;
  }

  private boolean hasDate() {
    return parts.containsAll(List.of("year", "month", "day"));
  }

  private static boolean isFollowedByHour(List<String> tokens, int index) {
    return tokens.stream()
        .skip(index)
        .filter(token -> token.matches("[yMdHhms]+"))
        .findFirst()
        .filter(token -> token.matches("[Hh]+"))
        .isPresent();
  }

  private static boolean isNumber(List<String> tokens, int index) {
    return index >= 0 && index < tokens.size() && tokens.get(index).matches("[ydHhmsf]+|MM?");
  }

  /** A leading zero may be left out, unless the number touches another and so needs its width. */
  private String translate(String token, boolean touchesNumber) {
    String number = touchesNumber && token.length() == 2 ? "\\d\\d" : "\\d\\d?";
    return switch (token) {
      case "yyyy" -> group("year", "\\d{4}");
      case "yy" -> group("year", "\\d\\d");
      case "M", "MM" -> group("month", number);
      case "MMM", "MMMM" -> group("month", "[A-Z]{3,9}");
      case "d", "dd" -> group("day", number);
      case "H", "HH", "h", "hh" -> group("hour", number);
      case "m", "mm" -> group("minute", number);
      case "s", "ss" -> group("second", number);
      case "tt", " tt" -> "(?: ?" + group("half", "[AP]M") + ")?";
      case "zzz", " zzz" -> "(?: ?" + group("offset", "Z|[+-]\\d\\d?:\\d\\d") + ")?";
      default -> fractionOrLiteral(token);
    };
  }

  private String fractionOrLiteral(String token) {
    if (token.matches("[.:,]?f{1,7}")) {
      return "(?:" + Pattern.quote(token.replace("f", "")) + group("fraction", "\\d{1,9}") + ")?";
    }
    if (token.matches("'.*'|\\\\.|[TZ\\P{Alpha}]")) {
      return Pattern.quote(Ascii.toUpperCase(literal(token)));
    }
    throw invalid(TextConverter.quote(token.strip()) + " has no meaning");
  }

  static String literal(String token) {
    return token.length() == 1 ? token : token.replaceAll("^['\\\\]|'$", "");
  }

  private String group(String name, String regex) {
    if (!parts.add(name)) {
      throw invalid("it gives the " + name + " twice (MM is the month, mm the minute)");
    }
    return "(?<" + name + ">" + regex + ")";
  }

  private SluiceException mismatch(String text, DataType type) {
    return new SluiceException(
        ErrorCode.CONVERSION,
        "Cannot convert %s to %s with %s '%s'."
            .formatted(TextConverter.quote(text), type, option, written));
  }

  private SluiceException invalid(String reason) {
    return new SluiceException(
        ErrorCode.INVALID_OPTION,
        "%s %s is not valid: %s. Use yyyy, yy, MM, MMM, dd, HH, hh, mm, ss, fff, tt and zzz, or an order such as dmy."
            .formatted(option, TextConverter.quote(written), reason));
  }
}
