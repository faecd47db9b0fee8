package dev.sluice.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Utf8;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.text.TextFormat;
import dev.sluice.scan.Layout;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.type.DatePattern;
import dev.sluice.type.DateSpelling;
import dev.sluice.type.TextConverter;
import dev.sluice.type.TypeKind;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Spells values as the fields of one text format, so that reading them in that format gives the
 * same values. Where no spelling does, it fails and names the option that would allow one.
 */
final class TextFields {
  private static final CharMatcher LINE_BREAKS = CharMatcher.anyOf("\r\n");
  private static final String BYTE_ORDER_MARK = "\uFEFF";
  private static final String ADD_QUOTES = "Add STRING_DELIMITER = '\"' to the file format.";
  private static final String ADD_NULL = "Add NULL_VALUE = 'NULL' to the file format.";

  private final TextFormat format;
  private final String terminator;
  private final String rowTerminator;
  private final String quote;
  private final String escape;
  private final String nullValue;
  private final String nullField;
  private final Charset charset;
  private final boolean unicode;
  private final boolean keepsEmptyQuotes;
  private final boolean usesTypeDefault;
  private final boolean trimsSpaces;

  TextFields(TextFormat format) {
    this.format = format;
    terminator = format.fieldTerminator();
    rowTerminator = format.rowTerminator().isEmpty() ? "\n" : format.rowTerminator();
    quote = format.quote();
    escape = format.escape();
    nullValue = format.nullValue();
    charset = format.charset();
    unicode = charset.name().contains("UTF");
    keepsEmptyQuotes = format.keepsEmptyQuotes() && !quote.isEmpty();
    usesTypeDefault = format.useTypeDefault();
    trimsSpaces = format.trimsSpaces();
    // An empty field is NULL too, and serves where the word for it would be cut or changed.
    nullField =
        fitsBare(nullValue)
                && (escape.isEmpty() || !nullValue.contains(escape))
                && isEncodable(nullValue)
            ? nullValue
            : "";
  }

  String rowTerminator() {
    return rowTerminator;
  }

  /** Turns a column's values into fields. */
  Function<@Nullable Object, String> of(Column column) {
    Function<Object, String> spelling = spelling(column);
    boolean verbatim = Layout.of(column.type()) == Layout.BYTES;
    return value -> {
      if (value == null) {
        return absent(column);
      }
      String text = spelling.apply(value);
      // Quotes tell only text apart from the word for NULL.
      if (!verbatim && text.equals(nullValue)) {
        throw refusal(column, text + " apart from NULL", "Choose another NULL_VALUE.");
      }
      return field(text, verbatim, column);
    };
  }

  boolean holdsNothing(String field) {
    return field.isBlank() || (field.length() == 2 * quote.length() && field.equals(quote + quote));
  }

  String heading(Column column) {
    return field(column.name(), false, column);
  }

  /** What to write for a row whose fields hold only blanks or quotes, which readers may skip. */
  String emptyRow(String row, List<Column> columns) {
    if (format.skipsEmptyRows()) {
      throw refusal(columns.get(0), "a row without values", "Set SKIP_EMPTY_ROWS = FALSE.");
    }
    if (!CharMatcher.is(' ').matchesAllOf(row)) {
      return row;
    }
    if (quote.isEmpty() || (keepsEmptyQuotes && Layout.of(columns.get(0).type()) == Layout.BYTES)) {
      throw refusal(
          columns.get(0),
          "a blank line, which is skipped",
          quote.isEmpty() ? ADD_QUOTES : ADD_NULL);
    }
    return quote + quote + row;
  }

  private Function<Object, String> spelling(Column column) {
    DataType type = column.type();
    if (type.kind().isBinary()) {
      return value -> binary((byte[]) value, column);
    }
    Function<Object, String> plain = ValueText.of(type);
    if (type.kind().isNumeric()) {
      char point = format.numberStyle().point();
      return plain.andThen(number -> number.replace('.', point));
    }
    return format
        .datePattern()
        .filter(pattern -> type.kind().isTemporal())
        .map(pattern -> dates(pattern, plain, column))
        .orElse(plain);
  }

