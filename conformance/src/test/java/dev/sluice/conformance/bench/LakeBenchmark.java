package dev.sluice.conformance.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sluice.conformance.tpch.TpchFiles;
import dev.sluice.conformance.tpch.TpchQuery;
import dev.sluice.conformance.tpch.TpchSchema;
import dev.sluice.testing.Azurite;
import dev.sluice.testing.GatewayProcess;
import dev.sluice.testing.Sql;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "lake",
    description = "What cold queries fetch from Azurite, and how their cost grows with the files.",
    showDefaultValues = true)
final class LakeBenchmark implements Callable<Integer> {
  private static final String CONTAINER = "lake";
  private static final int DAYS = 1000;
  private static final String SMALL_FILE =
      "SELECT range AS n, hash(range) % 1000 AS amount, md5(range::VARCHAR) AS note FROM range(%s)";

  @Option(names = "--scale", description = "The TPC-H scale factor.")
  private double scale = 1;

  @Option(names = "--counts", split = ",", paramLabel = "N", description = "Numbers of files.")
  private List<Integer> counts = List.of(2_000, 20_000);

  @Option(names = "--files", paramLabel = "DIR", description = "Where generated data is kept.")
  private Path cache = Path.of("conformance/target/tpch");

  @Option(names = "--parts", split = ",", description = "Any of ${COMPLETION-CANDIDATES}.")
  private List<Part> parts = List.of(Part.values());

  /** The bytes that queries fetch, and the cost of many files on disk and in Azurite. */
  enum Part {
    BYTES,
    LOCAL,
    AZURITE
  }

  /** One query on a gateway that has read nothing of its table. */
  private record Cost(
      List<String> rows, long fetched, Duration wall, Duration cpu, long peakKilobytes) {}

  private record Setting(Azurite azurite, Path scratch, Connection duckDb) {
    Path local() {
      return scratch.resolve("lake");
    }

    byte[] smallFile(int rows) throws SQLException, IOException {
      Path file = scratch.resolve("small.parquet");
      Sql.execute(
          duckDb,
          "COPY ("
              + SMALL_FILE.replace("%s", Integer.toString(rows))
              + ") TO "
              + Sql.literal(file));
      return Files.readAllBytes(file);
    }
  }

