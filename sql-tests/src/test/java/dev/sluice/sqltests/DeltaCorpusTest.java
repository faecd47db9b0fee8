package dev.sluice.sqltests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.sluice.testing.Azurite;
import dev.sluice.testing.DeltaFixture;
import dev.sluice.testing.ParquetFixture;
import dev.sluice.testing.Prerequisites;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Tables that Spark and delta-rs wrote, read locally and from Azurite. */
class DeltaCorpusTest {
  private static Path corpus;
  private static Azurite azurite;
  private static TestGateway gateway;

  @BeforeAll
  static void start() throws Exception {
    corpus = Prerequisites.corpus("delta").toRealPath();
    azurite = Azurite.start();
    azurite.uploadFolder("raw", "delta", corpus);
    gateway =
        TestGateway.start(
            settings ->
                settings
                    .withAllowedDirectories(List.of(corpus))
                    .withEndpoints(Map.of(Azurite.HOST, azurite.endpoint())));
  }

  @AfterAll
  static void stop() throws Exception {
    if (gateway != null) {
      gateway.close();
      azurite.close();
    }
  }

  @TestFactory
  Stream<DynamicTest> everyColumnHasItsExpectedValues() throws IOException {
    return Files.readAllLines(corpus.resolve("expected.tsv")).stream()
        .skip(1)
        .map(Splitter.on('\t')::splitToList)
        .map(
            line ->
                DynamicTest.dynamicTest(
                    line.get(0) + "." + line.get(2),
                    () -> {
                      check(corpus.resolve(line.get(0)).toString(), line);
                      check(url(line.get(0)), line);
                    }));
  }

  @Test
  void aRepeatedQueryFetchesNothing() throws SQLException {
    azurite.uploadFolder("raw", "delta/copy", corpus.resolve("v2-checkpoint-parquet"));
    String query =
        "SELECT SUM(id) FROM OPENROWSET(BULK '" + url("copy") + "') r OPTION (LABEL = 'twice')";
    assertThat(gateway.rows(query)).containsExactly("45");
    assertThat(gateway.rows(query)).containsExactly("45");
    assertThat(
            gateway.rows(
                "SELECT SIGN(bytes_fetched) FROM sys.dm_pdw_exec_requests WHERE [label] = 'twice' ORDER BY submit_time"))
        .containsExactly("1", "0");
  }

  @Test
  void anEarlierVersionHasItsOwnColumnsAndDeletions() throws SQLException {
    String query = "SELECT %s FROM OPENROWSET(BULK '%s', VERSION_AS_OF = 0) r";
    assertThat(
            gateway.rows(
                query.formatted("TOP 1 *", url("time-travel-schema-changes-b")) + " ORDER BY id"))
        .containsExactly("0");
    assertThat(gateway.rows(query.formatted("COUNT(*)", url("table-with-dv-small"))))
        .containsExactly("10");
  }

  /** Only some row groups of a blob are fetched, which moves the positions of the rest. */
  @Test
  void deletionsHoldInAnyPartOfAFile(@TempDir Path folder) throws Exception {
    Random random = new Random(6);
    int[] deleted =
        IntStream.range(0, 40_000).filter(row -> row < 2500 || random.nextInt(3) == 0).toArray();
    ParquetFixture.write(
        folder.resolve("f.parquet"),
        "SELECT range AS id, md5(range::TEXT) AS pad FROM range(40000)",
        "ROW_GROUP_SIZE 2048");
    new DeltaFixture(folder)
        .commit(
            DeltaFixture.protocol("deletionVectors"),
            DeltaFixture.metadata(DeltaFixture.fields("id long, pad string"), Map.of()),
            DeltaFixture.deleting(DeltaFixture.add("f.parquet", Map.of(), ""), deleted));
    azurite.uploadFolder("raw", "delta/holes", folder);
    String table = " FROM OPENROWSET(BULK '" + url("holes") + "') r";
    for (int low : random.ints(3, 0, 36_000).toArray()) {
      IntSummaryStatistics kept =
          IntStream.range(low, low + 4000)
              .filter(row -> Arrays.binarySearch(deleted, row) < 0)
              .summaryStatistics();
      assertThat(
              gateway.rows(
                  "SELECT COUNT(pad), SUM(id)"
                      + table
                      + " WHERE id >= "
                      + low
                      + " AND id < "
                      + (low + 4000)))
          .containsExactly(kept.getCount() + "|" + kept.getSum());
    }
    assertThat(gateway.rows("SELECT TOP 5 id" + table))
        .hasSize(5)
        .allMatch(id -> Arrays.binarySearch(deleted, Integer.parseInt(id)) < 0);
    assertThat(gateway.rows("SELECT COUNT(*)" + table))
        .containsExactly(Integer.toString(40_000 - deleted.length));
  }

  private static String url(String table) {
    return "https://%s/raw/delta/%s?%s".formatted(Azurite.HOST, table, azurite.sas("raw"));
  }

  private static void check(String path, List<String> expected) throws SQLException {
    String query =
        "SELECT COUNT(*), COUNT([$]), MIN([$]), MAX([$]) FROM OPENROWSET(BULK "
            .replace("$", expected.get(2));
    List<String> found =
        Splitter.on('|').splitToList(gateway.rows(query + Sql.literal(path) + ") r").get(0));
    assertThat(found)
        .containsExactly(expected.get(1), expected.get(3), expected.get(4), expected.get(5));
  }
}
