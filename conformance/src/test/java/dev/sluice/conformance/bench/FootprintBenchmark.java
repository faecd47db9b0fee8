package dev.sluice.conformance.bench;

import com.google.common.math.Quantiles;
import dev.sluice.testing.GatewayProcess;
import dev.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What the built server costs when it does next to nothing. */
@Command(
    name = "footprint",
    description = "An idle server's memory, and the time of SELECT 1. Linux only.")
final class FootprintBenchmark implements Callable<Integer> {
  private static final Duration SETTLING = Duration.ofSeconds(10);

  @Option(names = "--rounds", description = "How often each command is timed.")
  private int rounds = 5;

  @Override
  public Integer call() throws Exception {
    System.out.println("| Measure | Result |\n|---|--:|");
    System.out.printf(
        Locale.ROOT,
        "| `sluice sql -e \"SELECT 1\"`, with a gateway of its own | %.1f s |%n",
        seconds());
    try (Scratch scratch = new Scratch();
        GatewayProcess server = GatewayProcess.start(scratch.path(), List.of())) {
      System.out.printf(
          Locale.ROOT, "| Resident memory of a new server | %d MB |%n", settledMegabytes(server));
      System.out.printf(
          Locale.ROOT,
          "| The same command, with `--url` | %.1f s |%n",
          seconds("--url", server.jdbcUrl()));
      try (Connection connection = server.connect()) {
        for (int query = 0; query < 100; query++) {
          Sql.rows(connection, "SELECT COUNT(*) + " + query + " FROM sys.databases");
        }
      }
      System.out.printf(
          Locale.ROOT,
          "| Resident memory after 100 small queries | %d MB |%n",
          settledMegabytes(server));
    }
    return 0;
  }

  /** The median, from starting the process until it has ended. */
  private double seconds(String... options) throws IOException, InterruptedException {
    ProcessBuilder command =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-jar",
                "server/target/sluice-server.jar",
                "sql",
                "-e",
                "SELECT 1")
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    command.command().addAll(List.of(options));
    command.environment().put("SLUICE_PASSWORD", GatewayProcess.PASSWORD);
    List<Double> times = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      long start = System.nanoTime();
      if (command.start().waitFor() != 0) {
        throw new IllegalStateException("sluice sql failed.");
      }
      times.add((System.nanoTime() - start) / 1e9);
    }
    return Quantiles.median().compute(times);
  }

  private static long settledMegabytes(GatewayProcess server)
      throws IOException, InterruptedException {
    Thread.sleep(SETTLING.toMillis());
    return server.kilobytes("VmRSS") / 1024;
  }
}
