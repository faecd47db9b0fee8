package dev.sluice.sqltests.writing;

import static dev.sluice.sqltests.writing.Lakes.export;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.SeaweedFs;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an export writes reads back the same. */
@ExtendWith(SharedLakes.class)
class ExportRoundTripTest {
  private final Lakes lakes;

  ExportRoundTripTest(Lakes lakes) {
    this.lakes = lakes;
  }

  private static final List<RandomColumn> ALL =
      Stream.concat(RandomColumn.PRINTABLE.stream(), RandomColumn.BINARY.stream()).toList();

  @ParameterizedTest
  @CsvSource({"disk, '', 1", "disk, Gzip, 2", "blobs, Snappy, 3"})
  void everyTypeSurvivesParquet(String source, String codec, long seed) throws Exception {
    String name = "all_pq" + seed;
    RandomTable table = draw(name + "_rows", ALL, 60, seed);
    lakes.run(
        "CREATE EXTERNAL FILE FORMAT %s WITH (FORMAT_TYPE = PARQUET%s)"
            .formatted(name, compression(codec)));
    assertThat(lakes.update(export(name, source, name, "SELECT * FROM " + table.name())))
        .isEqualTo(60);
    table.assertSameAs(lakes.connection, name);
    List<Path> files = lakes.download(source, name);
    table.assertSameAs(files);
    try (ParquetFileReader footer = ParquetFileReader.open(new LocalInputFile(files.get(0)))) {
      assertThat(footer.getRowGroups().get(0).getColumns().get(0).getCodec().name())
          .isEqualToIgnoringCase(codec.isEmpty() ? "uncompressed" : codec);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      value = {
        "disk # `` # 4 # STRING_DELIMITER = '\"'",
        "blobs # Gzip # 5 # FIELD_TERMINATOR = ',', STRING_DELIMITER = '0x22', FIRST_ROW = 2",
        "disk # `` # 6 # FIELD_TERMINATOR = ';', STRING_DELIMITER = '''', ENCODING = 'UTF16', DECIMAL_SEPARATOR = ',', NULL_VALUE = 'NULL', HEADER_ROW = TRUE, FIRST_ROW = 3",
        "disk # `` # 7 # FIELD_TERMINATOR = '||', STRING_DELIMITER = '\"', ESCAPE_CHAR = '\\', ROW_TERMINATOR = '~~', DATE_FORMAT = 'dd.MM.yyyy hh:mm:ss.fffffff tt zzz'"
      })
  void everyTypeSurvivesText(String source, String codec, long seed, String options)
      throws Exception {
    String name = "all_text" + seed;
    RandomTable table = draw(name + "_rows", RandomColumn.PRINTABLE, 60, seed);
    lakes.run(
        "CREATE EXTERNAL FILE FORMAT %s WITH (FORMAT_TYPE = DELIMITEDTEXT, FORMAT_OPTIONS (%s, PARSER_VERSION = '2.0')%s)"
            .formatted(name, options, compression(codec)),
        export(name, source, name, "SELECT * FROM " + table.name()));
    table.assertSameAs(lakes.connection, name);
    assertThat(lakes.download(source, name))
        .singleElement()
        .asString()
        .endsWith(codec.isEmpty() ? ".csv" : ".csv.gz");
  }

  /** Each format meets each value alone, so that one refusal hides no other value's fate. */
  @Test
  void anyTextFormatKeepsAValueOrRefusesIt() throws Exception {
    Random random = new Random(Long.getLong("sluice.seed", 8));
    List<List<String>> choices =
        List.of(
            List.of(
                "FIELD_TERMINATOR = ','",
                "FIELD_TERMINATOR = ' '",
                "FIELD_TERMINATOR = '||'",
                "FIELD_TERMINATOR = '\\t'"),
            List.of(
                "",
                "STRING_DELIMITER = '\"'",
                "STRING_DELIMITER = '\"'",
                "STRING_DELIMITER = '~~'"),
            List.of("", "PARSER_VERSION = '2.0'", "USE_TYPE_DEFAULT = TRUE"),
            List.of(
                "",
                "",
                "NULL_VALUE = 'NULL'",
                "NULL_VALUE = '\\N,'",
                "SKIP_EMPTY_ROWS = TRUE",
                "TRIM_SPACES = TRUE"),
            List.of("", "", "ESCAPE_CHAR = '\\'", "ROW_TERMINATOR = ';;'"),
            List.of("", "", "ENCODING = 'UTF16'", "ENCODING = '1252'"));
    int rounds = Integer.getInteger("sluice.rounds", 60);
    int kept = 0;
    for (int round = 0; round < rounds; round++) {
      String name = "any" + round;
      String options =
          choices.stream()
              .map(each -> each.get(random.nextInt(each.size())))
              .filter(option -> !option.isEmpty())
              .collect(Collectors.joining(", "));
      List<@Nullable String> values = new ArrayList<>();
      for (int width = random.nextInt(1, 3); values.size() < width; ) {
        values.add(random.nextInt(6) == 0 ? null : (String) RandomColumn.TEXT.draw().apply(random));
      }
      String query =
          IntStream.range(0, values.size())
              .mapToObj(
                  i ->
                      "CAST(%s AS nvarchar(200)) AS c%s"
                          .formatted(
                              Optional.ofNullable(values.get(i))
                                  .map(text -> "N" + Sql.literal(text))
                                  .orElse("NULL"),
                              i))
              .collect(Collectors.joining(", ", "SELECT ", ""));
      lakes.run(
          "CREATE EXTERNAL FILE FORMAT %s WITH (FORMAT_TYPE = DELIMITEDTEXT, FORMAT_OPTIONS (%s))"
              .formatted(name, options));
      try {
        lakes.run(export(name, "disk", name, query));
      } catch (SQLException refused) {
        assertThat(refused.getMessage()).as(options).contains("The file format cannot hold");
        assertThat(lakes.files(name)).isEmpty();
        continue;
      }
      kept++;
      assertThat(
              lakes.rows(
                  "SELECT * FROM %s EXCEPT %s UNION ALL SELECT * FROM %1$s".formatted(name, query)))
          .as(options + ": " + query)
          .isEqualTo(lakes.rows(query));
    }
    assertThat(kept).isBetween(rounds / 3, rounds - 1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      value = {
        "1 # FIRST_ROW = 1 # 'a|b' # STRING_DELIMITER",
        "2 # FIRST_ROW = 1 # 'a' + CHAR(10) # STRING_DELIMITER",
        "3 # STRING_DELIMITER = '\"' # '' # PARSER_VERSION = '2.0'",
        "4 # USE_TYPE_DEFAULT = TRUE # CAST(NULL AS int) # USE_TYPE_DEFAULT = FALSE",
        "5 # DATE_FORMAT = 'yyyy-MM-dd' # CAST('2024-01-02 03:04' AS datetime) # DATE_FORMAT",
        "6 # ENCODING = '1252' # N'日本' # ENCODING = 'UTF8'",
        "7 # FIRST_ROW = 1 # 0xFF # PARQUET",
        "8 # NULL_VALUE = '-1', STRING_DELIMITER = '\"' # -1 # NULL_VALUE"
      })
  void aRefusalNamesTheOption(int number, String options, String value, String advice)
      throws Exception {
    String name = "refused" + number;
    lakes.run(
        "CREATE EXTERNAL FILE FORMAT %s WITH (FORMAT_TYPE = DELIMITEDTEXT, FORMAT_OPTIONS (%s))"
            .formatted(name, options));
    lakes.assertFails(
        export(name, "disk", name, "SELECT 1 AS id, " + value + " AS v"), "column v", advice);
  }

  @ParameterizedTest
  @CsvSource({"disk, pq, 9", "disk, csv, 10", "blobs, pq, 11"})
  void partitionValuesComeBack(String source, String format, long seed) throws Exception {
    String name = "parts" + seed;
    Random random = new Random(seed);
    // Which other characters a local folder's name can hold depends on the machine's locale.
    List<RandomColumn> columns =
        new ArrayList<>(List.of(source.equals("disk") ? RandomColumn.ASCII : RandomColumn.TEXT));
    RandomColumn.PRINTABLE.stream()
        .filter(
            column ->
                !Set.of("real", "float").contains(column.type())
                    && !column.type().contains("varchar"))
        .skip((seed % 3) * 6)
        .limit(6)
        .forEach(columns::add);
    RandomTable table = RandomTable.create(lakes.connection, name + "_rows", columns, 25, random);
    lakes.run(
        export(
            name,
            source,
            format + ", PARTITION_BY = (c0, c1, c2, c3, c4, c5, c6)",
            "SELECT * FROM " + table.name()));
    table.assertSameAs(lakes.connection, name);
  }

  @Test
  void lookalikePartitionsStayApart() throws Exception {
    lakes.run(
        export(
            "alike",
            "disk",
            "pq, PARTITION_BY = ([_k/x])",
            "SELECT id, k COLLATE SQL_Latin1_General_CP1_CI_AS AS [_k/x] FROM (VALUES (1, 'a'), (2, 'A'), (3, ''), (4, NULL), (5, '..'), (6, '../b'), (7, '__HIVE_DEFAULT_PARTITION__'), (8, 'a ')) AS v(id, k)"));
    assertThat(lakes.rows("SELECT * FROM alike ORDER BY id"))
        .containsExactly(
            "1|a", "2|A", "3|", "4|NULL", "5|..", "6|../b", "7|__HIVE_DEFAULT_PARTITION__", "8|a ");
    assertThat(
            lakes.rows("SELECT id FROM alike WHERE [_k/x] COLLATE Latin1_General_100_BIN2 = 'A'"))
        .containsExactly("2");
    assertThat(
            lakes.files("alike").stream()
                .map(file -> String.valueOf(file.getParent()).toLowerCase(Locale.ROOT)))
        .hasSize(8)
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(strings = {"pq", "csv"})
  void noRowsMakeAnEmptyTable(String format) throws Exception {
    lakes.run(
        export(
            "none_" + format,
            "blobs",
            format + ", PARTITION_BY = (k)",
            "SELECT 1 AS k, 2 AS v WHERE 1 = 0"));
    assertThat(lakes.rows("SELECT k, v FROM none_" + format)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"pq", "csv"})
  void aFolderInTheLocationMustAgreeWithItsColumn(String format) throws Exception {
    String create =
        "CREATE EXTERNAL TABLE %s_%s WITH (LOCATION = '%1$s_%2$s/y=2024', DATA_SOURCE = disk, FILE_FORMAT = %2$s%s) AS SELECT %s AS y, 2 AS m, 3 AS v";
    lakes.run(
        create.formatted("flat", format, "", 2024),
        create.formatted("deep", format, ", PARTITION_BY = (m)", 2024));
    assertThat(
            lakes.rows("SELECT * FROM flat_%s UNION ALL SELECT * FROM deep_%1$s".formatted(format)))
        .containsExactly("2024|2|3", "2024|2|3");
    lakes.assertFails(create.formatted("odd", format, "", 2025), "gives column y one value");
  }

  @Test
  @Tag("long")
  void worksOnS3() throws Exception {
    try (SeaweedFs s3 = SeaweedFs.start();
        TestGateway gateway =
            TestGateway.start(
                settings -> settings.withEndpoints(Map.of(SeaweedFs.HOST, s3.endpoint())));
        Connection connection = gateway.connect()) {
      RandomTable table = RandomTable.create(connection, "drawn", ALL, 40, new Random(12));
      Sql.execute(
          connection,
          """
          CREATE MASTER KEY;
          CREATE DATABASE SCOPED CREDENTIAL pair WITH IDENTITY = 'S3 Access Key', SECRET = '%s:%s';
          CREATE EXTERNAL DATA SOURCE s3 WITH (LOCATION = 's3://%s/%s', CREDENTIAL = pair);
          CREATE EXTERNAL FILE FORMAT pq WITH (FORMAT_TYPE = PARQUET);
          """
              .formatted(SeaweedFs.KEY_ID, s3.secret(), SeaweedFs.HOST, SeaweedFs.PUBLIC_BUCKET),
          export("whole", "s3", "pq", "SELECT * FROM drawn"),
          export("split", "s3", "pq, PARTITION_BY = (c0)", "SELECT * FROM drawn"));
      table.assertSameAs(connection, "whole");
      table.assertSameAs(connection, "split");
      String name = Sql.rows(connection, "SELECT TOP 1 w.filename() FROM whole w").get(0);
      Path copy = gateway.lake().resolve(name);
      try (InputStream bytes =
          s3.endpoint()
              .resolve("/" + SeaweedFs.PUBLIC_BUCKET + "/whole/" + name)
              .toURL()
              .openStream()) {
        Files.copy(bytes, copy);
      }
      table.assertSameAs(List.of(copy));
    }
  }

  private RandomTable draw(String name, List<RandomColumn> columns, int rows, long seed)
      throws SQLException {
    return RandomTable.create(lakes.connection, name, columns, rows, new Random(seed));
  }

  private static String compression(String codec) {
    return codec.isEmpty()
        ? ""
        : ", DATA_COMPRESSION = 'org.apache.hadoop.io.compress." + codec + "Codec'";
  }
}
