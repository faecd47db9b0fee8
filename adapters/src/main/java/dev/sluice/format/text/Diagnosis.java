package dev.sluice.format.text;

import com.google.common.base.CharMatcher;
import dev.sluice.type.TypeKind;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names the likely cause when a row does not fit the format that was declared. */
final class Diagnosis {
  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"");
  private static final Pattern GROUPED =
      Pattern.compile("[+-]?[1-9]\\d{0,2}(,\\d{3})++(\\.\\d++)?");
  private static final Pattern SEPARATED = Pattern.compile("[+-]?\\d[\\d.,'\\h]*+");
  private static final Pattern DECIMAL_COMMA = Pattern.compile("\\d,\\d");
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

  private final TextFormat format;
  private final List<FieldReader> readers;
  private final int width;

  Diagnosis(TextFormat format, FileLayout layout) {
    this.format = format;
    this.readers = layout.readers();
    this.width = layout.width();
  }

  Optional<String> likelyCause(RowSplitter row, Fault fault, boolean isFirstRow) {
    FieldReader reader = fault.reader();
    return otherSeparator(row)
        .or(
            () ->
                isFirstRow && !format.headerRow() && looksLikeHeading(row)
                    ? Optional.of(headingAdvice(row))
                    : Optional.empty())
        .or(() -> quoting(row, reader))
        .or(
            () ->
                reader == null
                    ? surplus(row)
                    : spelling(row.fields().text(reader.field()).strip(), reader));
  }

  /** Advice, if the row has too few fields and another separator would give it enough. */
  Optional<String> otherSeparator(RowSplitter row) {
    return otherSeparator(row, width);
  }

  private Optional<String> otherSeparator(RowSplitter row, int wanted) {
    if (row.fields().count() >= wanted) {
      return Optional.empty();
    }
    String unquoted = QUOTED.matcher(row.rowText()).replaceAll("");
    Function<String, Integer> surplus =
        separator -> CharMatcher.anyOf(separator).countIn(unquoted) + 1 - wanted;
    return TextFormat.USUAL_SEPARATORS.stream()
        .filter(
            separator ->
                !separator.equals(format.fieldTerminator()) && surplus.apply(separator) >= 0)
        .min(Comparator.comparing(surplus))
        .map(
            separator ->
                "The row would fit %s."
                    .formatted(format.setting(TextOption.FIELD_TERMINATOR, separator)));
  }

  /** Advice for a header row that lacks columns. */
  String wrongHeader(RowSplitter row) {
    return otherSeparator(row, row.rowText().startsWith("sep=") ? 0 : Math.max(2, readers.size()))
        .orElse(
            "Check the column list, or, if line %s is not the header, %s and HEADER_ROW."
                .formatted(row.line(), format.nameOf(TextOption.FIRST_ROW)));
  }

  /** Whether most fields spell their column's name, or the row is a lone title. */
  boolean isHeading(RowSplitter row) {
    long named =
        readers.stream()
            .filter(reader -> !letters(reader.column().name()).isEmpty())
            .filter(
                reader ->
                    letters(row.fields().text(reader.field()))
                        .equals(letters(reader.column().name())))
            .count();
    return 2 * named > readers.size()
        || (row.fields().count() == 1 && width > 2)
        || row.fields().text(0).startsWith("sep=");
  }

  String headingAdvice(RowSplitter row) {
    return "The line looks like a header or a title: to skip it, set %s = %s."
        .formatted(format.nameOf(TextOption.FIRST_ROW), row.line() + 1);
  }

  String quoteAdvice() {
    return "If the file quotes its fields, set %s; if quotes are part of the text, set %s."
        .formatted(format.setting(TextOption.QUOTE, "\""), format.setting(TextOption.QUOTE, ""));
  }

  private boolean looksLikeHeading(RowSplitter row) {
    List<String> values =
        readers.stream()
            .filter(reader -> !reader.isVerbatim())
            .map(reader -> row.fields().text(reader.field()))
            .toList();
    return isHeading(row)
        || (width > 2 && row.fields().areEmptyFrom(1))
        || (values.stream().allMatch(DIGIT::matchesNoneOf)
            && values.stream().anyMatch(value -> !value.isBlank()));
  }

  private static String letters(String text) {
    return text.replaceAll("[^\\p{L}\\p{N}]", "").toLowerCase(Locale.ROOT);
  }

  private Optional<String> quoting(RowSplitter row, @Nullable FieldReader reader) {
    String text =
        reader == null || row.fields().count() != width
            ? row.rowText()
            : row.fields().text(reader.field());
    return format.mayHaveUndeclaredQuotes() && text.contains("\"")
        ? Optional.of(quoteAdvice())
        : Optional.empty();
  }

  private Optional<String> surplus(RowSplitter row) {
    if (row.fields().count() <= width || row.malformedField() >= 0) {
      return Optional.empty();
    }
    if (row.fields().count() == width + 1 && row.fields().areEmptyFrom(width)) {
      return Optional.of("If every row ends with the terminator, declare one more column.");
    }
    return Optional.of(
        format.fieldTerminator().equals(",") && DECIMAL_COMMA.matcher(row.rowText()).find()
            ? "A value with a comma, such as a decimal comma, must be in quotes, or the file needs another %s."
                .formatted(format.nameOf(TextOption.FIELD_TERMINATOR))
            : "A value that holds the terminator must be in quotes.");
  }

  private Optional<String> spelling(String value, FieldReader reader) {
    TypeKind kind = reader.column().type().kind();
    if (TextFormat.USUAL_NULLS.contains(value)) {
      return Optional.of(format.nullAdvice(value));
    }
    if (kind.isTemporal() && DIGIT.matchesAnyOf(value)) {
      return Optional.of(format.dateAdvice());
    }
    if (!kind.isNumeric()
        || !SEPARATED.matcher(value).matches()
        || value.matches("[+-]?\\d*+\\.?\\d*+")) {
      return Optional.empty();
    }
    return Optional.of(
        GROUPED.matcher(value).matches()
            ? "If the comma groups digits, set THOUSANDS_SEPARATOR = ','; if it is a decimal point, set DECIMAL_SEPARATOR = ','."
            : "Say what the decimal point is, and what groups digits, with DECIMAL_SEPARATOR = ',' and THOUSANDS_SEPARATOR.");
  }
}