  private static Function<Object, String> dates(
      DatePattern pattern, Function<Object, String> plain, Column column) {
    DateSpelling spelling = new DateSpelling(pattern, column.type());
    return value ->
        spelling
            .of(value, plain.apply(value))
            .orElseThrow(
                () ->
                    refusal(
                        column,
                        plain.apply(value) + " exactly",
                        "Add what it lacks to DATE_FORMAT, leave that out, or CAST the column."));
  }

  /** A binary field is read as the bytes of its text. */
  private static String binary(byte[] value, Column column) {
    if (!Utf8.isWellFormed(value)) {
      throw refusal(
          column,
          "bytes that are not UTF-8",
          "Use FORMAT_TYPE = PARQUET, or CONVERT(varchar(max), value, 2) to write hex digits.");
    }
    return new String(value, UTF_8);
  }

  private String absent(Column column) {
    if (usesTypeDefault && column.type().kind() != TypeKind.UNIQUEIDENTIFIER) {
      throw refusal(column, "NULL", "Set USE_TYPE_DEFAULT = FALSE in the file format.");
    }
    return nullField;
  }

  private String field(String text, boolean prefersQuotes, Column column) {
    if (text.isEmpty()) {
      return empty(column);
    }
    if (!isEncodable(text)) {
      throw refusal(column, TextConverter.quote(text), "Set ENCODING = 'UTF8' in the file format.");
    }
    String escaped = escape.isEmpty() ? text : text.replace(escape, escape + escape);
    if (prefersQuotes && fitsQuotes(escaped)) {
      return quoted(escaped);
    }
    if (fitsBare(escaped) && !text.equals(nullValue)) {
      return escaped;
    }
    if (fitsQuotes(escaped)) {
      return quoted(escaped);
    }
    throw refusal(
        column,
        TextConverter.quote(text),
        quote.isEmpty() ? ADD_QUOTES : "Use a STRING_DELIMITER of one character, such as '\"'.");
  }

  private String empty(Column column) {
    if (usesTypeDefault) {
      return "";
    }
    if (!keepsEmptyQuotes) {
      throw refusal(
          column,
          "an empty value apart from NULL",
          "Add %sPARSER_VERSION = '2.0' to the file format, or write NULLIF(value, '')."
              .formatted(quote.isEmpty() ? "STRING_DELIMITER = '\"' and " : ""));
    }
    return quote + quote;
  }

  private boolean isEncodable(String text) {
    return unicode || new String(text.getBytes(charset), charset).equals(text);
  }

  private boolean fitsBare(String text) {
    return LINE_BREAKS.matchesNoneOf(text)
        && endsAt(terminator, text)
        && endsAt(rowTerminator, text)
        && !text.startsWith(BYTE_ORDER_MARK)
        && !(trimsSpaces && text.strip().length() < text.length())
        && (quote.isEmpty() || !(text + terminator).stripLeading().startsWith(quote));
  }

  /** A longer delimiter could begin in the end of the text, as ~~ does after a~. */
  private boolean fitsQuotes(String text) {
    if (quote.length() <= 1) {
      return !quote.isEmpty();
    }
    List<String> betweenQuotes = Splitter.on(quote).splitToList(text);
    return endsAt(quote, betweenQuotes.get(betweenQuotes.size() - 1));
  }

  private String quoted(String text) {
    return quote + text.replace(quote, quote + quote) + quote;
  }

  /** Whether a reader that looks for the mark finds it only after the text. */
  private static boolean endsAt(String mark, String text) {
    return mark.length() == 1 ? !text.contains(mark) : (text + mark).indexOf(mark) == text.length();
  }

  private static SluiceException refusal(Column column, String what, String advice) {
    return new SluiceException(
        ErrorCode.INVALID_OPTION,
        "The file format cannot hold %s, in column %s. %s".formatted(what, column.name(), advice));
  }
}
