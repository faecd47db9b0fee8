package dev.sluice.driver;

import dev.sluice.wire.Release;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Connects to {@code jdbc:sluice://host:port[/database]} with a password or a token. */
public final class SluiceDriver implements Driver {
  static {
    try {
      DriverManager.registerDriver(new SluiceDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    return JdbcConnection.open(
        url, info == null ? new Properties() : info, DriverManager.getLoginTimeout());
  }

  @Override
  public boolean acceptsURL(String url) throws SQLException {
    return Errors.required(url, "URL").startsWith(ServerAddress.PREFIX);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties info) {
    return Stream.of(ConnectionProperty.values())
        .map(property -> property.describe(info == null ? new Properties() : info))
        .toArray(DriverPropertyInfo[]::new);
  }

  @Override
  public int getMajorVersion() {
    return Release.major(Release.VERSION);
  }

  @Override
  public int getMinorVersion() {
    return Release.minor(Release.VERSION);
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw Errors.unsupported("Logging");
  }
}
