package dev.sluice.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the values of options as they were written. Each error begins with the option's name. */
record StatedOptions(OptionSyntax syntax, Map<TextOption, String> values) {
  /** Little-endian, unless a byte order mark says otherwise. */
  static final Charset UTF16 = Charset.forName("x-UTF-16LE-BOM");

  private static final Pattern HEX = Pattern.compile("(?:0[xX](?:\\p{XDigit}{2})++)++");
  private static final int LONGEST_DELIMITER = 64;

  /** The Windows code pages that Java does not know as cp and their number. */
  private static final Map<String, String> CODE_PAGES =
      Map.ofEntries(
          Map.entry("ACP", "windows-1252"),
          Map.entry("OEM", "IBM437"),
          Map.entry("RAW", "UTF-8"),
          Map.entry("65001", "UTF-8"),
          Map.entry("1201", "UTF-16BE"),
          Map.entry("874", "MS874"),
          Map.entry("932", "MS932"),
          Map.entry("949", "MS949"),
          Map.entry("950", "MS950"),
          Map.entry("10000", "MacRoman"),
          Map.entry("20127", "US-ASCII"),
          Map.entry("20866", "KOI8-R"),
          Map.entry("28605", "ISO-8859-15"),
          Map.entry("54936", "GB18030"));

  StatedOptions {
    values = Map.copyOf(values);
  }

  Optional<String> text(TextOption option) {
    return Optional.ofNullable(values.get(option));
  }

  /** Decodes {@code \t}, {@code \n}, {@code \r} and hex such as {@code 0x7E0x7E}. */
  String delimiter(TextOption option, String unstated) {
    String written = values.getOrDefault(option, unstated);
    require(
        written.length() <= LONGEST_DELIMITER,
        option,
        "may have at most " + LONGEST_DELIMITER + " characters.");
    if (!HEX.matcher(written).matches()) {
      return written.replace("\\t", "\t").replace("\\n", "\n").replace("\\r", "\r");
    }
    byte[] bytes = HexFormat.of().parseHex(written.replaceAll("0[xX]", ""));
    require(Utf8.isWellFormed(bytes), option, "in hex must spell UTF-8 characters.");
    return new String(bytes, UTF_8);
  }

  boolean flag(TextOption option) {
    String written = values.getOrDefault(option, "FALSE");
    boolean flag = Boolean.parseBoolean(written);
    require(flag || written.equalsIgnoreCase("FALSE"), option, "must be TRUE or FALSE.");
    return flag;
  }

  /** The lowest, if unstated. */
  int number(TextOption option, int lowest, int highest) {
    String written = values.getOrDefault(option, Integer.toString(lowest));
    int number = written.matches("\\d{1,9}") ? Integer.parseInt(written) : -1;
    require(
        number >= lowest && number <= highest,
        option,
        "must be a whole number from %s to %s.".formatted(lowest, highest));
    return number;
  }

  /** The first choice, if unstated. */
  String choice(TextOption option, String... choices) {
    String written = Ascii.toLowerCase(values.getOrDefault(option, choices[0]));
    List<String> allowed = List.of(choices);
    if (!allowed.contains(written)) {
      throw invalid(
          option, allowed.stream().collect(Collectors.joining("' or '", "must be '", "'.")));
    }
    return written;
  }

  Charset charset(TextOption option) {
    String name = Ascii.toUpperCase(values.getOrDefault(option, "UTF8"));
    if (name.matches("UTF-?16|1200")) {
      return UTF16;
    }
    try {
      return Charset.forName(
          CODE_PAGES
              .getOrDefault(name, name)
              .replaceFirst("^2859(\\d)$", "ISO-8859-$1")
              .replaceFirst("^(\\d\\d)$", "cp0$1")
              .replaceFirst("^(\\d+)$", "cp$1"));
    } catch (IllegalArgumentException e) {
      throw invalid(
          option, "must name an encoding, such as 'UTF8', 'UTF16', '1252' or 'ISO-8859-1'.");
    }
  }

  void require(boolean condition, TextOption option, String problem) {
    if (!condition) {
      throw invalid(option, problem);
    }
  }

  SluiceException invalid(TextOption option, String problem) {
    return new SluiceException(ErrorCode.INVALID_OPTION, option.nameIn(syntax) + " " + problem);
  }
}
