package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.OutputColumn.Kind;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OutputFormatTest {
  private static final List<OutputColumn> COLUMNS =
      List.of(new OutputColumn("text", Kind.TEXT), new OutputColumn("n", Kind.NUMBER));

  @Test
  void tableAlignsByTerminalWidthAndSpellsOutControlCharacters() throws IOException {
    assertThat(print(OutputFormat.TABLE, COLUMNS, "日本", "-1", "\033[2J\n", null))
        .isEqualTo(
            """
            text        |    n
            ------------+-----
            日本        |   -1
            \\u001B[2J\\n | NULL
            (2 rows)
            """);
  }

  @Test
  void csvKeepsFormulasAsTextAndNullApartFromEmpty() throws IOException {
    assertThat(
            print(OutputFormat.CSV, COLUMNS, "=1+1", "-1", " @a,\"b\"", "2", "", null, null, "3"))
        .isEqualTo("text,n\n'=1+1,-1\n\"' @a,\"\"b\"\"\",2\n\"\",\n,3\n");
    assertThat(print(OutputFormat.CSV, List.of(new OutputColumn("+x", Kind.NUMBER))))
        .isEqualTo("'+x\n");
  }

  @Test
  void jsonLosesNoColumnAndWritesOnlyJsonNumbers() throws IOException {
    List<OutputColumn> columns =
        List.of(
            new OutputColumn("a", Kind.TEXT),
            new OutputColumn("a", Kind.NUMBER),
            new OutputColumn("", Kind.BIT));
    assertThat(print(OutputFormat.JSON, columns, "\"\n", "NaN", "1", null, "1.5", "0"))
        .isEqualTo(
            """
            [
            {"a":"\\"\\n","a_2":"NaN","column3":true},
            {"a":null,"a_2":1.5,"column3":false}
            ]
            """);
    assertThat(print(OutputFormat.JSON, columns)).isEqualTo("[\n]\n");
  }

  @ParameterizedTest
  @EnumSource
  void rowsArePrintedBeforeTheResultEnds(OutputFormat format) throws IOException {
    StringWriter out = new StringWriter();
    RowWriter writer = format.open(COLUMNS, out);
    for (int row = 0; row < 3000; row++) {
      writer.write(List.of("row" + row, "1"));
    }
    assertThat(out.toString()).contains("row0", "row2998").endsWith("\n");
  }

  @Test
  void messagesKeepTheirLinesButNoOtherControlCharacter() {
    assertThat(TerminalText.message("Error", "22018", "bad\n'\033]0;x\007'"))
        .isEqualTo("Error [22018]: bad\n'\\u001B]0;x\\u0007'");
  }

  private static String print(OutputFormat format, List<OutputColumn> columns, String... values)
      throws IOException {
    StringWriter out = new StringWriter();
    RowWriter writer = format.open(columns, out);
    for (int start = 0; start < values.length; start += columns.size()) {
      writer.write(Arrays.asList(values).subList(start, start + columns.size()));
    }
    writer.finish();
    return out.toString();
  }
}
