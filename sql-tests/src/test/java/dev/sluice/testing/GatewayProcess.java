package dev.sluice.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code sluice serve} in a JVM of its own, on a free port. */
public final class GatewayProcess implements AutoCloseable {
  public static final String PASSWORD = "Process-admin-71be";

  private static final Pattern READY = Pattern.compile("(jdbc:sluice://\\S+)\\R");
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Process process;
  private final Path log;
  private final String jdbcUrl;

  private GatewayProcess(Process process, Path log) throws IOException, InterruptedException {
    this.process = process;
    this.log = log;
    this.jdbcUrl = awaitUrl();
  }

  /** Returns when the gateway is ready. The data folder may hold an earlier process's state. */
  public static GatewayProcess start(
      Path dataFolder, List<String> jvmOptions, String... serveOptions)
      throws IOException, InterruptedException {
    return startUnder(List.of(), dataFolder, jvmOptions, serveOptions);
  }

  /** The same, through a command that becomes the one given after it. */
  public static GatewayProcess startUnder(
      List<String> launcher, Path dataFolder, List<String> jvmOptions, String... serveOptions)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(launcher);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), "dev.sluice.cli.Main"));
    command.addAll(List.of("serve", "--data", dataFolder.toString(), "--port", "0"));
    command.addAll(List.of(serveOptions));

    Path log = Files.createTempFile("sluice-serve-", ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().put("SLUICE_ADMIN_PASSWORD", PASSWORD);
    return new GatewayProcess(builder.start(), log);
  }

  private String awaitUrl() throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!process.waitFor(50, TimeUnit.MILLISECONDS) && Instant.now().isBefore(deadline)) {
      Matcher ready = READY.matcher(log());
      if (ready.find()) {
        return ready.group(1);
      }
    }
    String output = log();
    close();
    throw new IOException("The gateway did not start:\n" + output);
  }

  public Connection connect() throws SQLException {
    return DriverManager.getConnection(jdbcUrl, "admin", PASSWORD);
  }

  public String jdbcUrl() {
    return jdbcUrl;
  }

  /** A size that Linux reports of the process, such as VmRSS. */
  public long kilobytes(String field) throws IOException {
    return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
        .filter(line -> line.startsWith(field + ":"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .findFirst()
        .orElseThrow();
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  /** Everything that it has written to standard output and standard error. */
  public String log() throws IOException {
    return Files.readString(log);
  }

  /** Sends SIGTERM and waits for the end. */
  public void stop() throws InterruptedException {
    process.destroy();
    if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
      throw new IllegalStateException("The gateway ignored SIGTERM.");
    }
  }

  /** Sends SIGKILL and waits for the end. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() throws IOException {
    kill();
    Files.delete(log);
  }
}
