package dev.sluice.type;

import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a size such as {@code 512MB} or {@code 4g}. Each unit is 1024 of the one before. */
public final class ByteCount {
  public static final String ADVICE = "Give 1 to 999999 and a unit, as in 512MB or 4GB.";

  private static final String UNITS = "KMGT";

  // Six digits of terabytes still fit a long.
  private static final Pattern SIZE = Pattern.compile("([1-9]\\d{0,5}) ?([" + UNITS + "])(?:I?B)?");

  private ByteCount() {}

  public static OptionalLong parse(String text) {
    Matcher size = SIZE.matcher(text.toUpperCase(Locale.ROOT));
    return size.matches()
        ? OptionalLong.of(
            Long.parseLong(size.group(1)) << (10 * (UNITS.indexOf(size.group(2)) + 1)))
        : OptionalLong.empty();
  }
}
