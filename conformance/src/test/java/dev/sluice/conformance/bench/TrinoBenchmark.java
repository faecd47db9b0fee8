package dev.sluice.conformance.bench;

import com.google.common.math.Quantiles;
import dev.sluice.conformance.federation.Sources;
import dev.sluice.conformance.tpch.Answer;
import dev.sluice.conformance.tpch.DatabasePlacement;
import dev.sluice.conformance.tpch.ParquetPlacement;
import dev.sluice.conformance.tpch.Placement;
import dev.sluice.conformance.tpch.TpchFiles;
import dev.sluice.conformance.tpch.TpchQuery;
import dev.sluice.conformance.tpch.TpchSchema;
import dev.sluice.testing.GatewayProcess;
import dev.sluice.testing.Postgres;
import dev.sluice.testing.Sql;
import dev.sluice.testing.Trino;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "trino",
    description = "Sluice beside Trino on one machine, and Sluice with Trino as its cluster.",
    showDefaultValues = true)
final class TrinoBenchmark implements Callable<Integer> {
  private static final String FORCED = " OPTION (FORCE EXTERNALPUSHDOWN)";
  private static final String TINY = "SELECT n_name FROM nation WHERE n_nationkey = 7";
  private static final String BULK = "SELECT * FROM lineitem WHERE l_orderkey <= 500000";
  private static final int TINY_ROUNDS = 200;
  private static final String POSTGRES_CATALOG =
      """
      connector.name=postgresql
      connection-url=jdbc:%s/%s
      connection-user=%s
      connection-password=%s
      """;

  @Option(names = "--scale", description = "The TPC-H scale factor.")
  private double scale = 1;

  @Option(names = "--warmup", description = "Rounds that are not counted.")
  private int warmupRounds = 2;

  @Option(names = "--rounds", description = "Rounds that are counted.")
  private int rounds = 3;

  @Option(names = "--worker", description = "Run Trino's worker in a process of its own.")
  private boolean hasWorker;

  @Option(names = "--files", paramLabel = "DIR", description = "Where generated data is kept.")
  private Path cache = Path.of("conformance/target/tpch");

  private final List<String> peerLines = new ArrayList<>();

  @Override
  public Integer call() throws Exception {
    System.err.println("Preparing the files in " + cache);
    TpchFiles files = TpchFiles.generate(cache, scale);
    try (Scratch data = new Scratch();
        Postgres postgres = Postgres.start();
        Trino trino = startTrino(postgres);
        GatewayProcess server =
            GatewayProcess.start(data.path(), List.of(), "--allow-dir=" + files.folder());
        Connection gateway = server.connect();
        Connection direct = trino.connect(Trino.LAKE)) {
      System.out.printf(
          Locale.ROOT,
          "TPC-H scale %s, median of %d rounds, %d processors, Trino in %s%n%n",
          scale,
          rounds,
          Runtime.getRuntime().availableProcessors(),
          hasWorker ? "two processes" : "one process");
      Sql.execute(gateway, "SET RESULT_SET_CACHING OFF");
      Placement lake = ParquetPlacement.inCluster(gateway, files, trino);
      Placement.placeAll(gateway, table -> lake);
      declare(direct, files);
      tpch(gateway, direct);
      compare("A tiny query", gateway, TINY, direct, TINY, TINY_ROUNDS);
      fetch(gateway, direct);

      System.err.println("Loading PostgreSQL");
      Sql.execute(gateway, "DROP EXTERNAL TABLE orders");
      DatabasePlacement.declare(gateway, "postgres", postgres, files)
          .place(TpchTable.ORDERS, gateway);
      postgres.execute("CHECKPOINT");
      String join = FederationBenchmark.LARGE_JOIN;
      String inTrino = join.replace("FROM orders", "FROM postgres.public.orders");
      compare("PostgreSQL joined to Parquet", gateway, join, direct, inTrino, 3 * rounds);
      if (Sources.rowsFetchedBy(gateway, join) == 0) {
        throw new IllegalStateException("The join did not read PostgreSQL.");
      }
    }
    startUp();
    System.out.println("\n| Case | Sluice ms | Trino ms | Times faster |\n|---|--:|--:|--:|");
    peerLines.forEach(System.out::println);
    return 0;
  }

  private Trino startTrino(Postgres postgres) throws Exception {
    String catalog =
        POSTGRES_CATALOG.formatted(
            postgres.location(), Postgres.DATABASE, postgres.user(), postgres.password());
    return Trino.startForBenchmark(hasWorker, Map.of("postgres", catalog));
  }

  private static void declare(Connection direct, TpchFiles files) throws SQLException {
    Sql.execute(direct, "CREATE SCHEMA tpch");
    direct.setSchema("tpch");
    for (TpchTable<?> table : TpchTable.getTables()) {
      Sql.execute(
          direct,
          "CREATE TABLE %s %s WITH (format = 'PARQUET', external_location = %s)"
              .formatted(
                  table.getTableName(),
                  TpchSchema.columns(table),
                  Sql.literal("file://" + files.file(table).getParent())));
    }
  }

