package dev.sluice.engine;

import dev.sluice.sql.expr.EngineSql;
import java.nio.file.Path;
import java.util.UUID;

/** Copies the engine's whole database, as one transaction sees it. */
public final class DatabaseCopy {
  private DatabaseCopy() {}

  /** The file must be new, and in a folder that the engine may use. */
  public static void write(EngineConnection connection, Path file) {
    String source = connection.text("SELECT current_database()").orElseThrow();
    String copy = "copy_" + UUID.randomUUID().toString().replace("-", "");
    connection.execute("ATTACH " + EngineSql.string(file.toString()) + " AS " + copy);
    try {
      connection.execute("COPY FROM DATABASE " + source + " TO " + copy);
      connection.execute("CHECKPOINT " + copy);
    } finally {
      connection.execute("DETACH " + copy);
    }
  }
}
