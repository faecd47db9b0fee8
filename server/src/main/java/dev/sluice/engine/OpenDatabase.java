package dev.sluice.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.expr.EngineSql;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/**
 * One opening of the database file, which the engine gives up after a fault such as a failed
 * checkpoint.
 */
final class OpenDatabase {
  private final DuckDBConnection root;
  private final ScanFunction scans = new ScanFunction();
  private final Checkpoints checkpoints;
  private final Set<EngineConnection> connections = ConcurrentHashMap.newKeySet();
  private volatile boolean givenUp;

  private OpenDatabase(DuckDBConnection root, Engine.Settings settings) {
    this.root = root;
    this.checkpoints = new Checkpoints(settings.databaseFile());
  }

  static OpenDatabase open(Engine.Settings settings) {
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
      OpenDatabase database =
          new OpenDatabase(
              (DuckDBConnection)
                  requireNonNull(new DuckDBDriver().connect("jdbc:duckdb:" + file, properties)),
              settings);
      database.configure(settings);
      return database;
    } catch (SQLException e) {
      throw new SluiceException(
          ErrorCode.DATA_FOLDER,
          "Cannot open the database %s: %s".formatted(file, e.getMessage()),
          e);
    }
  }

  synchronized EngineConnection connect(Executor planners) {
    if (givenUp) {
      throw EngineErrors.reopened();
    }
    try {
      EngineConnection connection = new EngineConnection(root.duplicate(), this, planners);
      connections.add(connection);
      return connection;
    } catch (SQLException e) {
      throw EngineErrors.translate(e);
    }
  }

  void forget(EngineConnection connection) {
    connections.remove(connection);
  }

  ScanFunction scans() {
    return scans;
  }

  Checkpoints checkpoints() {
    return checkpoints;
  }

  void giveUp() {
    givenUp = true;
  }

  boolean isGivenUp() {
    return givenUp;
  }

  /** The file cannot be opened afresh while any connection to this opening is left. */
  synchronized void closeAll() {
    connections.forEach(EngineConnection::evict);
    close();
  }

  void close() {
    try {
      root.close();
    } catch (SQLException e) {
      throw EngineErrors.translate(e);
    }
  }

  private void configure(Engine.Settings settings) throws SQLException {
    HostFunctions.register(root);
    scans.register(root);
    String readable =
        settings.readable().stream()
            .map(folder -> EngineSql.string(folder.toString()))
            .collect(joining(", ", "[", "]"));
    long spillBytes =
        settings.spillBytes() > 0
            ? settings.spillBytes()
            : settings.databaseFile().toFile().getUsableSpace() / 2;
    List<String> assignments =
        List.of(
            "memory_limit = '" + settings.memoryBytes() + "B'",
            "temp_directory = " + EngineSql.string(settings.spillFolder().toString()),
            "max_temp_directory_size = '" + spillBytes + "B'",
            "TimeZone = 'UTC'",
            "Calendar = 'gregorian'",
            "ieee_floating_point_ops = false",
            "max_expression_depth = 4000",
            // It would tell versions of a file apart by modification time alone.
            "enable_external_file_cache = false",
            "allowed_directories = " + readable,
            "enable_external_access = false",
            // The last changes with the free space. The others belong to a connection.
            "allowed_configs = ['enable_progress_bar', 'enable_progress_bar_print', 'delim_join_as_cte', 'checkpoint_threshold']",
            "lock_configuration = true");
    try (Statement statement = root.createStatement()) {
      for (String assignment : assignments) {
        statement.execute("SET GLOBAL " + assignment);
      }
      statement.execute("CREATE SCHEMA IF NOT EXISTS " + StoredTables.SCHEMA);
    }
  }
}
