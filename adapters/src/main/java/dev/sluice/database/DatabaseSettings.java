package dev.sluice.database;

import java.nio.file.Path;
import java.util.List;

/**
 * The folders that database sources may use.
 *
 * @param allowedDirectories where SQLite files may lie
 * @param dataFolder where they may not, even under an allowed folder
 * @param spillFolder for rows that are read before the engine wants them
 * @param pluginFolder holds the jars of further JDBC drivers, if it exists
 */
public record DatabaseSettings(
    List<Path> allowedDirectories, Path dataFolder, Path spillFolder, Path pluginFolder) {
  public DatabaseSettings {
    allowedDirectories = List.copyOf(allowedDirectories);
  }
}
