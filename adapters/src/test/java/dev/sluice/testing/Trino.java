package dev.sluice.testing;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** A Trino cluster on free loopback ports, each node a process, in a time zone far from UTC. */
public final class Trino implements AutoCloseable {
  /** A Hive catalog as it comes. */
  public static final String LAKE = "lake";

  /** A Hive catalog that reads subfolders too. */
  public static final String DEEP_LAKE = "deep";

  /** A Hive catalog that reads {@link #s3}. */
  public static final String S3_LAKE = "s3";

  /** A catalog that holds every type, with the schema {@code default}. */
  public static final String MEMORY = "memory";

  private static final String COORDINATOR = "coordinator";
  private static final String WORKER = "worker";
  private static final Duration START_LIMIT = Duration.ofMinutes(4);
  private static final String HIVE =
      """
      connector.name=hive
      hive.metastore=file
      hive.metastore.catalog.dir=%s
      hive.allow-drop-table=true
      hive.recursive-directories=%s
      hive.parquet.time-zone=UTC
      """;

  /** Tests run few queries, so they are done before the optimizing compiler would pay. */
  private static final List<String> FOR_TESTS =
      List.of("-Xmx2g", "-XX:TieredStopAtLevel=1", "-XX:+UseG1GC");

  /** What Trino's manual recommends. */
  private static final List<String> FOR_BENCHMARKS =
      List.of(
          "-server",
          "-Xms6g",
          "-Xmx6g",
          "-XX:+UseG1GC",
          "-XX:G1HeapRegionSize=32M",
          "-XX:+ExplicitGCInvokesConcurrent",
          "-XX:-OmitStackTraceInFastThrow",
          "-XX:ReservedCodeCacheSize=512M",
          "-XX:PerMethodRecompilationCutoff=10000",
          "-XX:PerBytecodeRecompilationCutoff=10000",
          "-Djdk.nio.maxCachedBufferSize=2000000");

  private static Trino shared;

  private final Path installation = Prerequisites.program("trino-server");
  private final Path folder = Files.createTempDirectory("sluice-trino");
  private final Map<String, Process> processes = new ConcurrentHashMap<>();
  private final Map<String, String> catalogs;
  private final List<String> jvmOptions;
  private final boolean hasWorker;
  private final int port = freePort();
  private SeaweedFs s3;

  private Trino(boolean hasWorker, List<String> jvmOptions, Map<String, String> otherCatalogs)
      throws IOException {
    this.hasWorker = hasWorker;
    this.jvmOptions = jvmOptions;
    catalogs = new HashMap<>(otherCatalogs);
    catalogs.put(LAKE, HIVE.formatted(folder.resolve(LAKE).toUri(), false));
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /**
   * A coordinator and a worker for all tests of this process, which stop with it. Skips the calling
   * test if Trino is not installed.
   */
  public static synchronized Trino shared() throws IOException {
    if (shared == null) {
      Trino trino = new Trino(true, FOR_TESTS, Map.of(MEMORY, "connector.name=memory"));
      trino.catalogs.put(DEEP_LAKE, HIVE.formatted(trino.folder.resolve(DEEP_LAKE).toUri(), true));
      trino.addS3();
      shared = trino.start();
    }
    return shared;
  }

  /**
   * Starts one with the settings for speed.
   *
   * @param hasWorker if not, the coordinator does the work too
   * @param otherCatalogs the properties of each, by name
   */
  public static Trino startForBenchmark(boolean hasWorker, Map<String, String> otherCatalogs)
      throws IOException {
    return new Trino(hasWorker, FOR_BENCHMARKS, otherCatalogs).start();
  }

  /** For a data source, as its LOCATION or RESOURCE_MANAGER_LOCATION. */
  public String location(String catalog) {
    return "trino://127.0.0.1:" + port + "/" + catalog;
  }

  public int port() {
    return port;
  }

  /** Only the shared cluster has one. */
  public SeaweedFs s3() {
    return s3;
  }

  public Connection connect(String catalog) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:" + location(catalog) + "?timezone=UTC", "sluice", null);
  }

