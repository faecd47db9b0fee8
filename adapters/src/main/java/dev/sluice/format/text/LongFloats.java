package dev.sluice.format.text;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.util.OptionalDouble;

/**
 * Reads floats as programs print them, with an exponent or all 17 digits. The JDK's parser and
 * printer take many times as long as Jackson's. It declines all other spellings.
 */
final class LongFloats {
  private static final int MOST_DIGITS = 17;
  private static final int LONGEST_EXPONENT = "e-99".length();
  private static final int LONGEST_TEXT = 40;

  private LongFloats() {}

  /** With {@code exact}, it also declines text that is not how its float would be printed. */
  static OptionalDouble read(String text, boolean exact) {
    if (text.length() > LONGEST_TEXT || !isPrinted(text)) {
      return OptionalDouble.empty();
    }
    double value = NumberInput.parseDouble(text, true);
    long digits = exact ? significantDigits(text) : 0;
    return !exact
            || (digits >= 0 && digits == significantDigits(NumberOutput.toString(value, true)))
        ? OptionalDouble.of(value)
        : OptionalDouble.empty();
  }

  /** Digits without a leading zero, then perhaps a fraction, then perhaps a signed exponent. */
  private static boolean isPrinted(String text) {
    int start = text.startsWith("-") ? 1 : 0;
    int at = skipDigits(text, start);
    if (at == start || (at > start + 1 && text.charAt(start) == '0')) {
      return false;
    }
    if (text.startsWith(".", at) && skipDigits(text, at + 1) > at + 1) {
      at = skipDigits(text, at + 1);
    }
    int rest = text.length() - at;
    return rest == 0
        || (rest > 2
            && rest <= LONGEST_EXPONENT
            && "eE".indexOf(text.charAt(at)) >= 0
            && "+-".indexOf(text.charAt(at + 1)) >= 0
            && skipDigits(text, at + 2) == text.length());
  }

  private static int skipDigits(String text, int from) {
    int at = from;
    while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
      at++;
    }
    return at;
  }

  /** Those before the exponent, without zeros at either end; -1 if there are too many. */
  private static long significantDigits(String number) {
    long digits = 0;
    int count = 0;
    for (int at = 0; at < number.length() && number.charAt(at) <= '9'; at++) {
      if (number.charAt(at) >= '0') {
        digits = 10 * digits + number.charAt(at) - '0';
        count += digits == 0 ? 0 : 1;
      }
      if (count > MOST_DIGITS) {
        return -1;
      }
    }
    while (digits != 0 && digits % 10 == 0) {
      digits /= 10;
    }
    return digits;
  }
}
