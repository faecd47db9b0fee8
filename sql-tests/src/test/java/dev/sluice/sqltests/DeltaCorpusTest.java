package dev.sluice.sqltests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.sluice.testing.Azurite;
import dev.sluice.testing.Prerequisites;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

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
