package dev.sluice.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowSplitterTest {
  private static final List<String> PIECES =
      List.of("a", "é", "😀", " ", "\n", "\r\n", "\r", "\"", ",", "|", "x~x");

  @ParameterizedTest
  @CsvSource(
      delimiter = '/',
      value = {",/\"", "|~|/\"", "é/~~", "' '/\""})
  void readsBackWhatWasWrittenWhereverTheBufferEnds(String terminator, String quote)
      throws IOException {
    TextFormat format =
        TextFormat.of(
            OptionSyntax.FILE_FORMAT,
            Map.of("FIELD_TERMINATOR", terminator, "STRING_DELIMITER", quote));
    Random random = new Random(2);
    for (int round = 0; round < 500; round++) {
      List<List<String>> rows =
          Stream.generate(() -> Stream.generate(() -> value(random)).limit(3).toList())
              .limit(1 + random.nextInt(6))
              .toList();
      String lineEnd = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
      Function<String, String> written =
          value ->
              value.matches("a*") ? value : quote + value.replace(quote, quote + quote) + quote;
      String text =
          rows.stream()
              .map(row -> row.stream().map(written).collect(Collectors.joining(terminator)))
              .collect(Collectors.joining(lineEnd, "", random.nextBoolean() ? lineEnd : ""));

      RowSplitter splitter =
          new RowSplitter(
              new ByteArrayInputStream(text.getBytes(UTF_8)),
              "f",
              format,
              3,
              1 + random.nextInt(40));
      long line = 1;
      for (List<String> row : rows) {
        assertThat(splitter.next()).isTrue();
        assertThat(IntStream.range(0, splitter.fieldCount()).mapToObj(splitter::text))
            .isEqualTo(row);
        assertThat(splitter.isUtf8()).isTrue();
        assertThat(splitter.line()).isEqualTo(line);
        line += (String.join("-", row) + "-").lines().count();
      }
      assertThat(splitter.next()).isFalse();
    }
  }

  private static String value(Random random) {
    return random
        .ints(random.nextInt(5), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }
}
