package dev.sluice.format.text;

import dev.sluice.type.TextConverter;
import java.util.Optional;

/**
 * How a file writes numbers.
 *
 * @param thousands empty if digits are not grouped
 */
public record NumberStyle(char point, String thousands) {
  static final NumberStyle PLAIN = new NumberStyle('.', "");

  private static final int GROUP = 3;

  /** The number as CAST spells it, or empty if it has a separator where this style has none. */
  Optional<String> toPlain(String number) {
    if (number.length() > TextConverter.LONGEST_VALUE) {
      return Optional.empty();
    }
    StringBuilder plain = new StringBuilder(number.length());
    boolean inFraction = false;
    for (int at = 0; at < number.length(); at++) {
      char next = number.charAt(at);
      if (next == point) {
        plain.append('.');
        inFraction = true;
      } else if (separatesThousands(next) && digits(number, at, -1) > 0) {
        int before = digits(number, at, -1);
        boolean leadingZero = number.charAt(at - before) == '0' && digits(plain) == before;
        if (inFraction || leadingZero || before > GROUP || digits(number, at, 1) != GROUP) {
          return Optional.empty();
        }
      } else if (next == '.' || next == ',') {
        return Optional.empty();
      } else {
        plain.append(next);
      }
    }
    return Optional.of(plain.toString());
  }

  /** Spreadsheets write the blank between groups as a no-break space, wide or narrow. */
  private boolean separatesThousands(char character) {
    return thousands.indexOf(character) >= 0
        || (thousands.equals(" ") && Character.isSpaceChar(character));
  }

  private static int digits(StringBuilder ending) {
    return digits(ending, ending.length(), -1);
  }

  /** How many digits lie next to a position, on one side. */
  private static int digits(CharSequence text, int position, int step) {
    int count = 0;
    for (int at = position + step;
        at >= 0 && at < text.length() && Character.isDigit(text.charAt(at));
        at += step) {
      count++;
    }
    return count;
  }
}
