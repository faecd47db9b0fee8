package dev.sluice.conformance.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sluice.conformance.federation.Sources;
import dev.sluice.conformance.tpch.Answer;
import dev.sluice.conformance.tpch.DatabasePlacement;
import dev.sluice.conformance.tpch.ParquetPlacement;
import dev.sluice.conformance.tpch.TpchFiles;
import dev.sluice.testing.GatewayProcess;
import dev.sluice.testing.Postgres;
import dev.sluice.testing.Sql;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "federation",
    description = "Orders in PostgreSQL and lineitem in Parquet, beside PostgreSQL's own driver.",
    showDefaultValues = true)
final class FederationBenchmark implements Callable<Integer> {
  private static final int FETCH_SIZE = 10_000;

  private static final String GROUPED =
      """
      SELECT o_orderpriority, o_orderstatus, COUNT(*) AS orders, SUM(o_totalprice) AS total
      FROM orders WHERE o_orderdate >= DATE '1993-01-01'
      GROUP BY o_orderpriority, o_orderstatus ORDER BY o_orderpriority, o_orderstatus""";

  /** Its conditions use both tables, so every order has to be fetched. */
  static final String LARGE_JOIN =
      """
      SELECT o_orderpriority, COUNT(*) AS lines, SUM(l_extendedprice) AS total
      FROM orders JOIN lineitem ON l_orderkey = o_orderkey
      WHERE l_shipdate > o_orderdate AND l_extendedprice < o_totalprice
      GROUP BY o_orderpriority ORDER BY o_orderpriority""";

  private static final String KEY_JOIN =
      """
      SELECT o_orderkey, o_orderdate, o_totalprice
      FROM picks JOIN orders ON o_orderkey = pick ORDER BY o_orderkey""";

  @Spec private CommandSpec command;

  @Option(names = "--scale", description = "The TPC-H scale factor.")
  private double scale = 1;

  @Option(names = "--warmup", description = "Rounds that are not counted.")
  private int warmupRounds = 3;

  @Option(names = "--rounds", description = "Rounds that are counted.")
  private int rounds = 9;

  @Option(names = "--files", paramLabel = "DIR", description = "Where generated data is kept.")
  private Path cache = Path.of("conformance/target/tpch");

  @Option(names = "--jvm-option", paramLabel = "OPTION", description = "For the gateway's JVM.")
  private List<String> jvmOptions = new ArrayList<>();

  /** A query for the gateway, and what it is measured against. */
  private record Case(String name, String query, Race.Work direct) {}

  @Override
  public Integer call() throws Exception {
    if (scale <= 0 || rounds < 1 || warmupRounds < 0) {
      throw new ParameterException(
          command.commandLine(), "--scale and --rounds must be positive, --warmup 0 or more.");
    }
    System.err.println("Preparing the files in " + cache);
    TpchFiles files = TpchFiles.generate(cache, scale);
    Path data = Files.createTempDirectory("sluice-bench-");
    try (Postgres postgres = Postgres.start();
        GatewayProcess server =
            GatewayProcess.start(data, jvmOptions, "--allow-dir", files.folder().toString());
        Connection gateway = server.connect();
        Connection direct = postgres.connect();
        Connection duckDb = files.openInDuckDb()) {
      System.err.println("Loading PostgreSQL");
      ParquetPlacement.local(gateway, files).place(TpchTable.LINE_ITEM, gateway);
      DatabasePlacement.declare(gateway, "postgres", postgres, files)
          .place(TpchTable.ORDERS, gateway);
      postgres.execute("CHECKPOINT");
      String keys = String.join(", ", pickKeys(files, duckDb, gateway));
      String lookUp =
          "SELECT o_orderkey, o_orderdate, o_totalprice FROM orders WHERE o_orderkey IN (%s) ORDER BY 1"
              .formatted(keys);

      System.out.printf(
          Locale.ROOT,
          "Scale %s, median of %d rounds, %d processors%n%n",
          scale,
          rounds,
          Runtime.getRuntime().availableProcessors());
      System.out.println("| Case       | Sluice ms | Direct ms | Ratio | source_rows |");
      System.out.println("|------------|----------:|----------:|------:|------------:|");
      for (Case each :
          List.of(
              new Case("Grouped", GROUPED, () -> Answer.of(direct, GROUPED)),
              new Case("Large join", LARGE_JOIN, () -> readOrders(direct)),
              new Case("100 keys", KEY_JOIN, () -> Answer.of(direct, lookUp)))) {
        measure(each, gateway, Answer.of(duckDb, each.query()));
      }
    } finally {
      MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    return 0;
  }

  /** Makes the lake table {@code picks}, of 100 keys from all over the orders. */
  private static List<String> pickKeys(TpchFiles files, Connection duckDb, Connection gateway)
      throws SQLException {
    Sql.execute(
        duckDb,
        "CREATE TABLE picks AS SELECT o_orderkey AS pick FROM orders ORDER BY hash(pick) LIMIT 100",
        "COPY picks TO " + Sql.literal(files.folder().resolve("picks.parquet")));
    Sql.execute(
        gateway,
        """
        CREATE EXTERNAL TABLE picks (pick bigint)
        WITH (LOCATION = 'picks.parquet', DATA_SOURCE = local_lake, FILE_FORMAT = local_lake_parquet)
        """);
    return Sql.rows(duckDb, "SELECT pick FROM picks");
  }

  /** The columns that the large join needs, streamed and read as their own types. */
  private static void readOrders(Connection direct) throws SQLException {
    direct.setAutoCommit(false);
    try (Statement statement = direct.createStatement()) {
      statement.setFetchSize(FETCH_SIZE);
      try (ResultSet rows =
          statement.executeQuery(
              "SELECT o_orderkey, o_totalprice, o_orderdate, o_orderpriority FROM orders")) {
        while (rows.next()) {
          rows.getLong(1);
          rows.getBigDecimal(2);
          rows.getObject(3, LocalDate.class);
          rows.getString(4);
        }
      }
    } finally {
      direct.setAutoCommit(true);
    }
  }

  private void measure(Case measured, Connection gateway, Answer expected) throws Exception {
    List<Answer> answers = new ArrayList<>();
    Race race =
        new Race(() -> answers.add(Answer.of(gateway, measured.query())), measured.direct())
            .run(warmupRounds, rounds);
    for (Answer answer : answers) {
      answer
          .difference(expected.rows(), column -> BigDecimal.ZERO)
          .ifPresent(
              difference -> {
                throw new IllegalStateException(measured.name() + " is wrong: " + difference);
              });
    }
    System.out.printf(
        Locale.ROOT,
        "| %-10s | %9.1f | %9.1f | %5.2f | %11d |%n",
        measured.name(),
        race.median(0),
        race.median(1),
        race.median(0) / race.median(1),
        Sources.rowsFetchedBy(gateway, measured.query()));
  }
}
