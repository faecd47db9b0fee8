package dev.sluice.format.text;


import com.google.common.base.CharMatcher;
import dev.sluice.type.TypeKind;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names the likely cause when a row does not fit the format that was declared. */
final class Diagnosis {
  static final String QUOTE_ADVICE =
      "If the file quotes its fields, set STRING_DELIMITER = '\"'; if quotes are part of the text, set STRING_DELIMITER = ''.";

  private static final List<String> SEPARATORS = List.of(",", ";", "\t", "|", "\001");
  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"");
  private static final Pattern NUMBER_WITH_COMMA = Pattern.compile("[+-]?[\\d. ]*+,[\\d,.]++");
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

  private final TextFormat format;
  private final List<FieldReader> readers;

  Diagnosis(TextFormat format, List<FieldReader> readers) {
    this.format = format;
    this.readers = readers;
  }

  /** The place, column, value and reason of a rejection, and its likely cause. */
  String explain(RowSplitter row, RowConverter.Fault fault, boolean isFirstRow) {
    FieldReader reader = fault.reader();
    String cause =
        otherSeparator(row)
            .or(
                () ->
                    isFirstRow && looksLikeHeading(row)
                        ? Optional.of(headingAdvice(row))
                        : Optional.empty())
            .or(() -> quoting(row, reader))
            .or(() -> reader == null ? trailingTerminator(row) : spelling(row, reader))
            .map(sentence -> " " + sentence)
            .orElse("");
    String column = reader == null ? "" : ", column " + reader.column().name();
    return row.place() + column + ": " + fault.reason() + cause;
  }

  /** Advice, if the row has too few fields and another separator would give it enough. */
  Optional<String> otherSeparator(RowSplitter row) {
    if (row.fieldCount() >= readers.size()) {
      return Optional.empty();
    }
    String unquoted = QUOTED.matcher(row.rowText()).replaceAll("");
    String declared = format.fieldTerminator();
    Function<String, Integer> surplus =
        separator -> CharMatcher.anyOf(separator).countIn(unquoted) + 1 - readers.size();
    return SEPARATORS.stream()
        .filter(separator -> !separator.equals(declared) && surplus.apply(separator) >= 0)
        .min(Comparator.comparing(surplus))
        .map(separator -> separator.replace("\t", "\\t").replace("\001", "0x01"))
        .map(separator -> "The row would fit FIELD_TERMINATOR = '" + separator + "'.");
  }

  /** Whether most fields spell their column's name, or the row is a lone title. */
  boolean isHeading(RowSplitter row) {
    long named =
        readers.stream()
            .filter(reader -> !letters(reader.column().name()).isEmpty())
            .filter(
                reader -> letters(row.text(reader.field())).equals(letters(reader.column().name())))
            .count();
    return 2 * named > readers.size()
        || (row.fieldCount() == 1 && readers.size() > 2)
        || row.rowText().startsWith("sep=");
  }

  String headingAdvice(RowSplitter row) {
    return "The line looks like a header or a title: to skip it, set FIRST_ROW = %s."
        .formatted(row.line() + 1);
  }

  private boolean looksLikeHeading(RowSplitter row) {
    List<String> values =
        readers.stream()
            .filter(reader -> !reader.isVerbatim())
            .map(reader -> row.text(reader.field()))
            .toList();
    return isHeading(row)
        || (values.stream().allMatch(DIGIT::matchesNoneOf)
            && values.stream().anyMatch(value -> !value.isBlank()));
  }

  private static String letters(String text) {
    return text.replaceAll("[^\\p{L}\\p{N}]", "").toLowerCase(Locale.ROOT);
  }

  private Optional<String> quoting(RowSplitter row, @Nullable FieldReader reader) {
    String text =
        reader == null || row.fieldCount() != readers.size()
            ? row.rowText()
            : row.text(reader.field());
    return format.quote().isEmpty() && !format.states(TextOption.QUOTE) && text.contains("\"")
        ? Optional.of(QUOTE_ADVICE)
        : Optional.empty();
  }

  private Optional<String> trailingTerminator(RowSplitter row) {
    return row.fieldCount() == readers.size() + 1
            && row.rowText().endsWith(format.fieldTerminator())
        ? Optional.of("If every row ends with the terminator, declare one more column.")
        : Optional.empty();
  }

  private static Optional<String> spelling(RowSplitter row, FieldReader reader) {
    String value = row.text(reader.field()).strip();
    TypeKind kind = reader.column().type().kind();
    if (Set.of("NULL", "null", "\\N", "NA", "N/A").contains(value)) {
      return Optional.of(
          "Only an empty field is NULL: declare the column as varchar and use TRY_CAST.");
    }
    if (kind.isTemporal() && DIGIT.matchesAnyOf(value)) {
      return Optional.of(
          "If dates are written another way, say how with DATE_FORMAT, such as 'dd/MM/yyyy'.");
    }
    return kind.isNumeric() && NUMBER_WITH_COMMA.matcher(value).matches()
        ? Optional.of(
            "Numbers take a decimal point and no thousands separator: declare the column as varchar and use REPLACE.")
        : Optional.empty();
  }
}
