package dev.sluice.conformance.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import dev.sluice.conformance.tpch.ParquetPlacement;
import dev.sluice.conformance.tpch.TpchFiles;
import dev.sluice.conformance.tpch.TpchSchema;
import dev.sluice.driver.SluiceDriver;
import dev.sluice.testing.GatewayProcess;
import dev.sluice.testing.Postgres;
import dev.sluice.testing.Sql;
import io.trino.tpch.TpchTable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.postgresql.PGConnection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "fetch",
    description = "Reading lineitem through the driver, beside PostgreSQL's driver and PostgreSQL.",
    showDefaultValues = true)
final class FetchBenchmark implements Callable<Integer> {
  private static final int ROWS = 500_000;

  /** The smallest round scale whose lineitem has that many rows. */
  private static final double SCALE = 0.1;

  private static final String FIRST_ROWS =
      "SELECT * FROM lineitem ORDER BY l_orderkey, l_linenumber LIMIT " + ROWS;
  private static final String QUERY = "SELECT * FROM fetched";
  private static final String SMALL_HEAP = "-Xmx16m";

  @Spec private CommandSpec command;

  @Option(names = "--warmup", description = "Rounds that are not counted.")
  private int warmupRounds = 2;

  @Option(names = "--rounds", description = "Rounds that are counted.")
  private int rounds = 7;

  @Option(names = "--no-avatica", description = "Leave out stock Avatica, which is slow.")
  private boolean withoutAvatica;

  @Option(names = "--files", paramLabel = "DIR", description = "Where generated data is kept.")
  private Path cache = Path.of("conformance/target/tpch");

  /** One way to read the rows, and its times. */
  private record Contender(
      String name, Connection connection, int fetchSize, List<Double> milliseconds) {
    Contender(String name, Connection connection, int fetchSize) {
      this(name, connection, fetchSize, new ArrayList<>());
    }

    double median() {
      return Quantiles.median().compute(milliseconds);
    }
  }

