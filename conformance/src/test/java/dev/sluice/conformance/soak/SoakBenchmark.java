package dev.sluice.conformance.soak;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Multiset;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.FormatMethod;
import dev.sluice.conformance.soak.Client.Job;
import dev.sluice.conformance.soak.Client.Source;
import dev.sluice.testing.Azurite;
import dev.sluice.testing.GatewayProcess;
import dev.sluice.testing.Postgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Prints a verdict on each promise, and exits with 1 if one is broken. */
@Command(
    name = "soak",
    description = "64 clients while PostgreSQL and Azurite restart; and their throughput beside 4.",
    showDefaultValues = true)
public final class SoakBenchmark implements Callable<Integer> {
  private static final int MANY = 64;
  private static final int FEW = 4;
  private static final double LEAST_RATIO = 0.8;
  private static final Duration BETWEEN_RESTARTS = Duration.ofMinutes(1);
  private static final Duration DOWN = Duration.ofSeconds(3);
  private static final List<Job> UNCACHED = List.of(Job.LAKE, Job.DATABASE, Job.JOIN, Job.DML);

  /** Cancelled and abandoned queries take far longer than the others, so they are rarer. */
  private static final List<Job> MIXED =
      Stream.concat(
              Stream.concat(UNCACHED.stream(), Stream.of(Job.CACHED_LAKE))
                  .flatMap(job -> Collections.nCopies(8, job).stream()),
              Stream.of(Job.CANCEL, Job.ABANDON))
          .toList();

  enum Part {
    soak,
    throughput
  }

  @Option(names = "--only", description = "One part: ${COMPLETION-CANDIDATES}.")
  private List<Part> parts = new ArrayList<>();

  @Option(names = "--seconds", description = "How long the soak lasts.")
  private int seconds = 600;

  @Option(names = "--warmup", description = "Seconds of work before anything is measured.")
  private int warmupSeconds = 40;

  @Option(
      names = "--settle",
      description = "Seconds of rest before each reading, for pools to empty.")
  private int settleSeconds = 125;

  @Option(names = "--throughput-seconds", description = "How long throughput is measured, in all.")
  private int throughputSeconds = 60;

  @Option(names = "--jvm-option", paramLabel = "OPTION", description = "For the gateway's JVM.")
  private List<String> jvmOptions = new ArrayList<>();

  private boolean failed;

