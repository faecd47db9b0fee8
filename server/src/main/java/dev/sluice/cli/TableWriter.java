package dev.sluice.cli;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Aligned columns for people. The first rows set the widths; a wider value is never cut. */
final class TableWriter implements RowWriter {
  private static final int MEASURED_ROWS = 1000;
  private static final int MEASURED_CHARACTERS = 1 << 20;
  private static final int WIDEST_PADDING = 120;

  private final List<OutputColumn> columns;
  private final Writer out;
  private final List<String> header;
  private final int[] widths;
  private final List<List<String>> heldRows = new ArrayList<>();
  private long heldCharacters;
  private boolean measuring = true;
  private long rowCount;

  TableWriter(List<OutputColumn> columns, Writer out) {
    this.columns = columns;
    this.out = out;
    this.header = columns.stream().map(column -> TerminalText.escape(column.name())).toList();
    this.widths = new int[columns.size()];
  }

  static String rows(long count) {
    return count == 1 ? "1 row" : count + " rows";
  }

  @Override
  public void write(List<@Nullable String> row) throws IOException {
    rowCount++;
    List<String> cells = new ArrayList<>(row.size());
    for (String value : row) {
      cells.add(value == null ? "NULL" : TerminalText.escape(value));
    }
    if (!measuring) {
      print(cells);
      return;
    }
    measure(cells);
    heldRows.add(cells);
    if (heldRows.size() >= MEASURED_ROWS || heldCharacters >= MEASURED_CHARACTERS) {
      release();
    }
  }

  @Override
  public void finish() throws IOException {
    if (measuring) {
      release();
    }
    out.write("(" + rows(rowCount) + ")\n");
  }

  private void measure(List<String> cells) {
    for (int index = 0; index < widths.length; index++) {
      String cell = cells.get(index);
      widths[index] = Math.max(widths[index], Math.min(TerminalText.width(cell), WIDEST_PADDING));
      heldCharacters += cell.length();
    }
  }

  private void release() throws IOException {
    measuring = false;
    measure(header);
    print(header);
    out.write(
        Arrays.stream(widths).mapToObj("-"::repeat).collect(Collectors.joining("-+-", "", "\n")));
    for (List<String> cells : heldRows) {
      print(cells);
    }
    heldRows.clear();
  }

  private void print(List<String> cells) throws IOException {
    for (int index = 0; index < widths.length; index++) {
      String cell = cells.get(index);
      String padding = " ".repeat(Math.max(0, widths[index] - TerminalText.width(cell)));
      boolean last = index == widths.length - 1;
      if (columns.get(index).isNumeric()) {
        out.write(padding + cell);
      } else {
        out.write(last ? cell : cell + padding);
      }
      out.write(last ? "\n" : " | ");
    }
  }
}
