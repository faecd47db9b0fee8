package dev.sluice.sqltests.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.Prerequisites;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Valid files of every kind give their values, whole from disk and as slices from Azurite. */
class ParquetValuesTest {
  /** Enough to be sliced: smaller blobs are fetched whole. */
  private static final int PADDING = 20_000;

  private static final String MAP_WITHOUT_VALUES =
      "optional group keys (MAP) { repeated group key_value { required int32 key; } }";

  private static TwoLakes lakes;

  @BeforeAll
  static void start() throws Exception {
    lakes = new TwoLakes(1 << 30);
  }

  @AfterAll
  static void stop() throws Exception {
    lakes.close();
  }

  private static void assertRows(String query, String... expected) throws Exception {
    for (String place : TwoLakes.PLACES) {
      assertThat(lakes.rows(query.replace("PLACE", place))).as(place).containsExactly(expected);
    }
  }

  @Test
  void publicFilesGiveTheirExpectedValues() throws Exception {
    Path corpus = Prerequisites.corpus("parquet");
    Map<String, List<String[]>> expected =
        Files.readAllLines(corpus.resolve("expected.tsv")).stream()
            .skip(1)
            .map(line -> line.split("\t", -1))
            .collect(Collectors.groupingBy(cells -> cells[0]));
    assertThat(expected).isNotEmpty();
    for (String name : expected.keySet()) {
      Path copy = Files.copy(corpus.resolve(name), lakes.file("corpus/" + name));
      lakes.azurite.upload("lake", "corpus/" + name, Files.readAllBytes(copy));
      // A longer footer leaves the values alone, and makes even a small file be sliced.
      Path padded = Files.copy(corpus.resolve(name), lakes.file("padded/" + name));
      JavaWriter.changeFooter(
          padded,
          footer ->
              footer.addToKey_value_metadata(
                  new KeyValue("padding").setValue(" ".repeat(PADDING))));
      lakes.azurite.upload("lake", "padded/" + name, Files.readAllBytes(padded));
    }
    for (Map.Entry<String, List<String[]>> file : expected.entrySet()) {
      checkFile("near", "corpus/" + file.getKey(), file.getValue());
      checkFile("far", "corpus/" + file.getKey(), file.getValue());
      checkFile("far", "padded/" + file.getKey(), file.getValue());
    }
  }

  private static void checkFile(String place, String path, List<String[]> columns)
      throws Exception {
    List<String> select = new ArrayList<>(List.of("COUNT(*)"));
    List<String> values = new ArrayList<>(List.of(columns.get(0)[1]));
    for (String[] cells : columns) {
      select.add("COUNT([" + cells[2] + "])");
      values.add(cells[3]);
      for (int bound = 0; bound < 2; bound++) {
        if (!cells[4 + bound].isEmpty()) {
          select.add((bound == 0 ? "MIN([" : "MAX([") + cells[2] + "])");
          values.add(cells[4 + bound]);
        }
      }
    }
    String rowset =
        "OPENROWSET(BULK '%s', DATA_SOURCE = '%s', FORMAT = 'PARQUET') r".formatted(path, place);
    assertThat(lakes.rows("SELECT " + String.join(", ", select) + " FROM " + rowset))
        .as(place + " " + path)
        .containsExactly(String.join("|", values));
    assertThat(lakes.rows("SELECT * FROM " + rowset))
        .as(path)
        .hasSize(Integer.parseInt(values.get(0)));
  }

  @Test
  void everyCodecIsRead() throws Exception {
    List<String> codecs = List.of("uncompressed", "snappy", "gzip", "zstd", "lz4_raw", "brotli");
    for (String codec : codecs) {
      lakes.copy(
          "codecs/" + codec,
          "SELECT range AS n, md5(range::VARCHAR) AS s FROM range(2000)",
          ", COMPRESSION " + codec);
    }
    lakes.publish("codecs", "");
    assertRows(
        "SELECT SUM(n), COUNT(DISTINCT s) FROM PLACE.codecs",
        1999 * 1000 * codecs.size() + "|2000");
  }

