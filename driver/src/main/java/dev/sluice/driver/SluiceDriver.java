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
import org.jspecify.annotations.Nullable;

/** Connects to {@code jdbc:sluice://host:port[/database]} with a user and a password. */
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
    Properties properties = info == null ? new Properties() : info;
    return JdbcConnection.open(
        url,
        properties.getProperty("user"),
        properties.getProperty("password"),
        DriverManager.getLoginTimeout());
  }

  @Override
  public boolean acceptsURL(String url) throws SQLException {
    return Errors.required(url, "URL").startsWith(ServerAddress.PREFIX);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties info) {
    return new DriverPropertyInfo[] {
      property("user", info == null ? null : info.getProperty("user"), "The login's name."),
      property("password", null, "The login's password.")
    };
  }

  private static DriverPropertyInfo property(
      String name, @Nullable String value, String description) {
    DriverPropertyInfo property = new DriverPropertyInfo(name, value);
    property.required = true;
    property.description = description;
    return property;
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
