package dev.sluice.format.json;

import dev.sluice.type.TypeKind;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/** To JSON, 12, 12.0 and 1.2e1 are one number, but CAST takes each only for some types. */
final class JsonNumbers {
  private static final Pattern EXPONENT = Pattern.compile("[^eE]++[eE][+-]?\\d{1,2}");
  private static final Pattern UNSIGNED_EXPONENT = Pattern.compile("[eE](?=\\d)");

  private JsonNumbers() {}

  static String spell(String number, TypeKind kind) {
    boolean hasExponent = number.indexOf('e') >= 0 || number.indexOf('E') >= 0;
    if (kind.isFloating()) {
      return hasExponent ? UNSIGNED_EXPONENT.matcher(number).replaceFirst("e+") : number;
    }
    return (hasExponent ? EXPONENT.matcher(number).matches() : kind.isInteger())
        ? new BigDecimal(number).stripTrailingZeros().toPlainString()
        : number;
  }
}
