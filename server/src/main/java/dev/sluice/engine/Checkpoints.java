package dev.sluice.engine;

import java.io.File;
import java.nio.file.Path;

/**
 * Puts checkpoints off while the disk is nearly full. A commit that cannot be written to the log
 * just fails, but a checkpoint that runs out of room makes the engine give up the whole database.
 */
final class Checkpoints {
  private static final String USUAL_LOG_SIZE = "16MiB";
  private static final String ENDLESS_LOG_SIZE = "1000TiB";
  private static final long SPARE_BYTES = 64L << 20;

  /** A checkpoint rewrites the columns that were updated, which is seldom more than this. */
  private static final long MOST_REWRITTEN_BYTES = 1L << 30;

  private final File database;
  private final File log;
  private boolean putOff;

  Checkpoints(Path databaseFile) {
    database = databaseFile.toFile();
    log = new File(databaseFile + ".wal");
  }

  /** Call before a commit, which is where the engine makes its checkpoints. */
  synchronized void suitToFreeSpace(EngineConnection connection) {
    long needed =
        SPARE_BYTES + 2 * log.length() + Math.min(database.length(), MOST_REWRITTEN_BYTES);
    boolean isShort = database.getUsableSpace() < needed;
    if (isShort != putOff) {
      connection.execute(
          "SET GLOBAL checkpoint_threshold = '%s'"
              .formatted(isShort ? ENDLESS_LOG_SIZE : USUAL_LOG_SIZE));
      putOff = isShort;
    }
  }
}
