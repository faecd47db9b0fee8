package dev.sluice.sqltests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Streams;
import com.google.common.io.Resources;
import dev.sluice.sqltests.TextFiles.Outcome;
import dev.sluice.testing.Prerequisites;
import dev.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TextFilesTest {
  private static final String WITH_HEADER = ", FORMAT = 'CSV', HEADER_ROW = TRUE";

  /** What a public file needs declared, its first row, and what a message names otherwise. */
  private record Dialect(String options, String firstRow, String cause) {}

  private static final Map<String, Dialect> DIALECTS =
      Map.of(
          "table-with-accents.csv",
          new Dialect(
              ", CODEPAGE = '28591', FIELDTERMINATOR = ';', DECIMAL_SEPARATOR = ',', DATEFORMAT = 'dd-MM-yy'",
              "3 stars, All, 2013-01-01, 2013, 0.611553068, 81.20416129, 49.66065393, Mkg",
              "CODEPAGE"),
          "utf-16le_encoded.csv",
          new Dialect(", DATAFILETYPE = 'widechar'", "2010-11", "CODEPAGE = 'UTF16'"),
          "evas.csv",
          new Dialect(
              ", FIELDTERMINATOR = ';'",
              "1, Gebiet, Bevölkerung, Erwerbstätigkeit, Wahlen",
              "FIELDTERMINATOR = ';'"),
          "excel_pasting.csv",
          new Dialect(
              ", FIRSTROW = 4, FOOTER_ROWS = 3, THOUSANDS_SEPARATOR = ','",
              "Timber, 2666, 2274, 1877",
              "FIRSTROW = 4|FOOTER_ROWS"),
          "cams_radiation_monthly.csv",
          new Dialect(
              ", FIELDTERMINATOR = ';', FIRSTROW = 43",
              "2020-02-01T00:00:00.0, 50169.1914",
              "FIELDTERMINATOR = ';'"));

  private static TextFiles files;

  @BeforeAll
  static void start() throws IOException, SQLException {
    files = new TextFiles();
  }

  @AfterAll
  static void stop() throws IOException, SQLException {
    files.close();
  }

  @Test
  void publicFilesReadRightOrTheErrorNamesTheCause() throws IOException {
    Path corpus = Prerequisites.corpus("csv");
    List<String> expected = Files.readAllLines(corpus.resolve("expected.tsv"));
    assertThat(expected).hasSizeGreaterThan(DIALECTS.size());
    for (String line : expected.subList(1, expected.size())) {
      String[] cells = line.split("\t", -1);
      Path file = files.save(cells[0], Files.readAllBytes(corpus.resolve(cells[0])));
      Dialect dialect = DIALECTS.get(cells[0]);
      Outcome declared =
          files.read(file, WITH_HEADER + (dialect == null ? "" : dialect.options()), "");
      assertThat(declared.rows())
          .as("%s %s", line, declared.message())
          .hasSize(Integer.parseInt(cells[1]));
      assertThat(declared.names()).as(line).hasSize(Integer.parseInt(cells[2]));
      if (dialect == null) {
        assertValues(file, declared.names(), corpus.resolve(cells[0].replace(".csv", ".json")));
      } else {
        assertThat(declared.rows().get(0)).contains(dialect.firstRow());
      }
      for (String options : List.of("", WITH_HEADER)) {
        Outcome undeclared = files.read(file, options, "");
        if (undeclared.failed() && dialect != null) {
          assertThat(undeclared.message()).containsPattern(dialect.cause());
        } else {
          assertThat(undeclared.rows())
              .as("%s %s", line, undeclared.message())
              .isEqualTo(declared.rows());
          assertThat(undeclared.names()).isEqualTo(declared.names());
        }
      }
    }
  }

  private static void assertValues(Path file, List<String> names, Path json) throws IOException {
    JsonNode rows = new ObjectMapper().readTree(json.toFile());
    String schema =
        names.stream()
            .map(name -> "[" + name + "] varchar(99)")
            .collect(Collectors.joining(", ", "WITH (", ")"));
    assertThat(files.read(file, WITH_HEADER + ", PARSER_VERSION = '2.0'", schema).rows())
        .isEqualTo(
            Streams.stream(rows)
                .map(
                    row ->
                        names.stream()
                            .map(name -> row.required(name).asText())
                            .collect(Collectors.joining(", ")))
                .toList());
  }

  @Test
  void aTableSavedInOtherWaysReadsTheSameOrAMessageNamesTheCause() throws IOException {
    Random random = new Random(Long.getLong("sluice.seed", 6));
    int rounds = Integer.getInteger("sluice.rounds", 40);
    int readRight = 0;
    for (int round = 0; round < rounds; round++) {
      Resaving saved = Resaving.random(random);
      Path file = files.save("sales.csv", saved.text().getBytes(UTF_8));
      Outcome declared = files.read(file, saved.options(), round % 2 == 0 ? Resaving.SCHEMA : "");
      assertThat(declared.rows()).as("%s\n%s", declared.message(), saved).isEqualTo(saved.rows());
      Outcome detected = files.read(file, "", "");
      if (detected.rows().equals(saved.rows()) && detected.names().equals(Resaving.NAMES)) {
        readRight++;
      } else {
        assertThat(saved.causes())
            .as("%s\n%s", detected, saved)
            .anyMatch(detected.message()::contains);
      }
    }
    assertThat(readRight).isGreaterThan(rounds / 2);
  }

  static Stream<Object[]> cases() throws IOException {
    return Resources.readLines(Resources.getResource("text-files.txt"), UTF_8).stream()
        .filter(line -> !line.startsWith("#"))
        .map(line -> line.split(" => ", -1));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void readsOrRefuses(String name, String content, String options, String schema, String expected)
      throws IOException {
    Path file = files.save(name, content.replace("¶", "\n").getBytes(UTF_8));
    Outcome outcome =
        files.read(
            file,
            options.isEmpty() ? "" : ", " + options,
            schema.isEmpty() ? "" : "WITH (" + schema + ")");
    String shown =
        outcome.failed()
            ? "error: " + outcome.message()
            : "%s %s %s%s"
                .formatted(
                    outcome.names(),
                    outcome.types(),
                    String.join(" / ", outcome.rows()).replace("\n", "¶"),
                    outcome.message().isEmpty() ? "." : " warning: " + outcome.message());
    assertThat(shown).containsSubsequence(expected.split(" \\.\\.\\. ", -1));
  }

  @Test
  void inferenceJoinsFilesByNameAndRefusesOneThatIsSavedDifferently() throws IOException {
    Path first = files.save("a.csv", "n,x\n1,2".getBytes(UTF_8));
    Files.writeString(first.resolveSibling("b.csv"), "y,X\nb,2.5");
    assertThat(files.read(first.resolveSibling("*.csv"), "", "").rows())
        .containsExactly("1, 2.0, NULL", "NULL, 2.5, b");
    Files.writeString(first.resolveSibling("c.csv"), "3,4\n5,6");
    assertThat(files.read(first.resolveSibling("*.csv"), "", "").message())
        .contains("c.csv line 1", "none of the columns");
  }

  @Test
  void textOfEveryShortLengthEqualsTheSameTextInTheEngine() throws IOException {
    String letters = "abcdefghijklmnopqrst";
    String text =
        IntStream.rangeClosed(0, letters.length())
            .mapToObj(n -> n + ",\"" + letters.substring(0, n) + "\"\n")
            .collect(Collectors.joining());
    Path file = files.save("lengths.csv", (text + "0,").getBytes(UTF_8));
    assertThat(
            files
                .query(
"""
SELECT COUNT(*), COUNT(s), SUM(IIF(s = LEFT('%s', n), 1, 0))
FROM OPENROWSET(BULK 'file://%s', FORMAT = 'CSV', PARSER_VERSION = '2.0') WITH (n int, s varchar(20)) AS r
"""
                        .formatted(letters, file))
                .rows())
        .containsExactly("22, 21, 21");
  }

  @Test
  void aValueBeyondTheSampleIsNeverRoundedOrCut() throws IOException {
    String sample =
        "n,d,f,day,at\n" + "1,1.25,0.123456,2024-03-05,2024-03-05 10:00:00\n".repeat(12_000);
    for (String late :
        List.of(
            "2.5,,,,",
            "007,,,,",
            ",1.255,,,",
            ",,0.12345678901234567891,,",
            ",,,05/03/2024,",
            ",,,2024-03-05 10:00,",
            ",,,,2024-03-05 10:00:00+02:00")) {
      Outcome outcome =
          files.read(files.save("late.csv", (sample + late).getBytes(UTF_8)), WITH_HEADER, "");
      assertThat(outcome.message())
          .contains("line 12002", "'" + late.replace(",", "") + "'", "inferred", "WITH (");
      assertThat(outcome.failed()).isTrue();
    }
  }

  @Test
  void largeJsonKeepsItsLineNumbersInEveryFraming() throws IOException {
    List<String> rows =
        IntStream.range(0, 30_000)
            .mapToObj(
                n -> "{\"n\": %s,\n\"s\": \"]},{\\\"\\\\\"}".formatted(n == 29_000 ? "\"x\"" : n))
            .toList();
    Map<String, Integer> lineOfFault =
        Map.of(
            String.join("\n", rows),
            58_001,
            "[\n" + String.join(",\n", rows) + "\n]\n",
            58_002,
            rows.stream().map(row -> row.replace('\n', ' ')).collect(Collectors.joining("\r\n")),
            29_001);
    for (Map.Entry<String, Integer> framing : lineOfFault.entrySet()) {
      Path file = files.save("big.json", framing.getKey().getBytes(UTF_8));
      Outcome outcome =
          files.query(
              "SELECT COUNT(*), SUM(n), MIN(s), MAX(s) FROM OPENROWSET(BULK 'file://%s', FORMAT = 'JSON', MAXERRORS = 1) AS r"
                  .formatted(file));
      assertThat(outcome.rows())
          .as(outcome.message())
          .containsExactly("29999, 449956000, ]},{\"\\, ]},{\"\\");
      assertThat(outcome.message()).contains("1 row rejected", "line " + framing.getValue() + ",");
    }
  }

  @Test
  void aLargeFileKeepsItsOrderAndAPreviewReadsOnlyItsStart() throws IOException {
    List<String> numbers = IntStream.range(0, 400_000).mapToObj(Integer::toString).toList();
    String text = String.join("\n", numbers);
    assertThat(files.read(files.save("n.csv", text.getBytes(UTF_8)), "", "").rows().equals(numbers))
        .isTrue();
    Path damaged = files.save("n.csv", (text + "\n\"").getBytes(UTF_8));
    assertThat(
            files
                .query("SELECT TOP 2 * FROM OPENROWSET(BULK 'file://%s') AS r".formatted(damaged))
                .rows())
        .containsExactly("0", "1");
    assertThat(files.read(damaged, "", "").message()).contains("line 400001", "quote");
  }

  @Test
  void fileFormatsTakeEveryOption() throws IOException, SQLException {
    Path text = files.save("t.txt", "title~b;a~1.000,5;x\\;y~sum~".getBytes(UTF_8));
    Path json = files.save("t.json", "[{\"A\": \"05.03.2024\"}]".getBytes(UTF_8));
    Sql.execute(
        files.connection(),
        "CREATE EXTERNAL DATA SOURCE s WITH (LOCATION = 'file://%s')"
            .formatted(text.getParent().getParent()),
        """
        CREATE EXTERNAL FILE FORMAT d WITH (FORMAT_TYPE = DELIMITEDTEXT, FORMAT_OPTIONS (
          FIELD_TERMINATOR = ';', ROW_TERMINATOR = '~', ESCAPE_CHAR = '\\', FIRST_ROW = 2, HEADER_ROW = TRUE,
          FOOTER_ROWS = 1, DECIMAL_SEPARATOR = ',', THOUSANDS_SEPARATOR = '.', ENCODING = '1252'))
        """,
        "CREATE EXTERNAL FILE FORMAT j WITH (FORMAT_TYPE = JSON, FORMAT_OPTIONS (DATE_FORMAT = 'dmy'))",
        "CREATE EXTERNAL TABLE d (a varchar(3), b decimal(5,1)) WITH (LOCATION = '%s', DATA_SOURCE = s, FILE_FORMAT = d)"
            .formatted(text.getParent().getFileName()),
        "CREATE EXTERNAL TABLE j (a date) WITH (LOCATION = '%s', DATA_SOURCE = s, FILE_FORMAT = j)"
            .formatted(json.getParent().getFileName()));
    assertThat(files.query("SELECT * FROM d, j").rows()).containsExactly("x;y, 1000.5, 2024-03-05");
  }
}
