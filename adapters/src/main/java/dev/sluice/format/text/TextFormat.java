package dev.sluice.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.DatePattern;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The options of a delimited text format. Constructing one validates it.
 *
 * @param fieldTerminator as the user wrote it: {@code \t} and hex such as {@code 0x7E0x7E} are
 *     decoded when reading
 * @param stringDelimiter likewise; null if none was declared, and empty if quotes are declared to
 *     be ordinary characters
 * @param encoding UTF8 or UTF16
 */
public record TextFormat(
    String fieldTerminator,
    @Nullable String stringDelimiter,
    int firstRow,
    boolean useTypeDefault,
    @Nullable String dateFormat,
    String encoding,
    boolean gzip,
    String parserVersion) {
  private static final Pattern HEX = Pattern.compile("(?:0[xX](?:\\p{XDigit}{2})++)++");
  private static final int LONGEST_DELIMITER = 64;
  private static final int LAST_FIRST_ROW = 15;
  private static final List<String> OPTIONS =
      List.of(
          "FIELD_TERMINATOR",
          "STRING_DELIMITER",
          "FIRST_ROW",
          "USE_TYPE_DEFAULT",
          "DATE_FORMAT",
          "ENCODING",
          "PARSER_VERSION");

  public TextFormat {
    encoding = encoding.toUpperCase(Locale.ROOT).replace("-", "");
    String terminator = decode("FIELD_TERMINATOR", fieldTerminator);
    String quote = stringDelimiter == null ? "" : decode("STRING_DELIMITER", stringDelimiter);
    require(!terminator.isEmpty(), "FIELD_TERMINATOR needs at least one character.");
    require(
        quote.isEmpty() || !(quote.startsWith(terminator) || terminator.startsWith(quote)),
        "FIELD_TERMINATOR and STRING_DELIMITER must differ, and neither may begin the other.");
    require(firstRow >= 1 && firstRow <= LAST_FIRST_ROW, "FIRST_ROW must be from 1 to 15.");
    require(
        encoding.equals("UTF8") || encoding.equals("UTF16"), "ENCODING must be 'UTF8' or 'UTF16'.");
    require(
        parserVersion.equals("1.0") || parserVersion.equals("2.0"),
        "PARSER_VERSION must be '1.0' or '2.0'.");
    require(
        !(useTypeDefault && parserVersion.equals("2.0")),
        "USE_TYPE_DEFAULT = TRUE needs PARSER_VERSION = '1.0'.");
    if (dateFormat != null) {
      DatePattern.of(dateFormat);
    }
  }

  /**
   * The format that FORMAT_OPTIONS describe, with PolyBase's defaults for the rest.
   *
   * @param options values as written, without their SQL quotes, by upper-case option name
   */
  public static TextFormat of(Map<String, String> options, boolean gzip) {
    for (String name : options.keySet()) {
      require(
          OPTIONS.contains(name),
          "%s is not a format option. Use %s.".formatted(name, String.join(", ", OPTIONS)));
    }
    String firstRow = options.getOrDefault("FIRST_ROW", "1");
    require(firstRow.matches("\\d{1,9}"), "FIRST_ROW must be from 1 to 15.");
    String typeDefault = options.getOrDefault("USE_TYPE_DEFAULT", "FALSE");
    require(typeDefault.matches("(?i)TRUE|FALSE"), "USE_TYPE_DEFAULT must be TRUE or FALSE.");
    return new TextFormat(
        options.getOrDefault("FIELD_TERMINATOR", "|"),
        options.get("STRING_DELIMITER"),
        Integer.parseInt(firstRow),
        Boolean.parseBoolean(typeDefault),
        options.get("DATE_FORMAT"),
        options.getOrDefault("ENCODING", "UTF8"),
        gzip,
        options.getOrDefault("PARSER_VERSION", "1.0"));
  }

  byte[] terminatorBytes() {
    return decode("FIELD_TERMINATOR", fieldTerminator).getBytes(UTF_8);
  }

  /** Empty if fields are not quoted. */
  byte[] quoteBytes() {
    return decode("STRING_DELIMITER", Objects.requireNonNullElse(stringDelimiter, ""))
        .getBytes(UTF_8);
  }

  private static String decode(String option, String written) {
    require(
        written.length() <= LONGEST_DELIMITER,
        "%s may have at most %s characters.".formatted(option, LONGEST_DELIMITER));
    String text = written.replace("\\t", "\t").replace("\\n", "\n").replace("\\r", "\r");
    if (HEX.matcher(written).matches()) {
      byte[] bytes = HexFormat.of().parseHex(written.replaceAll("0[xX]", ""));
      require(Utf8.isWellFormed(bytes), option + " in hex must spell UTF-8 characters.");
      text = new String(bytes, UTF_8);
    }
    require(
        !text.contains("\n") && !text.contains("\r"),
        option + " must not contain a line break, which ends a row.");
    return text;
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new SluiceException(ErrorCode.INVALID_OPTION, problem);
    }
  }
}