  /** In the gateway, forced onto Trino, and in Trino directly. */
  private void tpch(Connection gateway, Connection direct) throws Exception {
    Map<TpchQuery, Race> races = new LinkedHashMap<>();
    for (TpchQuery query : TpchQuery.all()) {
      Answer expected = sorted(Answer.of(gateway, query.sql()));
      races.put(
          query,
          new Race(
              () -> requireSame(query, sorted(Answer.of(gateway, query.sql())), expected),
              () -> requireSame(query, sorted(Answer.of(gateway, query.sql() + FORCED)), expected),
              () -> {
                // Trino rounds its averages and quotients sooner, so only the rows are counted.
                if (Answer.of(direct, query.sql()).rows().size() != expected.rows().size()) {
                  throw new IllegalStateException(query + " has other rows in Trino.");
                }
              }));
    }
    for (int round = -warmupRounds; round < rounds; round++) {
      System.err.println(round >= 0 ? "Round " + (round + 1) + " of " + rounds : "Warming up");
      for (Race race : races.values()) {
        race.round(round >= 0);
      }
    }
    requireEngines(gateway);
    System.out.println("| Query | Sluice ms | Forced ms | Trino ms | Forced / Trino |");
    System.out.println("|---|--:|--:|--:|--:|");
    double[] totals = new double[3];
    races.forEach(
        (query, race) -> {
          printTpch(query.toString(), race.median(0), race.median(1), race.median(2));
          for (int contender = 0; contender < totals.length; contender++) {
            totals[contender] += race.median(contender);
          }
        });
    printTpch("Total", totals[0], totals[1], totals[2]);
    addPeerLine("TPC-H, all 22", totals[0], totals[2]);
  }

  private static void requireEngines(Connection gateway) throws SQLException {
    List<String> misplaced =
        Sql.rows(
            gateway,
            """
            SELECT command FROM sys.dm_pdw_exec_requests
            WHERE engine <> IIF(command LIKE '%FORCE EXTERNALPUSHDOWN)', 'trino', 'local')""");
    if (!misplaced.isEmpty()) {
      throw new IllegalStateException("This ran in the wrong engine: " + misplaced.get(0));
    }
  }

  private void compare(
      String name, Connection gateway, String ours, Connection direct, String theirs, int count)
      throws Exception {
    Answer expected = Answer.of(direct, theirs);
    Race race =
        new Race(
                () -> requireSame(name, Answer.of(gateway, ours), expected),
                () -> requireSame(name, Answer.of(direct, theirs), expected))
            .run(Math.max(warmupRounds, count / 2), count);
    addPeerLine(name, race.median(0), race.median(1));
  }

  private void fetch(Connection gateway, Connection direct) throws Exception {
    Set<Fetch> found = new HashSet<>();
    Race race =
        new Race(
                () -> found.add(Fetch.of(gateway, BULK, 0)),
                () -> found.add(Fetch.of(direct, BULK, 0)))
            .run(warmupRounds, rounds);
    if (found.size() != 1) {
      throw new IllegalStateException("The two read different rows: " + found);
    }
    String name = String.format(Locale.ROOT, "Fetching %,d rows", found.iterator().next().rows());
    addPeerLine(name, race.median(0), race.median(1));
  }

  /** From starting the processes, in new folders, until a first query has answered. */
  private void startUp() throws Exception {
    List<Double> ours = new ArrayList<>();
    List<Double> theirs = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      long start = System.nanoTime();
      try (Scratch data = new Scratch();
          GatewayProcess server = GatewayProcess.start(data.path(), List.of());
          Connection gateway = server.connect()) {
        Sql.rows(gateway, "SELECT 1");
        ours.add((System.nanoTime() - start) / 1e6);
      }
      start = System.nanoTime();
      // It returns once a query has answered.
      Trino trino = Trino.startForBenchmark(hasWorker, Map.of());
      theirs.add((System.nanoTime() - start) / 1e6);
      trino.close();
    }
    addPeerLine("Start-up", Quantiles.median().compute(ours), Quantiles.median().compute(theirs));
  }

  /** ORDER BY leaves ties in any order, and these differ in the first column. */
  private static Answer sorted(Answer answer) {
    answer.rows().sort(Comparator.comparing(row -> String.valueOf(row.get(0))));
    return answer;
  }

  private static void requireSame(Object name, Answer found, Answer expected) {
    found
        .difference(expected.rows(), column -> BigDecimal.ZERO)
        .ifPresent(
            difference -> {
              throw new IllegalStateException(name + " differs: " + difference);
            });
  }

  private static void printTpch(String label, double alone, double forced, double direct) {
    System.out.printf(
        Locale.ROOT,
        "| %s | %.0f | %.0f | %.0f | %.2f |%n",
        label,
        alone,
        forced,
        direct,
        forced / direct);
  }

  private void addPeerLine(String name, double ours, double theirs) {
    peerLines.add(
        String.format(
            Locale.ROOT, "| %s | %,.1f | %,.1f | %.1f |", name, ours, theirs, theirs / ours));
  }
}
