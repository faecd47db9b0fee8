package dev.sluice.conformance.bench;

import com.google.common.base.Verify;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sluice.conformance.tpch.TpchFiles;
import dev.sluice.testing.GatewayProcess;
import dev.sluice.testing.Sql;
import io.trino.tpch.TpchTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "export",
    description = "Exports and loads TPC-H's lineitem with a small heap, beside DuckDB's COPY.",
    showDefaultValues = true)
final class ExportBenchmark implements Callable<Integer> {
  private static final String DEFINITIONS =
      """
      CREATE EXTERNAL DATA SOURCE disk WITH (LOCATION = %s);
      CREATE EXTERNAL FILE FORMAT pq WITH (FORMAT_TYPE = PARQUET,
        DATA_COMPRESSION = 'org.apache.hadoop.io.compress.SnappyCodec');
      CREATE EXTERNAL FILE FORMAT csv WITH (FORMAT_TYPE = DELIMITEDTEXT,
        FORMAT_OPTIONS (FIELD_TERMINATOR = ',', STRING_DELIMITER = '"'));
      CREATE EXTERNAL TABLE source WITH (LOCATION = 'source', DATA_SOURCE = disk, FILE_FORMAT = pq);
      CREATE TABLE loaded AS SELECT * FROM source WHERE 1 = 0;
      """;

  @Option(names = "--scale", description = "The TPC-H scale factor.")
  private double scale = 1;

  @Option(names = "--files", paramLabel = "DIR", description = "Where generated data is kept.")
  private Path cache = Path.of("conformance/target/tpch");

  /** The same work, in each side's SQL. */
  private record Job(String table, String ours, String theirs) {}

  @Override
  public Integer call() throws Exception {
    TpchFiles files = TpchFiles.generate(cache, scale);
    Path scratch = Files.createTempDirectory("sluice-bench-");
    Path lake = Files.createDirectory(scratch.resolve("lake"));
    Files.copy(files.file(TpchTable.LINE_ITEM), lake.resolve("source"));
    try (GatewayProcess server =
            GatewayProcess.start(
                scratch.resolve("data"), List.of("-Xmx256m"), "--allow-dir", lake.toString());
        Connection gateway = server.connect();
        Connection duckDb = files.openInDuckDb()) {
      Sql.execute(gateway, DEFINITIONS.formatted(Sql.literal(lake.toUri())));
      Sql.execute(
          duckDb,
          "ATTACH " + Sql.literal(scratch.resolve("peer.db")) + " AS peer",
          "CREATE TABLE peer.loaded AS FROM lineitem LIMIT 0");
      String check = "SELECT COUNT(*), SUM(l_extendedprice), MAX(l_comment) FROM ";
      List<String> expected = Sql.rows(duckDb, check + "lineitem");
      System.out.println("| Job | Sluice s | DuckDB s | Ratio |\n|---|--:|--:|--:|");
      for (Job job : jobs(lake)) {
        double ours = seconds(gateway, job.ours());
        double theirs = seconds(duckDb, job.theirs());
        Verify.verify(
            Sql.rows(gateway, check + job.table()).equals(expected), "%s differs", job.table());
        System.out.printf(
            Locale.ROOT, "| %s | %.1f | %.1f | %.1f |%n", job.table(), ours, theirs, ours / theirs);
      }
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    return 0;
  }

  private static List<Job> jobs(Path lake) {
    return List.of(
        export(lake, "parquet", "pq", "", "FORMAT parquet"),
        export(
            lake, "sorted", "pq, ORDER_BY = (l_shipdate)", "ORDER BY l_shipdate", "FORMAT parquet"),
        export(
            lake,
            "partitioned",
            "pq, PARTITION_BY = (l_shipmode)",
            "",
            "FORMAT parquet, PARTITION_BY l_shipmode"),
        export(lake, "delimited", "csv", "", "FORMAT csv, HEADER false"),
        new Job(
            "loaded",
            "COPY INTO loaded FROM " + Sql.literal(lake.resolve("delimited").toUri()),
            "COPY peer.loaded FROM "
                + Sql.literal(lake.resolve("peer-delimited"))
                + " (FORMAT csv, HEADER false)"));
  }

  private static Job export(Path lake, String table, String format, String order, String options) {
    return new Job(
        table,
        "CREATE EXTERNAL TABLE %s WITH (LOCATION = '%1$s', DATA_SOURCE = disk, FILE_FORMAT = %s) AS SELECT * FROM source"
            .formatted(table, format),
        "COPY (FROM lineitem %s) TO %s (%s)"
            .formatted(order, Sql.literal(lake.resolve("peer-" + table)), options));
  }

  private static double seconds(Connection connection, String sql) throws SQLException {
    long start = System.nanoTime();
    Sql.execute(connection, sql);
    return (System.nanoTime() - start) / 1e9;
  }
}
