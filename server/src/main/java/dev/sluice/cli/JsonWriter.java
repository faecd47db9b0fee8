package dev.sluice.cli;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An array with an object for each row, one to a line. */
final class JsonWriter implements RowWriter {
  private static final Set<String> NOT_JSON_NUMBERS = Set.of("NaN", "Infinity", "-Infinity");

  private final List<OutputColumn> columns;
  private final List<String> keys;
  private final Writer out;

  // A row waits for the next, which decides its comma, so that only whole lines are written.
  private @Nullable String heldRow;

  JsonWriter(List<OutputColumn> columns, Writer out) throws IOException {
    this.columns = columns;
    this.keys = keys(columns);
    this.out = out;
    out.write("[\n");
  }

  @Override
  public void write(List<@Nullable String> row) throws IOException {
    if (heldRow != null) {
      out.write(heldRow + ",\n");
    }
    StringBuilder object = new StringBuilder("{");
    for (int index = 0; index < row.size(); index++) {
      object.append(index == 0 ? "" : ",").append(keys.get(index)).append(':');
      object.append(literal(columns.get(index), row.get(index)));
    }
    heldRow = object.append('}').toString();
  }

  @Override
  public void finish() throws IOException {
    out.write(heldRow == null ? "]\n" : heldRow + "\n]\n");
  }

  private static String literal(OutputColumn column, @Nullable String value) {
    if (value == null) {
      return "null";
    }
    if (column.kind() == OutputColumn.Kind.BIT) {
      return String.valueOf(value.equals("1"));
    }
    return column.isNumeric() && !NOT_JSON_NUMBERS.contains(value) ? value : quote(value);
  }

  /** Readers keep only one value of a repeated key, so a name that is taken gets its position. */
  private static List<String> keys(List<OutputColumn> columns) {
    Set<String> taken = new HashSet<>();
    List<String> keys = new ArrayList<>();
    for (OutputColumn column : columns) {
      int position = keys.size() + 1;
      String key = column.name().isEmpty() ? "column" + position : column.name();
      while (!taken.add(key)) {
        key += "_" + position;
      }
      keys.add(quote(key));
    }
    return keys;
  }

  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    JsonStringEncoder.getInstance().quoteAsString(text, quoted);
    return quoted.append('"').toString();
  }
}
