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
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A real database server in a temporary folder, on a free loopback port. */
public abstract class DatabaseServer implements AutoCloseable {
  /** The database that {@link #connect} opens, which starts empty. */
  public static final String DATABASE = "test";

  static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

  private static final Duration START_LIMIT = Duration.ofMinutes(2);

  private final String scheme;
  private final String password = UUID.randomUUID().toString();
  private final Path folder;
  private final int port;
  private volatile @Nullable Process process;

  DatabaseServer(String scheme) {
    this.scheme = scheme;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      this.port = free.getLocalPort();
      this.folder = Files.createTempDirectory("sluice-" + scheme);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  abstract List<String> serverCommand();

  /** Ends the server without waiting for its clients. */
  abstract void shutDown(Process server);

  /** A database that exists as soon as the server does. */
  abstract String firstDatabase();

  public int port() {
    return port;
  }

  /** A user who may do everything. */
  public String user() {
    return "tester";
  }

  public String password() {
    return password;
  }

  /** The LOCATION of an external data source. */
  public String location() {
    return scheme + "://127.0.0.1:" + port;
  }

  public Connection connect() throws SQLException {
    return connect(DATABASE);
  }

  public Connection connect(String database) throws SQLException {
    return DriverManager.getConnection("jdbc:" + location() + "/" + database, user(), password);
  }

  /** Runs statements in {@link #DATABASE}, on one connection. */
  public void execute(String... statements) {
    executeIn(DATABASE, statements);
  }

  public void executeIn(String database, String... statements) {
    try (Connection connection = connect(database);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Ends the server and keeps its data. */
  public synchronized void stop() {
    Process server = process;
    if (server != null) {
      shutDown(server);
      server.onExit().join();
      process = null;
    }
  }

  /** Starts the server again, on the same port. */
  public synchronized void restart() {
    stop();
    Process server = launch(serverCommand());
    process = server;
    long deadline = System.nanoTime() + START_LIMIT.toNanos();
    while (true) {
      try {
        connect(firstDatabase()).close();
        return;
      } catch (SQLException e) {
        if (!server.isAlive() || System.nanoTime() > deadline) {
          throw new IllegalStateException(scheme + " did not start:\n" + log(), e);
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
      }
    }
  }

  @Override
  public synchronized void close() {
    stop();
    try {
      if (Files.exists(folder)) {
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path folder() {
    return folder;
  }

  void startFirstTime() {
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    restart();
  }

  void run(List<String> command) {
    if (launch(command).onExit().join().exitValue() != 0) {
      throw new IllegalStateException(command + " failed:\n" + log());
    }
  }

  private Process launch(List<String> command) {
    try {
      return new ProcessBuilder(command)
          .directory(folder.toFile())
          .redirectErrorStream(true)
          .redirectOutput(Redirect.appendTo(folder.resolve("log").toFile()))
          .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String log() {
    try {
      return Files.readString(folder.resolve("log"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