  @Test
  void oldStatisticsThatComparedTextAsSignedBytesHideNoRow() throws Exception {
    Path file = lakes.file("old/f");
    List<String> signedOrder = List.of("b", "zé", "zz");
    JavaWriter.write(
        file,
        "required binary s (STRING);",
        builder -> builder,
        3,
        (row, i) -> row.append("s", signedOrder.get(i)));
    Statistics old = new Statistics().setMin("b".getBytes(UTF_8)).setMax("zz".getBytes(UTF_8));
    JavaWriter.changeFooter(
        file,
        footer ->
            footer.getRow_groups().get(0).getColumns().get(0).getMeta_data().setStatistics(old));
    lakes.publish("old", "");
    assertRows("SELECT s FROM PLACE.old WHERE s = 'zé'", "zé");
  }

  @Test
  void statisticsThatLeaveNanOutHideNoRow() throws Exception {
    Path file = lakes.file("nan/f");
    JavaWriter.write(
        file,
        "required int32 n; required double x;",
        builder -> builder,
        2,
        (row, i) -> row.append("n", i).append("x", i == 0 ? 0 : Double.NaN));
    Statistics zeros =
        new Statistics().setMin_value(new byte[8]).setMax_value(new byte[8]).setNull_count(0);
    JavaWriter.changeFooter(
        file,
        footer -> {
          footer.getRow_groups().get(0).getColumns().get(1).getMeta_data().setStatistics(zeros);
          footer.getColumn_orders().set(1, footer.getColumn_orders().get(0));
        });
    lakes.publish("nan", "");
    assertRows("SELECT n FROM PLACE.nan WHERE x > 5", "1");
    assertRows("SELECT n FROM PLACE.nan WHERE x <> 0", "1");
    assertRows("SELECT n FROM PLACE.nan WHERE x <= 0", "0");
  }

  @Test
  void sparksLatestTimestampsAreReadThoughTheirDayWrappedAround() throws Exception {
    long day = Duration.ofDays(1).toNanos() / 1000;
    long julianEpoch = 2_440_588 * day;
    List<LocalDateTime> times =
        Stream.of("0000-12-30T23:00", "2024-01-01T20:34:56.123456", "+290000-12-30T23:00")
            .map(LocalDateTime::parse)
            .toList();
    for (boolean byRows : List.of(false, true)) {
      JavaWriter.write(
          lakes.file("int96/" + byRows),
          "required int96 at; " + (byRows ? MAP_WITHOUT_VALUES : ""),
          builder -> builder,
          times.size(),
          (row, i) -> {
            LocalDateTime time = times.get(i);
            long micros =
                time.toEpochSecond(ZoneOffset.UTC) * 1_000_000
                    + time.getNano() / 1000
                    + julianEpoch;
            row.append("at", new NanoTime((int) (micros / day), micros % day * 1000));
          });
    }
    lakes.upload("int96");
    for (boolean byRows : List.of(false, true)) {
      assertRows(
          """
          SELECT YEAR(at), DAY(at), CAST(at AS time)
          FROM OPENROWSET(BULK 'int96/%s', DATA_SOURCE = 'PLACE', FORMAT = 'PARQUET') r ORDER BY at
          """
              .formatted(byRows),
          "0|30|23:00:00.0000000",
          "2024|1|20:34:56.1234560",
          "290000|30|23:00:00.0000000");
    }
  }

