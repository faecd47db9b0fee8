package dev.sluice.conformance.bench.acceleration;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sluice.conformance.tpch.TpchFiles;
import dev.sluice.testing.GatewayProcess;
import dev.sluice.testing.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Runs the chosen parts, each in a database of its own in one gateway. */
@Command(
    name = "acceleration",
    description = "The result cache and materialized views, beside DuckDB's own driver.",
    showDefaultValues = true)
public final class AccelerationBenchmark implements Callable<Integer> {
  private enum Part {
    repeat,
    dashboard,
    refresh,
    planning
  }

  @Spec private CommandSpec command;

  @Option(names = "--parts", split = ",", paramLabel = "PART", description = "Only these.")
  private List<Part> parts = List.of(Part.values());

  @Option(names = "--repeat-scale", description = "The scale factor of the repeated query.")
  private double repeatScale = 1;

  @Option(names = "--scale", description = "The scale factor of the dashboard and the refresh.")
  private double scale = 10;

  @Option(names = "--rounds", description = "Rounds that are counted, after one that is not.")
  private int rounds = 3;

  @Option(names = "--files", paramLabel = "DIR", description = "Where generated data is kept.")
  private Path cache = Path.of("conformance/target/tpch");

  @Option(names = "--jvm-option", paramLabel = "OPTION", description = "For the gateway's JVM.")
  private List<String> jvmOptions = new ArrayList<>();

  @Override
  public Integer call() throws Exception {
    if (scale <= 0 || repeatScale <= 0 || rounds < 1) {
      throw new ParameterException(command.commandLine(), "Scales and --rounds must be positive.");
    }
    Path data = Files.createTempDirectory("sluice-bench-");
    String readable = Files.createDirectories(cache).toRealPath().toString();
    try (GatewayProcess server = GatewayProcess.start(data, jvmOptions, "--allow-dir", readable)) {
      for (Part part : parts.stream().distinct().toList()) {
        try (Connection gateway = server.connect()) {
          Sql.execute(gateway, "CREATE DATABASE [" + part + "]", "USE [" + part + "]");
          run(part, gateway);
          Sql.execute(gateway, "USE master", "DROP DATABASE [" + part + "]");
        }
      }
    } finally {
      MoreFiles.deleteRecursively(data, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    return 0;
  }

  private void run(Part part, Connection gateway) throws Exception {
    if (part == Part.planning) {
      new Planning(gateway).run(rounds);
      return;
    }
    TpchFiles files = TpchFiles.generate(cache, part == Part.repeat ? repeatScale : scale);
    System.out.printf("%n%s, %s%n%n", part, files.folder().getFileName());
    try (Connection duckDb = files.openInDuckDb()) {
      Duel duel = new Duel(gateway, duckDb);
      switch (part) {
        case repeat -> RepeatedQuery.run(duel, files, rounds);
        case dashboard -> Dashboard.run(duel, files, rounds);
        default -> new Refresh(duel, files).run(rounds);
      }
    }
  }
}
