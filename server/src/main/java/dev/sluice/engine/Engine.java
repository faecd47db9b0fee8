package dev.sluice.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.expr.EngineSql;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** The engine's one database, which holds the catalog and the local tables. */
public final class Engine implements AutoCloseable {
  /** The engine plans by recursion, on its caller's stack. */
  private static final long PLANNER_STACK_BYTES = 64L << 20;

  private final DuckDBConnection root;
  private final ScanFunction scans = new ScanFunction();
  private final ExecutorService planners = Executors.newCachedThreadPool(Engine::plannerThread);

  /**
   * How the engine is confined.
   *
   * @param readable the folders that it may read files from
   * @param threads 0 leaves the number to the engine
   */
  public record Settings(
      Path databaseFile, Path spillFolder, List<Path> readable, long memoryBytes, int threads) {}

  private Engine(DuckDBConnection root) {
    this.root = root;
  }

  public static Engine open(Settings settings) {
    String file = settings.databaseFile().toString();
    if (file.contains(";")) {
      throw new SluiceException(
          ErrorCode.DATA_FOLDER,
          "The data folder's path may not hold a semicolon. Choose another with --data.");
    }
    Properties properties = new Properties();
    properties.setProperty("autoinstall_known_extensions", "false");
    properties.setProperty("autoload_known_extensions", "false");
    if (settings.threads() > 0) {
      properties.setProperty("threads", Integer.toString(settings.threads()));
    }
    try {
      Engine engine =
          new Engine(
              (DuckDBConnection)
                  requireNonNull(new DuckDBDriver().connect("jdbc:duckdb:" + file, properties)));
      engine.configure(settings);
      return engine;
    } catch (SQLException e) {
      throw new SluiceException(
          ErrorCode.DATA_FOLDER,
          "Cannot open the database %s: %s".formatted(file, e.getMessage()),
          e);
    }
  }

  /** A connection of its own, for one transaction or one cursor. */
  public EngineConnection connect() {
    try {
      return new EngineConnection(root.duplicate(), scans, planners);
    } catch (SQLException e) {
      throw EngineErrors.translate(e);
    }
  }

  @Override
  public void close() {
    planners.shutdown();
    try {
      root.close();
    } catch (SQLException e) {
      throw EngineErrors.translate(e);
    }
  }

  private static Thread plannerThread(Runnable work) {
    Thread thread = new Thread(null, work, "sluice-planner", PLANNER_STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }

  private void configure(Settings settings) throws SQLException {
    HostFunctions.register(root);
    scans.register(root);
    String readable =
        settings.readable().stream()
            .map(folder -> EngineSql.string(folder.toString()))
            .collect(joining(", ", "[", "]"));
    List<String> assignments =
        List.of(
            "memory_limit = '" + settings.memoryBytes() + "B'",
            "temp_directory = " + EngineSql.string(settings.spillFolder().toString()),
            "TimeZone = 'UTC'",
            "Calendar = 'gregorian'",
            "ieee_floating_point_ops = false",
            "max_expression_depth = 4000",
            // It would tell versions of a file apart by modification time alone.
            "enable_external_file_cache = false",
            "allowed_directories = " + readable,
            "enable_external_access = false",
            // These belong to a connection, so each must be able to set them.
            "allowed_configs = ['enable_progress_bar', 'enable_progress_bar_print', 'delim_join_as_cte']",
            "lock_configuration = true");
    try (Statement statement = root.createStatement()) {
      for (String assignment : assignments) {
        statement.execute("SET GLOBAL " + assignment);
      }
      statement.execute("CREATE SCHEMA IF NOT EXISTS " + StoredTables.SCHEMA);
    }
  }
}