  @Override
  public Integer call() throws Exception {
    if (rounds < 1 || warmupRounds < 0) {
      throw new ParameterException(
          command.commandLine(), "--rounds must be positive, --warmup 0 or more.");
    }
    System.err.println("Preparing the data");
    TpchFiles files = TpchFiles.generate(cache, SCALE);
    Path folder = Files.createTempDirectory("sluice-bench-");
    try (Postgres postgres = Postgres.start();
        GatewayProcess server =
            GatewayProcess.start(
                folder.resolve("data"), List.of(), "--allow-dir", files.folder().toString());
        Connection gateway = server.connect();
        Connection plain = postgres.connect();
        Connection tuned = postgres.connect(Postgres.DATABASE + "?prepareThreshold=-1");
        Connection avatica = stockAvatica(gateway)) {
      ParquetPlacement.local(gateway, files).place(TpchTable.LINE_ITEM, gateway);
      Sql.execute(
          gateway,
          "ALTER DATABASE CURRENT SET RESULT_SET_CACHING OFF",
          "CREATE TABLE fetched AS " + FIRST_ROWS);
      load(plain, files, folder.resolve("lineitem.csv"));
      plain.unwrap(PGConnection.class).setPrepareThreshold(0);
      tuned.setAutoCommit(false);

      List<Contender> contenders = new ArrayList<>();
      contenders.add(new Contender("Sluice", gateway, 0));
      contenders.add(new Contender("PostgreSQL, text, buffered", plain, 0));
      contenders.add(new Contender("PostgreSQL, binary, cursor", tuned, 10_000));
      if (!withoutAvatica) {
        contenders.add(new Contender("Stock Avatica from Sluice", avatica, 0));
      }
      Fetch expected = Fetch.of(plain, QUERY, 0);
      race(contenders, expected);
      report(contenders, Math.min(contenders.get(1).median(), contenders.get(2).median()));
      System.out.println();
      readInSmallHeap(gateway, 1, expected);
      readInSmallHeap(gateway, 10, expected);
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    return 0;
  }

  private static Connection stockAvatica(Connection gateway) throws SQLException {
    URI address = URI.create(gateway.getMetaData().getURL().substring("jdbc:".length()));
    return DriverManager.getConnection(
        "jdbc:avatica:remote:serialization=protobuf;url=http://" + address.getAuthority(),
        "admin",
        GatewayProcess.PASSWORD);
  }

  private static void load(Connection postgres, TpchFiles files, Path csv)
      throws SQLException, IOException {
    try (Connection duckDb = files.openInDuckDb()) {
      Sql.execute(duckDb, "COPY (" + FIRST_ROWS + ") TO " + Sql.literal(csv) + " (HEADER false)");
    }
    Sql.execute(postgres, "CREATE TABLE fetched " + TpchSchema.columns(TpchTable.LINE_ITEM));
    try (InputStream rows = Files.newInputStream(csv)) {
      postgres.unwrap(PGConnection.class).getCopyAPI().copyIn("COPY fetched FROM STDIN CSV", rows);
    }
    Sql.execute(postgres, "VACUUM ANALYZE fetched");
  }

  private void race(List<Contender> contenders, Fetch expected) throws SQLException {
    List<Contender> order = new ArrayList<>(contenders);
    for (int round = -warmupRounds; round < rounds; round++) {
      System.err.println(round >= 0 ? "Round " + (round + 1) + " of " + rounds : "Warming up");
      Collections.rotate(order, 1);
      for (Contender contender : order) {
        // No contender pays for another's garbage.
        System.gc();
        long start = System.nanoTime();
        Fetch found = Fetch.of(contender.connection, QUERY, contender.fetchSize);
        if (round >= 0) {
          contender.milliseconds.add((System.nanoTime() - start) / 1e6);
        }
        check(contender.name, found, expected);
      }
    }
  }

  private void report(List<Contender> contenders, double baseline) {
    System.out.printf(
        Locale.ROOT,
        "%,d rows of 16 columns, %d rounds, %d processors%n%n",
        ROWS,
        rounds,
        Runtime.getRuntime().availableProcessors());
    System.out.println("| Reader                     | Median ms | Least ms | Ratio |");
    System.out.println("|----------------------------|----------:|---------:|------:|");
    for (Contender contender : contenders) {
      System.out.printf(
          Locale.ROOT,
          "| %-26s | %9.0f | %8.0f | %5.2f |%n",
          contender.name,
          contender.median(),
          Collections.min(contender.milliseconds),
          contender.median() / baseline);
    }
  }

  private static void readInSmallHeap(Connection gateway, int copies, Fetch once) throws Exception {
    Process client =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                SMALL_HEAP,
                "-XX:+UseSerialGC",
                "-cp",
                locationOf(Fetch.class) + File.pathSeparator + locationOf(SluiceDriver.class),
                Fetch.class.getName(),
                gateway.getMetaData().getURL(),
                String.join(" UNION ALL ", Collections.nCopies(copies, QUERY)))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String[] output = new String(client.getInputStream().readAllBytes(), UTF_8).trim().split(" ");
    if (client.waitFor() != 0) {
      throw new IllegalStateException("The client failed under " + SMALL_HEAP + ".");
    }
    Fetch found = new Fetch(Long.parseLong(output[0]), Long.parseLong(output[1]));
    check("The small client", found, new Fetch(once.rows() * copies, once.checksum() * copies));
    System.out.printf(
        Locale.ROOT,
        "%,d rows under %s: at most %.1f MB live%n",
        found.rows(),
        SMALL_HEAP,
        Long.parseLong(output[2]) / 1e6);
  }

  private static Path locationOf(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  private static void check(String reader, Fetch found, Fetch expected) {
    if (!found.equals(expected)) {
      throw new IllegalStateException(reader + " read " + found + ", not " + expected + ".");
    }
  }
}
