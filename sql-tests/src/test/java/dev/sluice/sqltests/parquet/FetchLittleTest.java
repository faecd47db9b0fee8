package dev.sluice.sqltests.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.parquet.io.api.Binary;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What queries fetch from Azurite, by {@code bytes_fetched}, and that their rows are right. */
class FetchLittleTest {
  private static final int CACHE_BYTES = 6 << 20;
  private static final int ROWS = 40_000;
  private static final int FOOTER = 17 << 10;

  /** Of each bigint column of the sample, which is neither compressed nor in a dictionary. */
  private static final int COLUMN = 8 * ROWS;

  private static TwoLakes lakes;
  private static byte[] sample;

  @BeforeAll
  static void start() throws Exception {
    lakes = new TwoLakes(CACHE_BYTES);
    sample = write("sample", ROWS / 20);
  }

  @AfterAll
  static void stop() throws Exception {
    lakes.close();
  }

  /** The id ascends, and the other numbers are spread over every row group. */
  private static byte[] write(String name, int rowsInGroup) throws IOException {
    Path file = lakes.file(name);
    Random random = new Random(1);
    JavaWriter.write(
        file,
        "required int64 id; required int64 a; required int64 b; required binary filling; repeated int32 few;",
        builder ->
            builder
                .withDictionaryEncoding(false)
                .withRowGroupRowCountLimit(rowsInGroup)
                .withPageRowCountLimit(500)
                .withBloomFilterNDV("a", rowsInGroup),
        ROWS,
        (row, i) -> {
          byte[] filling = new byte[40];
          random.nextBytes(filling);
          row.append("id", (long) i)
              .append("a", i * 7919L % ROWS)
              .append("b", i % 10L)
              .append("filling", Binary.fromConstantByteArray(filling));
          if (i < 2) {
            row.append("few", i).append("few", 5);
          }
        });
    return Files.readAllBytes(file);
  }

  /** A table over copies of a file that no query has seen. */
  private static void define(String table, byte[] content, List<String> files) throws Exception {
    files.forEach(file -> lakes.azurite.upload("lake", table + "/" + file, content));
    lakes.execute(
        """
        CREATE EXTERNAL TABLE %1$s (id bigint, a bigint, b bigint, filling varbinary(40), few varchar(20)%2$s)
        WITH (LOCATION = '%1$s', DATA_SOURCE = far, FILE_FORMAT = pq)
        """
            .formatted(table, files.get(0).contains("=") ? ", day date" : ""));
  }

  private static long fetched(String query, String... expected) throws Exception {
    assertThat(lakes.rows(query)).containsExactly(expected);
    return lakes.lastFetched();
  }

  @Test
  void laterQueriesFetchOnlyTheChunksTheyLack() throws Exception {
    define("growing", sample, List.of("f"));
    assertThat(fetched("SELECT COUNT(*) FROM growing", "40000")).isLessThan(FOOTER);
    assertThat(fetched("SELECT MAX(id) FROM growing WHERE id < 20000", "19999"))
        .isCloseTo(COLUMN / 2, withinPercentage(5));
    assertThat(fetched("SELECT MAX(id) FROM growing", "39999"))
        .isCloseTo(COLUMN / 2, withinPercentage(5));
    assertThat(fetched("SELECT MAX(id + b) FROM growing", "40008"))
        .isCloseTo(COLUMN, withinPercentage(5));
    assertThat(fetched("SELECT b FROM growing WHERE id = 12345", "5")).isZero();
  }

