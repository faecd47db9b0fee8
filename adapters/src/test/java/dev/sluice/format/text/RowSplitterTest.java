package dev.sluice.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowSplitterTest {
  private static final List<String> PIECES =
      List.of(
          "a", "a", "a", "aaaaaaa", "é", "😀", " ", "\n", "\r\n", "\r", "\"", ",", "|", "x~x", "\\",
          ";");
  private static final int FOOTER_ROWS = 2;

  @ParameterizedTest
  @CsvSource(
      delimiter = '/',
      value = {
        ",/\"/\\n/''",
        "|~|/\"/\\n/''",
        "é/~~/\\n/''",
        "' '/\"/\\n/''",
        ",/\"/\\r\\n/''",
        ",/\"/0x0A/''",
        ",/\"/;;\\n/''",
        "|/\"/|\\n/''",
        ",/\"/\\n/\\",
        "|/''/\\n/\\",
        ",/''/;/\\"
      })
  void readsBackWhatWasWrittenWhereverBlocksEnd(
      String terminator, String quote, String rowEnd, String escape) throws IOException {
    TextFormat format =
        TextFormat.of(
            OptionSyntax.COPY,
            Map.of(
                "FIELDTERMINATOR",
                terminator,
                "FIELDQUOTE",
                quote,
                "ROWTERMINATOR",
                rowEnd,
                "ESCAPECHAR",
                escape));
    Random random = new Random(2);
    for (int round = 0; round < 12; round++) {
      String lineEnd =
          format.rowTerminator().isEmpty()
              ? List.of("\n", "\r\n", "\r").get(round % 3)
              : format.rowTerminator();
      int width = round % 4 == 0 ? 70 : 3;
      List<String> expected = new ArrayList<>();
      StringBuilder text = new StringBuilder();
      long line = 1;
      while (text.length() < 100_000) {
        List<String> row =
            Stream.generate(() -> value(random)).limit(width).collect(Collectors.toList());
        row.add("z");
        String written =
            row.stream().map(value -> write(value, format)).collect(Collectors.joining(terminator));
        expected.add(line + " " + row + " " + written);
        text.append(written).append(lineEnd);
        line += (written + lineEnd + ".").lines().count() - 1;
      }
      text.setLength(text.length() - round % 2 * lineEnd.length());

      List<String> read = new ArrayList<>();
      RowSplitter rows = new RowSplitter("f", format);
      new BlockCutter(
              new ByteArrayInputStream(text.toString().getBytes(UTF_8)),
              new RowSplitter("f", format),
              round < 6 ? 0 : FOOTER_ROWS)
          .sample(
              Integer.MAX_VALUE,
              rows,
              () -> read.add(rows.line() + " " + rows.fields().texts() + " " + rows.rowText()));
      assertThat(read)
          .isEqualTo(expected.subList(0, expected.size() - (round < 6 ? 0 : FOOTER_ROWS)));
    }
  }

  private static String write(String value, TextFormat format) {
    String quote = format.quote();
    if (quote.isEmpty()) {
      return value.replaceAll("\r\n|[\\\\,|;\r\n]", "\\\\$0");
    }
    String escaped = format.escape().isEmpty() ? value : value.replace("\\", "\\\\");
    return value.matches("a*") ? value : quote + escaped.replace(quote, quote + quote) + quote;
  }

  private static String value(Random random) {
    return random
        .ints(random.nextInt(4), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }
}