  /** Runs a statement, and gives the first column of any rows. */
  public List<String> run(String sql) throws SQLException {
    try (Connection connection = connect(catalogs.containsKey(MEMORY) ? MEMORY : LAKE);
        Statement statement = connection.createStatement()) {
      List<String> values = new ArrayList<>();
      if (statement.execute(sql)) {
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          values.add(rows.getString(1));
        }
      }
      return values;
    }
  }

  public void killWorker() {
    kill(WORKER);
  }

  /** The new one has nothing of the memory catalog's tables. */
  public void restartWorker() throws IOException {
    kill(WORKER);
    awaitActive(launch(WORKER));
  }

  @Override
  public synchronized void close() {
    List.copyOf(processes.keySet()).forEach(this::kill);
    try {
      if (Files.exists(folder)) {
        if (s3 != null) {
          s3.close();
        }
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void addS3() throws IOException {
    s3 = SeaweedFs.start();
    catalogs.put(
        S3_LAKE,
        HIVE.formatted(folder.resolve(S3_LAKE).toUri(), false)
            + """
            hive.s3.endpoint=%s
            hive.s3.region=us-east-1
            hive.s3.path-style-access=true
            hive.s3.aws-access-key=%s
            hive.s3.aws-secret-key=%s
            """
                .formatted(s3.endpoint(), SeaweedFs.KEY_ID, s3.secret()));
  }

  private Trino start() throws IOException {
    Path plugins = Files.createDirectories(folder.resolve("plugin"));
    Path settings = Files.createDirectories(folder.resolve("catalog"));
    for (Map.Entry<String, String> catalog : catalogs.entrySet()) {
      Files.writeString(settings.resolve(catalog.getKey() + ".properties"), catalog.getValue());
      String connector = catalog.getValue().lines().findFirst().orElseThrow().split("=", 2)[1];
      if (!Files.exists(plugins.resolve(connector))) {
        Files.createSymbolicLink(
            plugins.resolve(connector), home().resolve("plugin").resolve(connector));
      }
    }
    String coordinator = launch(COORDINATOR);
    awaitActive(hasWorker ? launch(WORKER) : coordinator);
    return this;
  }

  /** Gives the node's id. */
  private String launch(String role) throws IOException {
    Path own = Files.createDirectories(folder.resolve(role));
    boolean coordinates = role.equals(COORDINATOR);
    String id = UUID.randomUUID().toString();
    Path config =
        Files.writeString(
            own.resolve("config.properties"),
            """
            coordinator=%s
            node.id=%s
            node.environment=test
            node.bind-ip=127.0.0.1
            node.internal-address=127.0.0.1
            http-server.http.port=%s
            http-server.log.enabled=false
            discovery.uri=http://127.0.0.1:%s
            plugin.dir=%s
            catalog.config-dir=%s
            query.remote-task.max-error-duration=15s
            node-scheduler.include-coordinator=%s
            """
                .formatted(
                    coordinates,
                    id,
                    coordinates ? port : freePort(),
                    port,
                    folder.resolve("plugin"),
                    folder.resolve("catalog"),
                    !hasWorker));
    List<String> command = new ArrayList<>();
    command.add(prefix().resolve("bin/java").toString());
    command.addAll(jvmOptions);
    command.addAll(
        List.of(
            "-Djdk.attach.allowAttachSelf=true",
            "-Dfile.encoding=UTF-8",
            "-Duser.timezone=Asia/Kathmandu",
            "-Dconfig=" + config,
            "-cp",
            home().resolve("lib") + "/*",
            "io.trino.server.TrinoServer"));
    ProcessBuilder builder = new ProcessBuilder(command).directory(own.toFile());
    builder.environment().clear();
    builder.environment().put("LC_ALL", "C.UTF-8");
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    builder.redirectErrorStream(true).redirectOutput(Redirect.to(own.resolve("log").toFile()));
    processes.put(role, builder.start());
    return id;
  }

  private void awaitActive(String id) throws IOException {
    String active = "SELECT 1 FROM system.runtime.nodes WHERE state = 'active' AND node_id = '%s'";
    long deadline = System.nanoTime() + START_LIMIT.toNanos();
    SQLException last = null;
    while (System.nanoTime() < deadline && processes.values().stream().allMatch(Process::isAlive)) {
      try {
        if (hasStarted() && !run(active.formatted(id)).isEmpty()) {
          return;
        }
      } catch (SQLException e) {
        last = e;
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
    }
    StringBuilder logs = new StringBuilder();
    for (String role : processes.keySet()) {
      logs.append(log(role));
    }
    close();
    throw new IOException("Trino did not start:\n" + logs, last);
  }

  private boolean hasStarted() throws IOException {
    for (String role : processes.keySet()) {
      if (!log(role).contains("SERVER STARTED")) {
        return false;
      }
    }
    return true;
  }

  private String log(String role) throws IOException {
    return Files.readString(folder.resolve(role).resolve("log"));
  }

  private void kill(String role) {
    Process node = processes.remove(role);
    if (node != null) {
      node.destroyForcibly().onExit().join();
    }
  }

  /** Of the conda environment, which has the Java that this release of Trino needs. */
  private Path prefix() throws IOException {
    return installation.toRealPath().getParent().getParent();
  }

  private Path home() throws IOException {
    return prefix().resolve("opt/trino-server");
  }

  private static int freePort() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    }
  }
}
