package dev.sluice.engine;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The engine's one database, which holds the catalog and the local tables. */
public final class Engine implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

  /** The engine plans by recursion, on its caller's stack. */
  private static final long PLANNER_STACK_BYTES = 64L << 20;

  private final Settings settings;
  private volatile OpenDatabase database;
  private boolean closed;
  private final ExecutorService planners = Executors.newCachedThreadPool(Engine::plannerThread);

  /**
   * How the engine is confined.
   *
   * @param readable the folders that it may read files from
   * @param threads 0 leaves the number to the engine
   * @param spillBytes 0 for half of the disk that is free
   */
  public record Settings(
      Path databaseFile,
      Path spillFolder,
      List<Path> readable,
      long memoryBytes,
      int threads,
      long spillBytes) {}

  private Engine(Settings settings) {
    this.settings = settings;
    this.database = OpenDatabase.open(settings);
  }

  public static Engine open(Settings settings) {
    return new Engine(settings);
  }

  /** A connection of its own, for one transaction or one cursor. */
  public EngineConnection connect() {
    if (database.isGivenUp()) {
      reopen();
    }
    return database.connect(planners);
  }

  @Override
  public synchronized void close() {
    closed = true;
    planners.shutdown();
    database.close();
  }

  /** All that was committed is in the file or its log. If this fails, the next statement tries. */
  private synchronized void reopen() {
    if (database.isGivenUp() && !closed) {
      LOG.warn("The engine gave up the database, which is now opened again.");
      database.closeAll();
      database = OpenDatabase.open(settings);
    }
  }

  private static Thread plannerThread(Runnable work) {
    Thread thread = new Thread(null, work, "sluice-planner", PLANNER_STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }
}
