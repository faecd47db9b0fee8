package dev.sluice.conformance.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Verify;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sluice.conformance.tpch.TpchFiles;
import dev.sluice.testing.GatewayProcess;
import dev.sluice.testing.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "copies",
    description = "Queries TPC-H's lineitem as CSV twice, beside DuckDB converting and reading it.",
    showDefaultValues = true)
final class CopiesBenchmark implements Callable<Integer> {
  /** Each column's name and type, in words that both sides know. */
  private static final List<String> COLUMNS =
      List.of(
          "l_orderkey bigint",
          "l_partkey bigint",
          "l_suppkey bigint",
          "l_linenumber int",
          "l_quantity decimal(15,2)",
          "l_extendedprice decimal(15,2)",
          "l_discount decimal(15,2)",
          "l_tax decimal(15,2)",
          "l_returnflag varchar(1)",
          "l_linestatus varchar(1)",
          "l_shipdate date",
          "l_commitdate date",
          "l_receiptdate date",
          "l_shipinstruct varchar(25)",
          "l_shipmode varchar(10)",
          "l_comment varchar(44)");

  private static final String DEFINITIONS =
      """
      SET RESULT_SET_CACHING OFF;
      CREATE EXTERNAL DATA SOURCE disk WITH (LOCATION = %s);
      CREATE EXTERNAL FILE FORMAT csv WITH (FORMAT_TYPE = DELIMITEDTEXT,
        FORMAT_OPTIONS (FIELD_TERMINATOR = ',', STRING_DELIMITER = '"'));
      CREATE EXTERNAL TABLE lines (%s) WITH (LOCATION = 'lines', DATA_SOURCE = disk, FILE_FORMAT = csv);
      """;

  private static final String DEAREST = " ORDER BY l_extendedprice DESC, l_orderkey, l_linenumber";
  private static final String CHEAPEST =
      " WHERE l_shipdate >= '1995-01-01' ORDER BY l_extendedprice, l_orderkey, l_linenumber";

  @Option(names = "--scale", description = "The TPC-H scale factor.")
  private double scale = 1;

  @Option(names = "--files", paramLabel = "DIR", description = "Where generated data is kept.")
  private Path cache = Path.of("conformance/target/tpch");

  @Option(names = "--rounds", description = "Of which the best counts.")
  private int rounds = 3;

  /** One run of a statement, with the CPU time of the process that did the work. */
  private record Run(List<String> rows, double seconds, double cpuSeconds) {
    static Run of(ProcessHandle worker, Callable<List<String>> statement) throws Exception {
      double cpuBefore = cpuSeconds(worker);
      long start = System.nanoTime();
      List<String> rows = statement.call();
      return new Run(rows, (System.nanoTime() - start) / 1e9, cpuSeconds(worker) - cpuBefore);
    }

    private static double cpuSeconds(ProcessHandle process) {
      return process.info().totalCpuDuration().orElseThrow().toNanos() / 1e9;
    }
  }

  private final List<Run> first = new ArrayList<>();
  private final List<Run> conversion = new ArrayList<>();
  private final List<Run> second = new ArrayList<>();
  private final List<Run> secondOnText = new ArrayList<>();

  @Override
  public Integer call() throws Exception {
    TpchFiles files = TpchFiles.generate(cache, scale);
    Path scratch = Files.createTempDirectory("sluice-bench-");
    Path lake = Files.createDirectory(scratch.resolve("lake"));
    Path csv = Files.createDirectory(lake.resolve("lines")).resolve("new.csv");
    try (GatewayProcess server =
            GatewayProcess.start(
                scratch.resolve("data"), List.of(), "--allow-dir", lake.toString());
        Connection gateway = server.connect();
        Connection duckDb = files.openInDuckDb()) {
      Sql.execute(duckDb, "COPY lineitem TO %s (HEADER false)".formatted(Sql.literal(csv)));
      Sql.execute(
          gateway, DEFINITIONS.formatted(Sql.literal(lake.toUri()), String.join(", ", COLUMNS)));
      for (int round = 0; round < rounds; round++) {
        csv = Files.move(csv, csv.resolveSibling(round + ".csv"));
        round(server.handle(), gateway, duckDb, csv, scratch.resolve("peer.parquet"));
      }
      System.out.printf(Locale.ROOT, "%d MB of CSV%n%n", Files.size(csv) / 1_000_000);
      System.out.println("| Query | Sluice s | DuckDB s | Ratio | Sluice CPU s | DuckDB CPU s |");
      System.out.println("|---|--:|--:|--:|--:|--:|");
      report("first, beside the conversion", first, conversion);
      report("second, beside reading the CSV", second, secondOnText);
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    return 0;
  }

  private void round(
      ProcessHandle server, Connection gateway, Connection duckDb, Path csv, Path parquet)
      throws Exception {
    String text =
        COLUMNS.stream()
            .map(column -> column.replaceFirst(" (.*)", ": '$1'"))
            .collect(
                joining(
                    ", ",
                    "FROM read_csv(" + Sql.literal(csv) + ", header = false, columns = {",
                    "})"));
    Run converted =
        Run.of(
            ProcessHandle.current(),
            () -> {
              Sql.execute(duckDb, "COPY (%s) TO %s".formatted(text, Sql.literal(parquet)));
              return List.of();
            });
    Run read = Run.of(ProcessHandle.current(), () -> topTen(duckDb, text + CHEAPEST));
    List<String> dearest = topTen(duckDb, "FROM " + Sql.literal(parquet) + DEAREST);
    conversion.add(converted);
    secondOnText.add(read);
    first.add(ask(server, gateway, DEAREST, dearest, 0));
    second.add(ask(server, gateway, CHEAPEST, read.rows(), 1));
  }

  private static List<String> topTen(Connection duckDb, String query) throws SQLException {
    return Sql.rows(duckDb, query + " LIMIT 10");
  }

  private static Run ask(
      ProcessHandle server, Connection gateway, String clauses, List<String> expected, int copies)
      throws Exception {
    Run run = Run.of(server, () -> Sql.rows(gateway, "SELECT TOP 10 * FROM lines" + clauses));
    Verify.verify(run.rows().equals(expected), "%s is not %s", run.rows(), expected);
    List<String> copiesRead =
        Sql.rows(
            gateway,
            "SELECT TOP 1 columnar_copies FROM sys.dm_pdw_exec_requests WHERE command LIKE 'SELECT TOP 10 %' ORDER BY submit_time DESC");
    Verify.verify(copiesRead.equals(List.of("" + copies)), "It read %s copies", copiesRead);
    return run;
  }

  private static void report(String query, List<Run> ourRuns, List<Run> theirRuns) {
    Run ours = ourRuns.stream().min(Comparator.comparing(Run::seconds)).orElseThrow();
    Run theirs = theirRuns.stream().min(Comparator.comparing(Run::seconds)).orElseThrow();
    System.out.printf(
        Locale.ROOT,
        "| %s | %.3f | %.3f | %.3f | %.2f | %.2f |%n",
        query,
        ours.seconds(),
        theirs.seconds(),
        ours.seconds() / theirs.seconds(),
        ours.cpuSeconds(),
        theirs.cpuSeconds());
  }
}
