package dev.sluice.console;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.error.SluiceException;
import dev.sluice.error.Warning;
import dev.sluice.export.ValueText;
import dev.sluice.protocol.Failures;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.session.Result;
import dev.sluice.session.ResultColumn;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.wire.Failure;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a script gave, as JSON of a bounded size. Values are text, since JavaScript's numbers would
 * round them. Rows may be left out, but no value is ever cut.
 */
final class Transcript {
  private static final int MOST_RESULTS = 50;
  private static final int MOST_MESSAGES = 1000;

  /** Roughly the heap that all rows may take. */
  private static final long MOST_BYTES = Math.min(64L << 20, Runtime.getRuntime().maxMemory() / 16);

  private static final int VALUE_OVERHEAD = 64;

  private final int mostRows;
  private final ObjectNode json = JsonNodeFactory.instance.objectNode();
  private final ArrayNode results = json.putArray("results");
  private final ArrayNode messages = json.putArray("messages");
  private long bytes;

  Transcript(int mostRows) {
    this.mostRows = mostRows;
  }

  ObjectNode json() {
    return json;
  }

  void add(Result result) {
    if (result instanceof Result.Count count) {
      json.put("changes", true);
      say(
          count.rows() == 0
              ? "Done."
              : count.rows() == 1 ? "1 row changed." : count.rows() + " rows changed.",
          false);
    } else if (results.size() < MOST_RESULTS) {
      results.add(table((Result.Rows) result));
    } else {
      say("A result was left out, since the console shows at most " + MOST_RESULTS + ".", true);
    }
  }

  void add(List<Warning> warnings) {
    warnings.forEach(warning -> say(warning.message(), true));
  }

  void fail(Throwable thrown) {
    Failure failure = Failures.of(thrown);
    ObjectNode error =
        json.putObject("error").put("number", failure.number).put("message", failure.message);
    if (thrown instanceof SluiceException known) {
      known
          .position()
          .ifPresent(place -> error.put("line", place.line()).put("column", place.column()));
    }
  }

  private void say(String text, boolean isNotice) {
    if (messages.size() <= MOST_MESSAGES) {
      messages
          .addObject()
          .put("text", messages.size() <= MOST_MESSAGES ? text : "Further messages were left out.")
          .put("notice", isNotice);
    }
  }

  private ObjectNode table(Result.Rows result) {
    ObjectNode table = JsonNodeFactory.instance.objectNode();
    List<Column> columns = result.columns().stream().map(ResultColumn::column).toList();
    ArrayNode headings = table.putArray("columns");
    for (Column column : columns) {
      headings
          .addObject()
          .put("name", column.name())
          .put("type", column.type().toString())
          .put("numeric", column.type().kind().isNumeric());
    }
    List<DataType> types = columns.stream().map(Column::type).toList();
    return table.put("cut", !copyRows(result.reader(), types, table.putArray("rows")));
  }

  /** False if some did not fit. They are read all the same, since their failure counts. */
  private boolean copyRows(RowReader reader, List<DataType> types, ArrayNode rows) {
    List<Function<Object, String>> spellings = types.stream().map(Transcript::spelling).toList();
    boolean whole = true;
    for (RowBatch batch = new RowBatch(types); reader.read(batch); batch.clear()) {
      for (int row = 0; row < batch.size() && whole; row++) {
        ArrayNode values = rows.arrayNode();
        for (int column = 0; column < types.size(); column++) {
          values.add(counted(batch.column(column).get(row), spellings.get(column)));
        }
        whole = rows.size() < mostRows && bytes <= MOST_BYTES;
        if (whole) {
          rows.add(values);
        }
      }
    }
    return whole;
  }

  private @Nullable String counted(@Nullable Object value, Function<Object, String> spelling) {
    String text = value == null ? null : spelling.apply(value);
    bytes += text == null ? Long.BYTES : VALUE_OVERHEAD + 2L * text.length();
    return text;
  }

  private static Function<Object, String> spelling(DataType type) {
    return type.kind().isBinary()
        ? value -> "0x" + HexFormat.of().withUpperCase().formatHex((byte[]) value)
        : ValueText.of(type);
  }
}