  @Test
  void theRowReaderAndTheEngineAgreeOnEveryTypeAndEncoding() throws Exception {
    String fields =
        """
        required int32 id; optional boolean flag; optional int32 u (INTEGER(32,false));
        optional int64 big (INTEGER(64,false)); optional float f; optional double d;
        optional fixed_len_byte_array(2) half (FLOAT16); optional int32 price (DECIMAL(9,2));
        optional fixed_len_byte_array(9) wide (DECIMAL(20,3)); optional int32 day (DATE);
        optional int32 clock (TIME(MILLIS,true)); optional int64 tick (TIME(NANOS,false));
        optional int64 ms (TIMESTAMP(MILLIS,true)); optional int64 ns (TIMESTAMP(NANOS,false));
        optional binary s (STRING); optional binary e (ENUM); optional binary raw;
        optional fixed_len_byte_array(16) guid (UUID);
        optional group list (LIST) { repeated group list { optional binary element (STRING); } }
        optional group map (MAP) { repeated group key_value { required binary key (STRING); optional int32 value; } }
        optional group struct { optional int32 day (DATE); optional int64 at (TIMESTAMP(MICROS,false)); optional binary raw; }
        repeated int32 bare;
        """;
    List<String> names = List.of("plain", "second", "split");
    for (String name : names) {
      for (boolean byRows : List.of(false, true)) {
        JavaWriter.write(
            lakes.file("types/" + name + byRows),
            fields + (byRows ? MAP_WITHOUT_VALUES : ""),
            builder -> encoded(builder, name),
            300,
            ParquetValuesTest::fillEveryType);
      }
    }
    lakes.upload("types");
    String query =
        """
        SELECT id, flag, u, big, f, d, half, price, wide, day, clock, tick, ms, ns, s, e, raw, guid, list, map, struct, bare
        FROM OPENROWSET(BULK 'types/%s', DATA_SOURCE = 'PLACE', FORMAT = 'PARQUET') r ORDER BY id
        """;
    List<String> expected = lakes.rows(query.formatted("plainfalse").replace("PLACE", "near"));
    assertThat(expected.get(1))
        .startsWith("1|1|4294967295|18446744073709551615|")
        .endsWith(
            "|[\"a\\\"1\",null]|{\"k\":1}|{\"day\":\"1970-01-02\",\"at\":\"1970-01-01 00:00:01.5\",\"raw\":\"\\\\x00a\"}|[1,2]");
    for (String file :
        names.stream().flatMap(name -> Stream.of(name + false, name + true)).toList()) {
      for (String place : TwoLakes.PLACES) {
        List<String> rows = lakes.rows(query.formatted(file).replace("PLACE", place));
        assertThat(rows).hasSameSizeAs(expected);
        for (int row = 0; row < rows.size(); row++) {
          assertThat(rows.get(row)).as(place + " " + file).isEqualTo(expected.get(row));
        }
      }
    }
  }

  private static ExampleParquetWriter.Builder encoded(
      ExampleParquetWriter.Builder builder, String name) {
    if (name.equals("split")) {
      List.of("id", "big", "f", "d", "half", "price", "wide", "day", "ms", "guid")
          .forEach(column -> builder.withByteStreamSplitEncoding(column, true));
      return builder.withDictionaryEncoding(false).withCompressionCodec(CompressionCodecName.GZIP);
    }
    return name.equals("plain")
        ? builder.withCompressionCodec(CompressionCodecName.SNAPPY)
        : builder
            .withWriterVersion(ParquetProperties.WriterVersion.PARQUET_2_0)
            .withDictionaryEncoding(false)
            .withCompressionCodec(CompressionCodecName.ZSTD);
  }

