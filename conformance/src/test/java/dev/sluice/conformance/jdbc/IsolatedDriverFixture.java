package dev.sluice.conformance.jdbc;

import dev.sluice.driver.SluiceDataSource;
import dev.sluice.driver.SluiceDriver;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ServiceLoader;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;

/**
 * Connects as a tool does, through a class loader that sees only the JDK and the driver. That is
 * the jar under {@code mvn verify}, and its classes under {@code mvn test}.
 */
abstract class IsolatedDriverFixture extends GatewayFixture {
  static final URL DRIVER = locateDriver();

  private final URLClassLoader loader =
      new URLClassLoader(new URL[] {DRIVER}, ClassLoader.getPlatformClassLoader());

  private static URL locateDriver() {
    // In a packaged build the class comes from the server's copy of the jar.
    URL loaded = SluiceDriver.class.getProtectionDomain().getCodeSource().getLocation();
    Path jar = Path.of(System.getProperty("sluice.root"), "driver", "target", "sluice-jdbc.jar");
    try {
      return loaded.getPath().endsWith(".jar") ? jar.toUri().toURL() : loaded;
    } catch (MalformedURLException e) {
      throw new AssertionError(e);
    }
  }

  @AfterAll
  void closeLoader() throws IOException {
    loader.close();
  }

  Driver driver() {
    return ServiceLoader.load(Driver.class, loader).findFirst().orElseThrow();
  }

  @Override
  Connection connect() throws SQLException {
    return driver().connect(gateway.jdbcUrl(), login());
  }

  @Override
  DataSource dataSource() {
    try {
      Class<?> type = loader.loadClass(SluiceDataSource.class.getName());
      Object source = type.getConstructor().newInstance();
      type.getMethod("setUrl", String.class).invoke(source, gateway.jdbcUrl());
      return (DataSource) source;
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }
}
