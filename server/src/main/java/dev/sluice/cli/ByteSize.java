package dev.sluice.cli;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a size such as {@code 512MB} or {@code 4g}. Each unit is 1024 of the one before. */
final class ByteSize implements ITypeConverter<Long> {
  private static final String UNITS = "KMGT";

  // Six digits of terabytes still fit a long.
  private static final Pattern SIZE = Pattern.compile("([1-9]\\d{0,5})([" + UNITS + "])(?:I?B)?");

  @Override
  public Long convert(String text) {
    Matcher size = SIZE.matcher(text.toUpperCase(Locale.ROOT));
    if (!size.matches()) {
      throw new TypeConversionException(
          "'" + text + "' is not a size. Give 1 to 999999 and a unit, as in 512MB or 4GB.");
    }
    return Long.parseLong(size.group(1)) << (10 * (UNITS.indexOf(size.group(2)) + 1));
  }
}