  @Test
  void aDamagedOrDeletedCacheIsFetchedAgain() throws Exception {
    define("lost", sample, List.of("f"));
    fetched("SELECT SUM(b) FROM lost", "180000");
    Path cache = lakes.gateway.dataFolder().resolve("cache");
    try (Stream<Path> files = Files.walk(cache)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 200));
      }
    }
    assertThat(fetched("SELECT SUM(b) FROM lost", "180000")).isGreaterThan(COLUMN);
    MoreFiles.deleteRecursively(cache, RecursiveDeleteOption.ALLOW_INSECURE);
    assertThat(fetched("SELECT SUM(b) FROM lost", "180000")).isGreaterThan(COLUMN);
  }

  @Test
  void lookupsReadOneRowGroupByStatisticsOrBloomFilter() throws Exception {
    define("keyed", sample, List.of("f"));
    try (PreparedStatement lookup =
        lakes.connection.prepareStatement(
            "SELECT a, DATALENGTH(filling) FROM keyed WHERE id = ? + 1")) {
      lookup.setInt(1, 30_000);
      assertThat(Sql.rows(lookup.executeQuery())).containsExactly(30_001 * 7919L % ROWS + "|40");
    }
    assertThat(lakes.lastFetched()).isLessThan(sample.length / 20 + FOOTER);
    assertThat(fetched("SELECT id FROM keyed WHERE a = 7919 AND filling IS NOT NULL", "1"))
        .isLessThan(sample.length / 6);
  }

  @Test
  void previewsReadTheStartOfAFileOrFolder() throws Exception {
    byte[] oneGroup = write("undivided", ROWS);
    define("huge", oneGroup, List.of("day=2024-01-01/f", "day=2024-01-02/f", "day=2024-01-03/f"));
    assertThat(
            fetched(
                "SELECT TOP 3 id, b, few, DATALENGTH(filling), day FROM huge",
                "0|0|[0,5]|40|2024-01-01",
                "1|1|[1,5]|40|2024-01-01",
                "2|2|[]|40|2024-01-01"))
        .isLessThan(oneGroup.length / 20);
    try (Statement statement = lakes.connection.createStatement()) {
      statement.setMaxRows(1200);
      assertThat(
              Sql.rows(
                  statement.executeQuery(
                      "SELECT id, filling, day FROM huge WHERE day > '2024-01-02'")))
          .hasSize(1200)
          .last(InstanceOfAssertFactories.STRING)
          .startsWith("1199|")
          .endsWith("2024-01-03");
    }
    assertThat(lakes.lastFetched()).isLessThan(oneGroup.length / 15);
    fetched("SELECT COUNT(id) FROM (SELECT TOP 40010 id FROM huge) t", "40010");
    fetched("SELECT COUNT(id), MAX(id) FROM huge", "120000|39999");
  }

  @Test
  void aPreviewOfAsManyRowsAsTheChunkHasNullsKeepsItsValues() throws Exception {
    lakes.copy(
        "sparse/f", "SELECT CASE WHEN range < 8998 THEN range END AS n FROM range(9000)", "");
    lakes.publish("sparse", "");
    fetched("SELECT n + 1 FROM (SELECT TOP 2 n FROM far.sparse) t WHERE n IS NOT NULL", "1", "2");
  }

  @Test
  void foldersThatCannotMatchAreNeverOpened() throws Exception {
    for (int day = 1; day <= 6; day++) {
      lakes.copy("days/day=2024-01-0" + day + "/region=EU/f", "SELECT " + day + " AS n", "");
    }
    Files.writeString(lakes.file("days/day=2025-12-31/region=US/f"), "no Parquet");
    lakes.publish("days", "(n int, day date, region varchar(2) COLLATE Latin1_General_CI_AS)");
    long oneFile = Files.size(lakes.file("days/day=2024-01-03/region=EU/f"));
    assertThat(fetched("SELECT n FROM far.days WHERE day = '2024-01-03'", "3")).isEqualTo(oneFile);
    for (String place : TwoLakes.PLACES) {
      String days = place + ".days";
      fetched("SELECT SUM(n) FROM " + days + " WHERE YEAR(day) = 2024", "21");
      fetched("SELECT SUM(n) FROM " + days + " WHERE region = 'eu'", "21");
      fetched(
          "SELECT a.n, b.n FROM %s a LEFT JOIN %s b ON a.day = b.day WHERE a.day = DATEADD(day, 1, '2024-01-01')"
              .formatted(days, days),
          "2|2");
      assertThatThrownBy(() -> lakes.rows("SELECT SUM(n) FROM " + days))
          .hasMessageContaining("region=US/f is not a Parquet file");
    }
    fetched("SELECT COUNT(*) FROM near.days WHERE day = '2030-01-01'", "0");
    // A folder that is listed would be refused for this link.
    Files.createSymbolicLink(lakes.file("days/day=2025-12-31/gone"), Path.of("nowhere"));
    fetched("SELECT SUM(n) FROM near.days WHERE day BETWEEN '2024-01-05' AND '2024-12-31'", "11");
    fetched(
        """
        SELECT n FROM OPENROWSET(BULK 'days/day=*-*-*/*/f', DATA_SOURCE = 'near', FORMAT = 'PARQUET') WITH (n int) r
        WHERE CAST(r.filepath(1) AS int) = 2024 AND r.filepath(3) IN ('04', '31')
        """,
        "4");
  }

  @Test
  void aKeyThatFilesHoldThemselvesIsNotTakenFromTheFolder() throws Exception {
    lakes.copy("held/y=1/f", "SELECT 1 AS n, 2 AS y", "");
    lakes.copy("held/y=2/f", "SELECT 2 AS n, 7 AS y", "");
    lakes.publish("held", "(n int, y int)");
    fetched("SELECT n FROM far.held WHERE y = 2", "1");
    fetched("SELECT n FROM near.held WHERE y = 7", "2");
  }

  @Test
  void whereOnlySomeFilesHoldAKeyTheFoldersGiveItWhateverTheFilter() throws Exception {
    lakes.copy("mixed/y=1/f", "SELECT 1 AS n, 2 AS y", "");
    lakes.copy("mixed/y=2/f", "SELECT 2 AS n", "");
    lakes.copy("mixed/y=3/f", "SELECT 3 AS n, 1 AS y", "");
    lakes.publish("mixed", "(n int, y int)");
    lakes.azurite.upload("lake", "mixed_csv/y=1/f", "n,y\n1,2\n");
    lakes.azurite.upload("lake", "mixed_csv/y=2/f", "n\n2\n");
    lakes.azurite.upload("lake", "mixed_csv/y=3/f", "n,y\n3,1\n");
    lakes.azurite.upload("lake", "mixed_json/y=1/f", "{\"n\": 1, \"y\": 2}");
    lakes.azurite.upload("lake", "mixed_json/y=2/f", "{\"n\": 2}");
    lakes.azurite.upload("lake", "mixed_json/y=3/f", "{\"n\": 3, \"y\": 1}");
    lakes.azurite.upload(
        "lake", "mixed_json/y=__HIVE_DEFAULT_PARTITION__/f", "{\"n\": 4, \"y\": 1}");
    String rowset = "OPENROWSET(BULK 'mixed_%s', DATA_SOURCE = 'far', %s) WITH (n int, y int) r";
    for (String table :
        List.of(
            "near.mixed",
            "far.mixed",
            rowset.formatted("csv", "FORMAT = 'CSV', HEADER_ROW = TRUE"),
            rowset.formatted("json", "FORMAT = 'JSON'"))) {
      assertThat(
              lakes.rows("SELECT n, y FROM " + table).stream().filter(row -> !row.endsWith("NULL")))
          .as(table)
          .containsExactlyInAnyOrder("1|1", "2|2", "3|3");
      for (String y : List.of("1", "2", "3")) {
        assertThat(lakes.rows("SELECT n FROM " + table + " WHERE y = " + y))
            .as(table)
            .containsExactly(y);
      }
    }
  }

  @Test
  void aFileThatLacksAKeyOutdatesResultsOfOtherFolders() throws Exception {
    lakes.copy("turning/x=1/y=1/f", "SELECT 1 AS n, 5 AS y", "");
    lakes.define("turning", "(n int, x int, y int)", "turning");
    String query = "SELECT y FROM near.turning WHERE x = 1";
    lakes.execute("ALTER DATABASE CURRENT SET RESULT_SET_CACHING ON");
    try (Connection caching = lakes.gateway.connect()) {
      assertThat(Sql.rows(caching, query)).containsExactly("5");
      lakes.copy("turning/x=2/y=2/f", "SELECT 2 AS n", "");
      assertThat(Sql.rows(caching, query)).containsExactly("1");
    } finally {
      lakes.execute("ALTER DATABASE CURRENT SET RESULT_SET_CACHING OFF");
    }
  }

  @Test
  void textIsPrunedByItsFoldersUnlessItHoldsTheKey() throws Exception {
    String query =
        "SELECT n FROM OPENROWSET(BULK '%s', DATA_SOURCE = 'far', FORMAT = 'CSV', HEADER_ROW = TRUE) WITH (n int, y int) r WHERE y = 2";
    lakes.azurite.upload("lake", "bare/y=1/f", "n\nno number\n");
    lakes.azurite.upload("lake", "bare/y=2/f", "n\n20\n");
    assertThat(fetched(query.formatted("bare"), "20")).isEqualTo("n\n20\n".length());
    lakes.azurite.upload("lake", "repeating/y=1/f", "n,y\n10,2\n");
    lakes.azurite.upload("lake", "repeating/y=2/f", "n,y\n20,3\n");
    fetched(query.formatted("repeating"), "10");
  }

  @Test
  void aColumnThatOnlyPrunedFilesHaveIsNullAndOneThatNoneHasAnError() throws Exception {
    lakes.copy("later/y=1/f", "SELECT 1 AS n", "");
    lakes.copy("later/y=2/f", "SELECT 2 AS n, 'x' AS added", "");
    lakes.publish("later", "(n int, added char(1), typo int, y int)");
    fetched("SELECT n, added FROM near.later WHERE y = 1", "1|NULL");
    assertThatThrownBy(() -> lakes.rows("SELECT typo FROM near.later WHERE y = 1"))
        .hasMessageContaining("has column typo");
  }

  @Test
  void aTableLargerThanTheCacheIsReadWhole() throws Exception {
    define("large", sample, List.of("a", "b", "c", "d"));
    String query = "SELECT SUM(id + a + b + DATALENGTH(filling)) FROM large";
    String sum = Long.toString(4 * (39_999L * ROWS + 180_000 + 40 * ROWS));
    assertThat(fetched(query, sum)).isGreaterThan(CACHE_BYTES);
    assertThat(fetched(query, sum)).isBetween(1L, 3L * sample.length);
  }

  @Test
  void textWithAColumnarCopyIsNotFetchedAgain() throws Exception {
    String text = "1|left out\n".repeat(500);
    lakes.azurite.upload("lake", "text/a", text);
    lakes.execute(
        "CREATE EXTERNAL FILE FORMAT delimited WITH (FORMAT_TYPE = DELIMITEDTEXT)",
        "CREATE EXTERNAL TABLE words (n int) WITH (LOCATION = 'text', DATA_SOURCE = far, FILE_FORMAT = delimited)");
    assertThat(fetched("SELECT COUNT(*) FROM words", "500")).isEqualTo(text.length());
    try (Stream<Path> cached = Files.list(lakes.gateway.dataFolder().resolve("cache"))) {
      Files.delete(
          cached.filter(file -> file.toFile().length() == text.length()).findFirst().orElseThrow());
    }
    lakes.azurite.upload("lake", "text/b", "7\n");
    assertThat(fetched("SELECT SUM(n) FROM words", "507")).isEqualTo(2);
  }

  @Test
  void chunksOfAReplacedBlobAreNeverMixedIn() throws Exception {
    define("replaced", sample, List.of("f"));
    fetched("SELECT MAX(id) FROM replaced", "39999");
    Path other =
        lakes.copy(
            "other",
            "SELECT range AS id, hash(range)::UINT64 // 2 AS a, 1 AS b, NULL::BLOB AS filling, '' AS few FROM range(9000)",
            "");
    lakes.azurite.upload("lake", "replaced/f", Files.readAllBytes(other));
    fetched("SELECT MAX(id), SUM(b) FROM replaced", "8999|9000");
  }

  @Test
  void explainSaysWhatIsAskedOfTheFiles() throws Exception {
    define("shown", sample, List.of("f"));
    assertThat(
            lakes.rows(
                "EXPLAIN SELECT TOP 5 a FROM shown WHERE id BETWEEN 1 AND 2 + 3 AND (few LIKE 'ab%' OR few IS NULL)"))
        .last(InstanceOfAssertFactories.STRING)
        .endsWith(
            "Asks for columns id, a, few; rows where id >= 1 AND id <= 5 AND (few >= 'ab' AND few < 'ac' OR few IS NULL); the first 5");
  }
}
