package dev.sluice.sqltests.writing;

import static dev.sluice.sqltests.writing.Lakes.export;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Partitions and orders let later reads fetch less. */
@ExtendWith(SharedLakes.class)
class ExportLayoutTest {
  private final Lakes lakes;

  ExportLayoutTest(Lakes lakes) {
    this.lakes = lakes;
  }

  /** A square of 100 by 100 in a scrambled order, with a long payload. */
  private static final String GRID =
      "SELECT n % 100 AS x, n / 100 AS y, CONCAT(n, '-', n * 7919, '-', n * 104729, REPLICATE('.', 1200)) AS payload"
          + " FROM (SELECT CAST(value AS bigint) * 48271 % 10000 AS n FROM GENERATE_SERIES(0, 9999)) AS g";

  @Test
  void aSortPrunesByItsFirstColumn() throws Exception {
    lakes.run(export("sorted", "blobs", "pq, ORDER_BY = (x, y), FILE_SIZE_MB = 1", GRID));
    assertThat(lakes.blobs("sorted")).hasSizeGreaterThan(5);
    assertThat(shareFetched("sorted", "x = 7", "100")).isLessThan(0.25);
    assertThat(shareFetched("sorted", "y = 7", "100")).isGreaterThan(0.6);
  }

  @Test
  void aZOrderPrunesByEach() throws Exception {
    lakes.run(export("zx", "blobs", "pq, ZORDER_BY = (x, y), FILE_SIZE_MB = 1", GRID));
    assertThat(shareFetched("zx", "x = 7", "100")).isLessThan(0.55);
    assertThat(shareFetched("zx", "y = 92", "100")).isLessThan(0.55);
  }

  @Test
  void partitionsPruneByTheirKey() throws Exception {
    lakes.run(
        export(
            "split",
            "blobs",
            "pq, PARTITION_BY = (k)",
            "SELECT value % 10 AS k, CONCAT('row ', value) AS payload FROM GENERATE_SERIES(1, 10000)"));
    assertThat(lakes.blobs("split")).hasSize(10).first().asString().startsWith("split/k=0/part-");
    assertThat(shareFetched("split", "k = 3", "1000")).isLessThan(0.25);
  }

  @Test
  void explainWritesNothing() throws Exception {
    assertThat(
            lakes.rows(
                "EXPLAIN " + export("explained", "disk", "pq", "SELECT name FROM sys.tables")))
        .anyMatch(line -> line.contains("sys.tables"));
    assertThat(lakes.files("explained")).isEmpty();
  }

  @Test
  void mistakesAreNamed() {
    String query = "SELECT 1 AS a, 1e0 AS f";
    lakes.assertFails(export("m", "disk", "pq, ORDER_BY = (b)", query), "ORDER_BY names b");
    lakes.assertFails(
        export("m", "disk", "pq, ORDER_BY = (a), ZORDER_BY = (a)", query), "one order");
    lakes.assertFails(export("m", "disk", "pq, PARTITION_BY = (f)", query), "cannot name a folder");
    lakes.assertFails(
        export("m", "disk", "pq, PARTITION_BY = (a, f)", query), "at least one column");
    lakes.assertFails(
        export("m", "disk", "pq, PARTITION_BY = (k)", "SELECT 1 AS a, REPLICATE('x', 300) AS k"),
        "255 bytes");
    lakes.assertFails(export("m", "disk", "pq", "SELECT 1"), "has no name");
    lakes.assertFails(export("[m*]", "disk", "pq", query), "one folder");
  }

  /** Checks the count of matching rows, and gives the share of the table's bytes that it took. */
  private double shareFetched(String table, String condition, String count) throws SQLException {
    String label = table + " " + condition;
    assertThat(
            lakes.rows(
                "SELECT COUNT(DISTINCT payload) FROM %s WHERE %s OPTION (LABEL = '%s')"
                    .formatted(table, condition, label)))
        .containsExactly(count);
    long size =
        lakes.blobs(table).stream()
            .mapToLong(
                blob ->
                    lakes
                        .azurite
                        .container(Lakes.CONTAINER)
                        .getBlobClient(blob)
                        .getProperties()
                        .getBlobSize())
            .sum();
    return Double.parseDouble(
            lakes
                .rows(
                    "SELECT bytes_fetched FROM sys.dm_pdw_exec_requests WHERE label = '"
                        + label
                        + "'")
                .get(0))
        / size;
  }
}
