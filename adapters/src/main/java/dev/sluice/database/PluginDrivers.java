package dev.sluice.database;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** The JDBC drivers in the plugins folder. They see the JDK and each other, and not the gateway. */
final class PluginDrivers {
  private final Path folder;
  private List<Path> jars = List.of();
  private List<Driver> drivers = List.of();

  PluginDrivers(Path folder) {
    this.folder = folder;
  }

  synchronized Driver driverFor(DatabaseSource source) throws SQLException {
    try {
      loadNewJars();
    } catch (IOException | ServiceConfigurationError | LinkageError e) {
      throw new SluiceException(
          ErrorCode.SOURCE_UNAVAILABLE,
          "The plugins folder cannot be loaded: " + e.getMessage(),
          e);
    }
    for (Driver driver : drivers) {
      if (driver.acceptsURL(source.location().url())) {
        return driver;
      }
    }
    throw new SluiceException(
        ErrorCode.NOT_SUPPORTED,
        "No driver accepts %s. Put the jar of its JDBC driver in %s."
            .formatted(source.location().url(), folder));
  }

  private void loadNewJars() throws IOException {
    if (!Files.isDirectory(folder)) {
      return;
    }
    List<Path> present;
    try (Stream<Path> paths = Files.list(folder)) {
      present = paths.filter(path -> path.toString().endsWith(".jar")).sorted().toList();
    }
    if (present.equals(jars)) {
      return;
    }
    URL[] urls = new URL[present.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = present.get(i).toUri().toURL();
    }
    // Never closed: connections go on loading classes from it.
    ClassLoader loader = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
    drivers =
        ServiceLoader.load(Driver.class, loader).stream().map(ServiceLoader.Provider::get).toList();
    jars = present;
  }
}