  private static void fillEveryType(Group row, int i) {
    row.append("id", i);
    if (i % 7 == 0) {
      return;
    }
    byte[] noise = new byte[100];
    new Random(i).nextBytes(noise);
    row.append("flag", i % 2 == 1)
        .append("u", -i)
        .append("big", (long) -i)
        .append("f", i / 8f)
        .append("d", i / 3d)
        .append("half", Binary.fromConstantByteArray(new byte[] {(byte) i, (byte) (i % 100)}))
        .append("price", -i)
        .append(
            "wide", Binary.fromConstantByteArray(new byte[] {-1, 0, 0, 0, 0, 0, 0, 0, (byte) i}))
        .append("day", i - 100)
        .append("clock", i * 1001)
        .append("tick", i * 1_001_001_000L)
        .append("ms", (i - 100) * 100_001L)
        .append("ns", (i - 100) * 1_000_000_777L)
        .append("s", "é" + i)
        .append("e", "E" + i % 3)
        .append("raw", Binary.fromConstantByteArray(noise))
        .append("guid", Binary.fromConstantByteArray(noise, 0, 16))
        .append("bare", i)
        .append("bare", 2);
    Group list = row.addGroup("list");
    list.addGroup("list").append("element", "a\"" + i);
    list.addGroup("list");
    row.addGroup("map").addGroup("key_value").append("key", "k").append("value", i);
    row.addGroup("struct")
        .append("day", i)
        .append("at", i * 1_500_000L)
        .append("raw", Binary.fromConstantByteArray(new byte[] {0, 'a'}));
  }

  @Test
  void nestedValuesAreReadByPath() throws Exception {
    lakes.copy(
        "nested/a",
        """
        SELECT 1 AS id, {'City': 'Oslo', 'geo': {'lat': 59.91::DECIMAL(5,2)}} AS address,
          [{'n': 7}, {'n': 8}] AS items, MAP {'a/b': 1.5} AS tags, '{"x": {"y": [true]}}' AS doc, 'é'::VARCHAR AS s, encode('é') AS b
        UNION ALL SELECT 2, NULL, [], MAP {}, NULL, NULL, NULL
        """,
        "");
    lakes.upload("nested");
    String query =
        "SELECT * FROM OPENROWSET(BULK 'nested/a', DATA_SOURCE = 'PLACE', FORMAT = 'PARQUET') WITH (id int, %s) r ORDER BY id";
    assertRows(
        query.formatted(
            """
            city varchar(9) 'strict $.address.city', lat decimal(4,1) '$.address.geo.lat', geo varchar(99) '$.address.geo',
            n int '$.items[1].n', tag float '$.tags."a/b"', y bit '$.doc.x.y[0]', none int '$.address.zip', b nvarchar(1)
            """),
        "1|Oslo|59.9|{\"lat\":59.91}|8|1.5|1|NULL|é",
        "2|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL");
    for (String path : List.of("strict $.address.zip", "strict $.items[1].n")) {
      assertThatThrownBy(
              () -> lakes.rows(query.formatted("v int '" + path + "'").replace("PLACE", "near")))
          .hasMessageContaining("nothing at the path '" + path + "'");
    }
  }

  @Test
  void pathsGiveColumns() throws Exception {
    lakes.copy("paths/year=2023/month=01/day=2023-01-05/part-a.parquet", "SELECT 1 AS n", "");
    lakes.copy("paths/year=2024/month=12/day=2024-12-31/part-b.parquet", "SELECT 2 AS n", "");
    lakes.upload("paths");
    assertRows(
        """
        SELECT n, r.filename(), r.filepath(), r.filepath(1), r.filepath(2), r.filepath(3)
        FROM OPENROWSET(BULK 'paths/year=*/**/part-*.parquet', DATA_SOURCE = 'PLACE', FORMAT = 'PARQUET') r
        WHERE CAST(r.filepath(1) AS int) = 2024
        """,
        "2|part-b.parquet|paths/year=2024/month=12/day=2024-12-31/part-b.parquet|2024|month=12/day=2024-12-31|b");
    assertRows(
        "SELECT n, year + 1, month + 'x', DATEADD(day, 1, day) FROM OPENROWSET(BULK 'paths', DATA_SOURCE = 'PLACE') r ORDER BY n",
        "1|2024|01x|2023-01-06",
        "2|2025|12x|2025-01-01");
  }
}
