package dev.sluice.format.text;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.DatePattern;
import java.nio.charset.Charset;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How delimited text is written: the options that a statement gave, and its defaults for the rest.
 * Constructing one validates it, and each error begins with the name of the option at fault.
 *
 * @param stated values as written, without their SQL quotes
 * @param inferredColumns whether the columns were inferred, so that no value may be rounded to fit
 *     one and no field left over
 */
public record TextFormat(
    OptionSyntax syntax, Map<TextOption, String> stated, boolean inferredColumns) {
  /** The field terminators that are tried when the stated or default one does not fit. */
  public static final List<String> USUAL_SEPARATORS = List.of(",", ";", "\t", "|", "\001");

  /** What other programs write for a missing value. */
  public static final Set<String> USUAL_NULLS =
      Set.of("NULL", "null", "\\N", "NA", "N/A", "n/a", "NaN", "#N/A");

  private static final int LAST_FIRST_ROW = 999_999_999;
  private static final int MOST_FOOTER_ROWS = 1000;

  /** As every delimiter, this makes a line or a whole file one field: the idiom for JSON. */
  private static final String VERTICAL_TAB = "\013";

  private static final String INCONSISTENT_READS =
      "{\"READ_OPTIONS\":[\"ALLOW_INCONSISTENT_READS\"]}";
  private static final Pattern BLANKS = Pattern.compile("\\s");

  public TextFormat(OptionSyntax syntax, Map<TextOption, String> stated, boolean inferredColumns) {
    this.syntax = syntax;
    this.stated = Map.copyOf(stated);
    this.inferredColumns = inferredColumns;
    checkDelimiters();
    checkValues();
  }

  /**
   * The format that a statement's options describe.
   *
   * @param options values as written, by upper-case name; {@link OptionSyntax#optionNames} lists
   *     the names, and any other is refused
   */
  public static TextFormat of(OptionSyntax syntax, Map<String, String> options) {
    Map<TextOption, String> stated = new EnumMap<>(TextOption.class);
    options.forEach((name, value) -> stated.put(named(syntax, name), value));
    return new TextFormat(syntax, stated, false);
  }

  private static TextOption named(OptionSyntax syntax, String name) {
    return Stream.of(TextOption.values())
        .filter(option -> option.nameIn(syntax).equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new SluiceException(
                    ErrorCode.INVALID_OPTION,
                    "%s is not an option of text files here. Use %s."
                        .formatted(name, String.join(", ", syntax.optionNames()))));
  }

  public TextFormat with(TextOption option, String written) {
    Map<TextOption, String> changed = new EnumMap<>(TextOption.class);
    changed.putAll(stated);
    changed.put(option, written);
    return new TextFormat(syntax, changed, inferredColumns);
  }

  public TextFormat withInferredColumns() {
    return new TextFormat(syntax, stated, true);
  }

  public boolean states(TextOption option) {
    return stated.containsKey(option);
  }

  /** The option as the statement spells it, for messages. */
  public String nameOf(TextOption option) {
    return option.nameIn(syntax);
  }

  /** An option with a value, as a user would write it. */
  public String setting(TextOption option, String value) {
    return "%s = '%s'"
        .formatted(
            nameOf(option), value.replace("\t", "\\t").replace("\001", "0x01").replace("'", "''"));
  }

  public String dateAdvice() {
    return "If dates are written another way, say how with %s, such as 'dd/MM/yyyy'."
        .formatted(nameOf(TextOption.DATE_FORMAT));
  }

  public String nullAdvice(String value) {
    return "If it stands for NULL, set %s.".formatted(setting(TextOption.NULL_VALUE, value));
  }

  public String fieldTerminator() {
    return options()
        .delimiter(TextOption.FIELD_TERMINATOR, syntax == OptionSyntax.FILE_FORMAT ? "|" : ",");
  }

  /** Empty if fields are not quoted. */
  public String quote() {
    String quote =
        options().delimiter(TextOption.QUOTE, syntax == OptionSyntax.FILE_FORMAT ? "" : "\"");
    return quote.equals(VERTICAL_TAB) && fieldTerminator().equals(VERTICAL_TAB) ? "" : quote;
  }

  boolean mayHaveUndeclaredQuotes() {
    return !states(TextOption.QUOTE) && quote().isEmpty();
  }

  boolean readsWholeFiles() {
    return rowTerminator().equals(VERTICAL_TAB);
  }

  /** Empty if a row ends at any of LF, CRLF and CR. */
  public String rowTerminator() {
    String written = stated.getOrDefault(TextOption.ROW_TERMINATOR, "\n");
    return written.equals("\n") || written.equals("\\n")
        ? ""
        : options().delimiter(TextOption.ROW_TERMINATOR, "");
  }

  /** Empty if there is none. A quote escapes itself in any case. */
  public String escape() {
    String escape = options().delimiter(TextOption.ESCAPE, "");
    return escape.equals(quote()) ? "" : escape;
  }

  /** The row of each file at which its header, or else its data, begins. */
  public int firstRow() {
    return options().number(TextOption.FIRST_ROW, 1, LAST_FIRST_ROW);
  }

  public boolean headerRow() {
    return options().flag(TextOption.HEADER_ROW);
  }

  public int footerRows() {
    return options().number(TextOption.FOOTER_ROWS, 0, MOST_FOOTER_ROWS);
  }

  public boolean skipsEmptyRows() {
    return options().flag(TextOption.SKIP_EMPTY_ROWS);
  }

  /** Whether blanks around text that is not in quotes are dropped. */
  public boolean trimsSpaces() {
    return options().flag(TextOption.TRIM_SPACES);
  }

  public boolean useTypeDefault() {
    return options().flag(TextOption.USE_TYPE_DEFAULT);
  }

  /** Whether {@code ""} is an empty string rather than NULL. */
  public boolean keepsEmptyQuotes() {
    return options().choice(TextOption.PARSER_VERSION, "1.0", "2.0").equals("2.0");
  }

  /** The text that, without quotes, stands for NULL. Empty if only an empty field does. */
  public String nullValue() {
    return stated.getOrDefault(TextOption.NULL_VALUE, "");
  }

  public Optional<DatePattern> datePattern() {
    return options()
        .text(TextOption.DATE_FORMAT)
        .map(written -> DatePattern.of(written, nameOf(TextOption.DATE_FORMAT)));
  }

  public NumberStyle numberStyle() {
    return new NumberStyle(
        options().choice(TextOption.DECIMAL_SEPARATOR, ".", ",").charAt(0),
        options().choice(TextOption.THOUSANDS_SEPARATOR, "", ",", ".", " ", "'"));
  }

  public Charset charset() {
    boolean wide =
        options().choice(TextOption.DATA_FILE_TYPE, "char", "widechar").equals("widechar");
    Charset declared = options().charset(TextOption.ENCODING);
    return wide ? StatedOptions.UTF16 : declared;
  }

  /** As declared, or else as the file's extension says. */
  public Compression compression(String file) {
    String written = stated.get(TextOption.COMPRESSION);
    return written == null
        ? Compression.ofFile(file)
        : Compression.named(written)
            .orElseThrow(
                () ->
                    options()
                        .invalid(
                            TextOption.COMPRESSION,
                            "must be 'GZIP', 'Snappy', 'DefaultCodec' or 'NONE'."));
  }

  /** Whether a file may grow while it is read. */
  public boolean allowsInconsistentReads() {
    return states(TextOption.READ_OPTIONS);
  }

  private StatedOptions options() {
    return new StatedOptions(syntax, stated);
  }

  private void checkDelimiters() {
    StatedOptions options = options();
    options.require(
        !fieldTerminator().isEmpty(), TextOption.FIELD_TERMINATOR, "needs at least one character.");
    options.require(
        !"".equals(stated.get(TextOption.ROW_TERMINATOR)),
        TextOption.ROW_TERMINATOR,
        "needs at least one character.");
    options.require(escape().matches("\\p{ASCII}?"), TextOption.ESCAPE, "must be one character.");
    List<Map.Entry<TextOption, String>> marks =
        List.of(
            Map.entry(TextOption.FIELD_TERMINATOR, fieldTerminator()),
            Map.entry(TextOption.QUOTE, quote()),
            Map.entry(TextOption.ESCAPE, escape()));
    for (int i = 0; i < marks.size(); i++) {
      TextOption option = marks.get(i).getKey();
      String mark = marks.get(i).getValue();
      options.require(
          !mark.contains("\n") && !mark.contains("\r"),
          option,
          "must not contain a line break, which ends a row.");
      options.require(
          mark.equals(VERTICAL_TAB) || !begins(rowTerminator(), mark),
          TextOption.ROW_TERMINATOR,
          "and %s must differ.".formatted(nameOf(option)));
      for (Map.Entry<TextOption, String> other : marks.subList(i + 1, marks.size())) {
        options.require(
            !begins(mark, other.getValue()) && !begins(other.getValue(), mark),
            option,
            "and %s must differ, and neither may begin the other."
                .formatted(nameOf(other.getKey())));
      }
    }
  }

  private static boolean begins(String prefix, String text) {
    return !prefix.isEmpty() && text.startsWith(prefix);
  }

  /** Reading a value checks it. */
  private void checkValues() {
    StatedOptions options = options();
    firstRow();
    headerRow();
    footerRows();
    skipsEmptyRows();
    trimsSpaces();
    datePattern();
    charset();
    compression("");
    boolean secondParser = keepsEmptyQuotes();
    options.require(
        !(useTypeDefault() && secondParser),
        TextOption.USE_TYPE_DEFAULT,
        "= TRUE needs PARSER_VERSION = '1.0'.");
    NumberStyle numbers = numberStyle();
    options.require(
        numbers.thousands().indexOf(numbers.point()) < 0,
        TextOption.THOUSANDS_SEPARATOR,
        "and DECIMAL_SEPARATOR, which is '.' unless stated, must differ.");
    String readOptions = stated.getOrDefault(TextOption.READ_OPTIONS, INCONSISTENT_READS);
    options.require(
        BLANKS.matcher(readOptions).replaceAll("").equalsIgnoreCase(INCONSISTENT_READS),
        TextOption.READ_OPTIONS,
        "must be '" + INCONSISTENT_READS + "'.");
  }
}
