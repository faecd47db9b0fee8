package dev.sluice.script;

import com.google.common.base.Strings;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.error.Warning;
import dev.sluice.sql.ast.Control;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.math.BigInteger;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PRINT, THROW and RAISERROR. */
final class Messages {
  private static final int LONGEST_PRINT = 8000;
  private static final int LONGEST_ERROR = 2047;
  private static final int HIGHEST_INFORMATION = 10;
  private static final int HIGHEST_SEVERITY = 25;
  private static final int HIGHEST_STATE = 255;
  private static final int OCTAL = 8;
  private static final int HEXADECIMAL = 16;

  /** Groups: flags, width, precision and conversion. */
  private static final Pattern PLACEHOLDER =
      Pattern.compile(
          "%%|%([-+0 #]{0,5})(\\d{0,4}|\\*)(?:\\.(\\d{1,4}|\\*))?(?:h|l|I64)?([diuoxXs])");

  private final Host host;
  private final Expressions expressions;

  Messages(Host host, Expressions expressions) {
    this.host = host;
    this.expressions = expressions;
  }

  void print(Step step, Control.Print print) {
    host.warn(Warning.printed(cut(expressions.text(step, print.message()), LONGEST_PRINT)));
  }

  SluiceException thrown(Step step, Control.Throw thrown) {
    int number = expressions.integer(step, thrown.number());
    if (number < ErrorCode.RAISED.number()) {
      throw invalid("THROW takes an error number from 50000 up, and %s is not.".formatted(number));
    }
    return new RaisedError(
        number,
        RaisedError.USUAL_SEVERITY,
        state(expressions.integer(step, thrown.state())),
        cut(expressions.text(step, thrown.message()), LONGEST_ERROR),
        true);
  }

  /** A severity up to 10 gives a message and no error. */
  void raise(Step step, Control.RaiseError raise) {
    Value format = expressions.value(step, raise.format());
    if (!format.type().kind().isText()) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "RAISERROR with a message number is not supported. Give the text, or use THROW.");
    }
    List<Value> arguments =
        raise.arguments().stream().map(argument -> expressions.value(step, argument)).toList();
    String message = format(cut((String) format.content(), LONGEST_ERROR), arguments.iterator());
    int severity = Math.min(expressions.integer(step, raise.severity()), HIGHEST_SEVERITY);
    int state = expressions.integer(step, raise.state());
    if (severity > HIGHEST_INFORMATION) {
      throw new RaisedError(
          ErrorCode.RAISED.number(), severity, state(state < 0 ? 1 : state), message, false);
    }
    host.warn(Warning.printed(message));
  }

  private static String format(String format, Iterator<Value> arguments) {
    String message =
        PLACEHOLDER
            .matcher(format)
            .replaceAll(
                match ->
                    match.group(4) == null
                        ? "%"
                        : Matcher.quoteReplacement(field(match, arguments)));
    return cut(message, LONGEST_ERROR);
  }

  private static String field(MatchResult match, Iterator<Value> arguments) {
    String flags = match.group(1);
    int width = Math.max(size(match.group(2), arguments), 0);
    int precision = size(match.group(3), arguments);
    char conversion = match.group(4).charAt(0);
    Object argument = next(arguments, conversion == 's');
    String text;
    if (argument instanceof Number number) {
      String prefix = prefix(number, conversion, flags);
      boolean zeros = flags.contains("0") && !flags.contains("-") && precision < 0;
      int fewestDigits = zeros ? width - prefix.length() : precision;
      text = prefix + Strings.padStart(digits(number, conversion), fewestDigits, '0');
    } else {
      text =
          argument == null
              ? "(null)"
              : cut(argument.toString(), precision < 0 ? LONGEST_ERROR : precision);
    }
    return flags.contains("-")
        ? Strings.padEnd(text, width, ' ')
        : Strings.padStart(text, width, ' ');
  }

  private static String prefix(Number number, char conversion, String flags) {
    if (conversion == 'd' || conversion == 'i') {
      String positive = flags.contains(" ") ? " " : "";
      String sign = flags.contains("+") ? "+" : positive;
      return number.longValue() < 0 ? "-" : sign;
    }
    if (!flags.contains("#") || conversion == 'u' || number.longValue() == 0) {
      return "";
    }
    return conversion == 'o' ? "0" : "0" + conversion;
  }

  private static String digits(Number number, char conversion) {
    long unsigned =
        number instanceof Long ? number.longValue() : Integer.toUnsignedLong(number.intValue());
    return switch (conversion) {
      case 'u' -> Long.toUnsignedString(unsigned);
      case 'o' -> Long.toUnsignedString(unsigned, OCTAL);
      case 'x' -> Long.toUnsignedString(unsigned, HEXADECIMAL);
      case 'X' -> Long.toUnsignedString(unsigned, HEXADECIMAL).toUpperCase(Locale.ROOT);
      default -> BigInteger.valueOf(number.longValue()).abs().toString();
    };
  }

  /** A width or precision; negative if there is none. */
  private static int size(@Nullable String written, Iterator<Value> arguments) {
    if (written == null || written.isEmpty()) {
      return -1;
    }
    if (!written.equals("*")) {
      return Integer.parseInt(written);
    }
    return next(arguments, false) instanceof Number size
        ? Math.min(size.intValue(), LONGEST_ERROR)
        : -1;
  }

  private static @Nullable Object next(Iterator<Value> arguments, boolean text) {
    Value value = arguments.hasNext() ? arguments.next() : new Value(DataType.INT, null);
    TypeKind kind = value.type().kind();
    if (value.content() != null && !(text ? kind.isText() : kind.isInteger())) {
      throw invalid(
          "The message of RAISERROR has a place for %s, but the argument is %s. Convert it first."
              .formatted(text ? "text" : "a whole number", kind.sqlName()));
    }
    return value.content();
  }

  private static int state(int state) {
    if (state < 0 || state > HIGHEST_STATE) {
      throw invalid("An error's state must be from 0 to 255.");
    }
    return state;
  }

  private static String cut(@Nullable String text, int length) {
    if (text == null || text.length() <= length) {
      return Strings.nullToEmpty(text);
    }
    return text.substring(0, Character.isLowSurrogate(text.charAt(length)) ? length - 1 : length);
  }

  private static SluiceException invalid(String problem) {
    return new SluiceException(ErrorCode.INVALID_ARGUMENT, problem);
  }
}