  @Override
  public Integer call() throws Exception {
    TpchFiles files = TpchFiles.generate(cache, scale);
    Path scratch = Files.createTempDirectory("sluice-bench-");
    try (Azurite azurite = Azurite.start();
        Connection duckDb = files.openInDuckDb()) {
      Setting setting = new Setting(azurite, scratch, duckDb);
      Path warmUp = Files.createDirectories(setting.local().resolve("warm")).resolve("f");
      Files.write(warmUp, setting.smallFile(10));
      azurite.uploadFolder(CONTAINER, "", setting.local());
      if (parts.contains(Part.BYTES)) {
        System.out.println(
            "| Query | bytes_fetched | Compared with | Bytes | Ratio |\n|---|--:|---|--:|--:|");
        lineItems(setting, files.file(TpchTable.LINE_ITEM));
        days(setting);
      }
      System.out.println(
          "\n| Store | Files | Wall s | Gateway CPU s | Added peak memory MB |\n|---|--:|--:|--:|--:|");
      for (Part part : parts.stream().filter(each -> each != Part.BYTES).toList()) {
        // Azurite searches all of an account's blobs for each request. With every table stored
        // first, a request costs the same for all of them, as it does in Azure.
        for (int count : counts) {
          storeManyFiles(setting, part == Part.LOCAL, count);
        }
        for (int count : counts) {
          readManyFiles(setting, part == Part.LOCAL, count);
        }
      }
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    return 0;
  }

  private static void lineItems(Setting setting, Path file) throws Exception {
    setting.azurite().upload(CONTAINER, "lineitem/f", Files.readAllBytes(file));
    String chunks =
        Sql.rows(
                setting.duckDb(),
                """
                SELECT SUM(total_compressed_size) FROM parquet_metadata(%s)
                WHERE path_in_schema IN ('l_shipdate', 'l_discount', 'l_quantity', 'l_extendedprice')
                """
                    .formatted(Sql.literal(file)))
            .get(0);
    String middleKey =
        Sql.rows(setting.duckDb(), "SELECT quantile_disc(l_orderkey, 0.5) FROM lineitem").get(0);
    String whole = "the file";
    lineItems(
        setting,
        "TPC-H Q6",
        new TpchQuery(6).sql(),
        "its four columns' chunks",
        Long.parseLong(chunks));
    lineItems(
        setting,
        "One key, all columns",
        "SELECT * FROM lineitem WHERE l_orderkey = " + middleKey,
        whole,
        Files.size(file));
    lineItems(setting, "First 10 rows", "SELECT * FROM lineitem LIMIT 10", whole, Files.size(file));
  }

  private static void lineItems(
      Setting setting, String name, String query, String yardstick, long bytes) throws Exception {
    Cost cost = cold(setting, "blobs", "lineitem", TpchSchema.columns(TpchTable.LINE_ITEM), query);
    check(cost, Sql.rows(setting.duckDb(), query));
    printBytes(name, cost, yardstick, bytes);
  }

  private static void days(Setting setting) throws Exception {
    byte[] file = setting.smallFile(1000);
    LocalDate first = LocalDate.of(2022, 1, 1);
    IntStream.range(0, DAYS)
        .parallel()
        .forEach(
            day ->
                setting
                    .azurite()
                    .upload(CONTAINER, "days/day=" + first.plusDays(day) + "/f", file));
    Cost cost =
        cold(
            setting,
            "blobs",
            "days",
            "(n int, amount int, note varchar(32), day date)",
            "SELECT COUNT(note), SUM(n), COUNT(amount) FROM days WHERE day = '2023-06-15'");
    check(cost, List.of("1000|499500|1000"));
    printBytes("One day of " + DAYS, cost, "that day's file", file.length);
  }

  /** Each file is a partition of its own. */
  private static void storeManyFiles(Setting setting, boolean local, int count) throws Exception {
    byte[] file = setting.smallFile(100);
    String table = "many" + count;
    List<String> folders =
        IntStream.range(0, count).mapToObj(part -> table + "/part=" + part).toList();
    if (local) {
      for (String folder : folders) {
        Files.write(Files.createDirectories(setting.local().resolve(folder)).resolve("f"), file);
      }
    } else {
      folders.parallelStream()
          .forEach(folder -> setting.azurite().upload(CONTAINER, folder + "/f", file));
    }
  }

  private static void readManyFiles(Setting setting, boolean local, int count) throws Exception {
    String table = "many" + count;
    Cost cost =
        cold(
            setting,
            local ? "disk" : "blobs",
            table,
            "(n int, part int)",
            "SELECT SUM(n), COUNT(DISTINCT part) FROM " + table);
    check(cost, List.of(4950L * count + "|" + count));
    System.out.printf(
        Locale.ROOT,
        "| %s | %,d | %.1f | %.1f | %d |%n",
        local ? "local" : "Azurite",
        count,
        cost.wall().toMillis() / 1e3,
        cost.cpu().toMillis() / 1e3,
        cost.peakKilobytes() / 1024);
  }

  private static Cost cold(
      Setting setting, String source, String table, String columns, String query) throws Exception {
    try (GatewayProcess server =
            GatewayProcess.start(
                Files.createTempDirectory(setting.scratch(), "data"),
                List.of("-Xmx512m"),
                "--allow-dir",
                setting.local().toString(),
                "--endpoint",
                Azurite.HOST + "=" + setting.azurite().endpoint());
        Connection gateway = server.connect()) {
      Sql.execute(gateway, "SET RESULT_SET_CACHING OFF");
      String create =
          "CREATE EXTERNAL TABLE %1$s %2$s WITH (LOCATION = '%1$s', DATA_SOURCE = %3$s, FILE_FORMAT = pq)";
      Sql.execute(
          gateway,
          "CREATE MASTER KEY",
          "CREATE DATABASE SCOPED CREDENTIAL account WITH IDENTITY = 'account', SECRET = "
              + Sql.literal(setting.azurite().key()),
          "CREATE EXTERNAL DATA SOURCE blobs WITH (LOCATION = 'abs://%s@%s', CREDENTIAL = account)"
              .formatted(CONTAINER, Azurite.HOST),
          "CREATE EXTERNAL DATA SOURCE disk WITH (LOCATION = "
              + Sql.literal(setting.local().toUri())
              + ")",
          "CREATE EXTERNAL FILE FORMAT pq WITH (FORMAT_TYPE = PARQUET)",
          create.formatted(table, columns, source),
          // Loading the classes is no part of what grows with the files.
          create.formatted("warm", "(n int)", source),
          "SELECT SUM(n) FROM warm");
      ProcessHandle process = server.handle();
      // Linux then counts the peak from the present size, not from what starting up reached.
      Files.writeString(Path.of("/proc", Long.toString(process.pid()), "clear_refs"), "5");
      long peak = server.kilobytes("VmHWM");
      Duration cpu = process.info().totalCpuDuration().orElseThrow();
      long start = System.nanoTime();
      List<String> rows = Sql.rows(gateway, query + " OPTION (LABEL = 'measured')");
      Duration wall = Duration.ofNanos(System.nanoTime() - start);
      String fetched =
          Sql.rows(
                  gateway,
                  "SELECT bytes_fetched FROM sys.dm_pdw_exec_requests WHERE label = 'measured'")
              .get(0);
      return new Cost(
          rows,
          Long.parseLong(fetched),
          wall,
          process.info().totalCpuDuration().orElseThrow().minus(cpu),
          server.kilobytes("VmHWM") - peak);
    }
  }

  private static void check(Cost cost, List<String> expected) {
    if (!cost.rows().equals(expected)) {
      throw new IllegalStateException("Expected " + expected + ", but got " + cost.rows());
    }
  }

  private static void printBytes(String name, Cost cost, String yardstick, long bytes) {
    System.out.printf(
        Locale.ROOT,
        "| %s | %,d | %s | %,d | %.3f |%n",
        name,
        cost.fetched(),
        yardstick,
        bytes,
        (double) cost.fetched() / bytes);
  }
}
