package dev.sluice.cli;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A header and comma-separated rows. NULL is an empty field; empty text is {@code ""}. */
final class CsvWriter implements RowWriter {
  // Spreadsheets in some countries split at semicolons, and some at tabs.
  private static final CharMatcher NEEDS_QUOTES = CharMatcher.anyOf(",;\t\"\r\n");
  private static final Pattern FORMULA_START = Pattern.compile("[\t\r\n]| *+[-=+@]");

  private final List<OutputColumn> columns;
  private final Writer out;

  CsvWriter(List<OutputColumn> columns, Writer out) throws IOException {
    this.columns = columns;
    this.out = out;
    out.write(
        columns.stream()
            .map(column -> textField(column.name()))
            .collect(Collectors.joining(",", "", "\n")));
  }

  @Override
  public void write(List<@Nullable String> row) throws IOException {
    for (int index = 0; index < row.size(); index++) {
      String value = row.get(index);
      if (value != null) {
        out.write(columns.get(index).isNumeric() ? value : textField(value));
      }
      out.write(index == row.size() - 1 ? '\n' : ',');
    }
  }

  @Override
  public void finish() {}

  private static String textField(String text) {
    String inert = FORMULA_START.matcher(text).lookingAt() ? "'" + text : text;
    return inert.isEmpty() || NEEDS_QUOTES.matchesAnyOf(inert)
        ? '"' + inert.replace("\"", "\"\"") + '"'
        : inert;
  }
}
