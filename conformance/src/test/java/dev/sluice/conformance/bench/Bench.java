package dev.sluice.conformance.bench;

import dev.sluice.conformance.bench.acceleration.AccelerationBenchmark;
import dev.sluice.conformance.soak.SoakBenchmark;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The list of benchmarks. */
@Command(
    name = "conformance/bench",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    subcommands = {
      TpchBenchmark.class,
      SoakBenchmark.class,
      AccelerationBenchmark.class,
      FetchBenchmark.class,
      FederationBenchmark.class,
      ExportBenchmark.class,
      CopiesBenchmark.class,
      LakeBenchmark.class,
      FootprintBenchmark.class,
      TrinoBenchmark.class
    })
public final class Bench {
  private Bench() {}

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Bench()).execute(arguments));
  }
}