  @Override
  public Integer call() throws Exception {
    Path folder = Files.createTempDirectory("sluice-soak-");
    Path data = folder.resolve("data");
    try (Postgres postgres = Postgres.start();
        Azurite azurite = Azurite.startOnDisk(Files.createDirectory(folder.resolve("blobs")));
        GatewayProcess gateway =
            GatewayProcess.start(
                data, jvmOptions, "--endpoint", Azurite.HOST + "=" + azurite.endpoint())) {
      Rig rig = new Rig(gateway, data, postgres, azurite);
      rig.load(folder);
      boolean soaks = parts.isEmpty() || parts.contains(Part.soak);
      try (Crowd crowd = new Crowd(gateway, MANY)) {
        System.err.println("Warming up");
        crowd.work(MANY, soaks ? MIXED : UNCACHED, Duration.ofSeconds(warmupSeconds));
        if (parts.isEmpty() || parts.contains(Part.throughput)) {
          compareThroughput(crowd);
        }
        judge("With the sources up", crowd);
      }
      if (soaks) {
        soak(rig);
      }
      List<String> errors = gateway.log().lines().filter(line -> line.contains(" ERROR ")).toList();
      verdict(errors.isEmpty(), "%d errors in the gateway's log", errors.size());
      errors.stream().limit(10).forEach(System.out::println);
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    return failed ? 1 : 0;
  }

  /** In the order few, many, many, few, so that a drift favours neither. */
  private void compareThroughput(Crowd crowd) throws Exception {
    Duration quarter = Duration.ofSeconds(throughputSeconds).dividedBy(4);
    double few = crowd.work(FEW, UNCACHED, quarter) / 2;
    double many = crowd.work(MANY, UNCACHED, quarter.multipliedBy(2));
    few += crowd.work(FEW, UNCACHED, quarter) / 2;
    verdict(
        many >= LEAST_RATIO * few,
        "Jobs a second: %.1f with %d clients, %.1f with %d; ratio %.2f, at least %.1f",
        many,
        MANY,
        few,
        FEW,
        many / few,
        LEAST_RATIO);
  }

  private void soak(Rig rig) throws Exception {
    Map<Gauge, Long> before = readAtRest(rig);
    try (Crowd crowd = new Crowd(rig.gateway(), MANY)) {
      System.err.println("Soaking");
      Duration time = Duration.ofSeconds(seconds);
      int restarts = Math.max(2, (int) time.dividedBy(BETWEEN_RESTARTS));
      CompletableFuture<Void> restarting =
          CompletableFuture.runAsync(() -> restartInTurn(rig, crowd, restarts, time));
      crowd.work(MANY, MIXED, time);
      restarting.join();
      judge("Through " + restarts + " restarts", crowd);
      verdict(
          !crowd.excused.isEmpty(), "The restarts were felt, as clean errors: %s", crowd.excused);
      verdict(crowd.right.containsAll(MIXED), "Every kind of job was done");
      int excused = crowd.excused.size();
      int others = crowd.otherErrors.size() + crowd.wrongAnswers.size();
      crowd.work(FEW, UNCACHED, DOWN);
      verdict(
          crowd.excused.size() + crowd.otherErrors.size() + crowd.wrongAnswers.size()
              == excused + others,
          "Both sources answer afterwards");
    }
    Map<Gauge, Long> after = readAtRest(rig);
    before.forEach(
        (gauge, first) -> {
          long last = requireNonNull(after.get(gauge));
          verdict(
              last <= first + gauge.allowance,
              "%s: %d before, %d after; may grow by %d",
              gauge.label,
              first,
              last,
              gauge.allowance);
        });
  }

  private static void restartInTurn(Rig rig, Crowd crowd, int restarts, Duration time) {
    long start = System.nanoTime();
    for (int i = 1; i <= restarts; i++) {
      Uninterruptibles.sleepUninterruptibly(
          time.multipliedBy(i).dividedBy(restarts + 1L).minusNanos(System.nanoTime() - start));
      if (i % 2 == 1) {
        crowd.restart(
            Source.POSTGRESQL, () -> bounce(rig.postgres()::stop, rig.postgres()::restart));
      } else {
        crowd.restart(Source.AZURITE, () -> bounce(rig.azurite()::stop, rig.azurite()::restart));
      }
    }
  }

  private static void bounce(Runnable stop, Runnable start) {
    stop.run();
    Uninterruptibles.sleepUninterruptibly(DOWN);
    start.run();
  }

  private Map<Gauge, Long> readAtRest(Rig rig) throws Exception {
    System.err.println("Resting");
    Thread.sleep(settleSeconds * 1000L);
    return Gauge.readAll(rig);
  }

  private void judge(String when, Crowd crowd) {
    verdict(
        crowd.wrongAnswers.isEmpty() && crowd.otherErrors.isEmpty(),
        "%s: %d right answers %s, %d wrong, %d errors that no restart explains",
        when,
        crowd.right.size(),
        crowd.right,
        crowd.wrongAnswers.size(),
        crowd.otherErrors.size());
    Stream.of(crowd.wrongAnswers, crowd.otherErrors)
        .map(Multiset::entrySet)
        .forEach(faults -> faults.stream().limit(10).forEach(System.out::println));
  }

  @FormatMethod
  private void verdict(boolean holds, String format, Object... figures) {
    failed |= !holds;
    System.out.println(
        (holds ? "ok      " : "FAILED  ") + String.format(Locale.ROOT, format, figures));
  }
}
