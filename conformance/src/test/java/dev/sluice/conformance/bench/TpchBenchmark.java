package dev.sluice.conformance.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import dev.sluice.conformance.tpch.Answer;
import dev.sluice.conformance.tpch.ParquetPlacement;
import dev.sluice.conformance.tpch.Placement;
import dev.sluice.conformance.tpch.TpchFiles;
import dev.sluice.conformance.tpch.TpchQuery;
import dev.sluice.testing.GatewayProcess;
import dev.sluice.testing.Sql;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "tpch",
    description = "TPC-H through the driver and a gateway process, beside DuckDB's own driver.",
    showDefaultValues = true)
final class TpchBenchmark implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Option(names = "--scale", description = "The scale factor.")
  private double scale = 1;

  @Option(names = "--warmup", description = "Rounds that are not counted.")
  private int warmupRounds = 3;

  @Option(names = "--rounds", description = "Rounds that are counted.")
  private int rounds = 5;

  @Option(names = "--queries", split = ",", paramLabel = "N", description = "Only these queries.")
  private List<Integer> queryNumbers = new ArrayList<>();

  @Option(
      names = "--case-blind",
      description = "In a database with SQL Server's default collation. DuckDB stays exact.")
  private boolean isCaseBlind;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      description = "The engine's memory on both sides, such as 2GB. Both spill to one disk.")
  private @Nullable String memory;

  @Option(names = "--files", paramLabel = "DIR", description = "Where generated data is kept.")
  private Path cache = Path.of("conformance/target/tpch");

  @Option(names = "--jvm-option", paramLabel = "OPTION", description = "For the gateway's JVM.")
  private List<String> jvmOptions = new ArrayList<>();

  @Override
  public Integer call() throws Exception {
    if (scale <= 0 || rounds < 1 || warmupRounds < 0) {
      throw new ParameterException(
          command.commandLine(), "--scale and --rounds must be positive, --warmup 0 or more.");
    }
    List<TpchQuery> queries =
        queryNumbers.isEmpty()
            ? TpchQuery.all()
            : queryNumbers.stream().distinct().map(TpchQuery::new).toList();
    System.err.println("Preparing the files in " + cache);
    TpchFiles files = TpchFiles.generate(cache, scale);
    Path data = Files.createTempDirectory("sluice-bench-");
    String[] serveOptions =
        Stream.concat(
                Stream.of("--allow-dir=" + files.folder()),
                Stream.ofNullable(memory).map(size -> "--memory=" + size))
            .toArray(String[]::new);
    try (GatewayProcess server =
            GatewayProcess.start(data.resolve("sluice"), jvmOptions, serveOptions);
        Connection gateway = server.connect();
        Connection duckDb = files.openInDuckDb()) {
      Sql.execute(duckDb, "SET temp_directory = " + Sql.literal(data.resolve("duckdb")));
      if (memory != null) {
        // To DuckDB a GB is 1000 MB, and to Sluice 1024.
        Sql.execute(
            duckDb, "SET memory_limit = " + Sql.literal(memory.replaceFirst("(?i)i?B?$", "iB")));
      }
      if (isCaseBlind) {
        Sql.execute(
            gateway, "CREATE DATABASE blind COLLATE SQL_Latin1_General_CP1_CI_AS", "USE blind");
      }
      Sql.execute(gateway, "SET RESULT_SET_CACHING OFF");
      Placement lake = ParquetPlacement.local(gateway, files);
      Placement.placeAll(gateway, table -> lake);
      compare(queries, new Contender(gateway), new Contender(duckDb));
    } finally {
      MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    return 0;
  }

  private void compare(List<TpchQuery> queries, Contender sluice, Contender duckDb)
      throws SQLException {
    for (int round = -warmupRounds; round < rounds; round++) {
      boolean counted = round >= 0;
      System.err.println(counted ? "Round " + (round + 1) + " of " + rounds : "Warming up");
      for (TpchQuery query : queries) {
        // Taking turns to go first spreads any gain from following the other.
        if ((round + query.number()) % 2 == 0) {
          Answer ours = sluice.run(query, counted);
          crossCheck(query, ours, duckDb.run(query, counted));
        } else {
          Answer theirs = duckDb.run(query, counted);
          crossCheck(query, sluice.run(query, counted), theirs);
        }
      }
    }
    report(queries, sluice, duckDb);
  }

  private static void crossCheck(TpchQuery query, Answer ours, Answer theirs) {
    // ORDER BY leaves ties in any order, and these differ in the first column.
    Comparator<List<?>> byFirstColumn = Comparator.comparing(row -> String.valueOf(row.get(0)));
    ours.rows().sort(byFirstColumn);
    theirs.rows().sort(byFirstColumn);
    // DuckDB divides and averages in floating point; all other numbers must be the same.
    ours.difference(
            theirs.rows(),
            column ->
                theirs.rows().get(0).get(column) instanceof Double
                    ? TpchQuery.QUOTIENT_PLACE
                    : BigDecimal.ZERO)
        .ifPresent(
            difference -> {
              throw new IllegalStateException(query + " differs from DuckDB: " + difference);
            });
  }

  private void report(List<TpchQuery> queries, Contender sluice, Contender duckDb) {
    System.out.printf(
        Locale.ROOT,
        "TPC-H scale %s%s%s, median of %d rounds, %d processors%n%n",
        scale,
        isCaseBlind ? ", case-blind" : "",
        memory == null ? "" : ", in " + memory,
        rounds,
        Runtime.getRuntime().availableProcessors());
    System.out.println("| Query | Sluice ms | DuckDB ms | Ratio |");
    System.out.println("|-------|----------:|----------:|------:|");
    for (TpchQuery query : queries) {
      printLine(query.toString(), sluice.median(query), duckDb.median(query));
    }
    printLine(
        "Total",
        queries.stream().mapToDouble(sluice::median).sum(),
        queries.stream().mapToDouble(duckDb::median).sum());
  }

  private static void printLine(String label, double ours, double theirs) {
    System.out.printf(
        Locale.ROOT, "| %-5s | %9.1f | %9.1f | %5.2f |%n", label, ours, theirs, ours / theirs);
  }

  /** One side of the comparison, and its times. */
  private static final class Contender {
    private final Connection connection;
    private final Map<TpchQuery, List<Double>> milliseconds = new HashMap<>();

    Contender(Connection connection) {
      this.connection = connection;
    }

    Answer run(TpchQuery query, boolean counted) throws SQLException {
      String sql = query.sql();
      long start = System.nanoTime();
      Answer answer = Answer.of(connection, sql);
      double elapsed = (System.nanoTime() - start) / 1e6;
      if (counted) {
        milliseconds.computeIfAbsent(query, key -> new ArrayList<>()).add(elapsed);
      }
      return answer;
    }

    double median(TpchQuery query) {
      return Quantiles.median().compute(milliseconds.get(query));
    }
  }
}
