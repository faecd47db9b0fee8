package dev.sluice.driver;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A bean that opens connections, for pools and containers. It does not pool them itself. */
public final class SluiceDataSource extends SelfWrapper implements DataSource {
  private @Nullable String url;
  private @Nullable String user;
  private @Nullable String password;
  private final Properties others = new Properties();
  private int loginTimeout;
  private @Nullable PrintWriter logWriter;

  public @Nullable String getUrl() {
    return url;
  }

  public void setUrl(String url) {
    this.url = url;
  }

  public @Nullable String getUser() {
    return user;
  }

  public void setUser(String user) {
    this.user = user;
  }

  public void setPassword(String password) {
    this.password = password;
  }

  public void setAccessToken(@Nullable String token) {
    ConnectionProperty.ACCESS_TOKEN.set(others, token);
  }

  public void setEncrypt(boolean encrypt) {
    ConnectionProperty.ENCRYPT.set(others, String.valueOf(encrypt));
  }

  public void setTrustedCertificates(@Nullable String file) {
    ConnectionProperty.TRUSTED_CERTIFICATES.set(others, file);
  }

  @Override
  public Connection getConnection() throws SQLException {
    return getConnection(user, password);
  }

  @Override
  public Connection getConnection(@Nullable String asUser, @Nullable String withPassword)
      throws SQLException {
    Properties properties = new Properties(others);
    ConnectionProperty.USER.set(properties, asUser);
    ConnectionProperty.PASSWORD.set(properties, withPassword);
    return JdbcConnection.open(Errors.required(url, "URL"), properties, loginTimeout);
  }

  @Override
  public int getLoginTimeout() {
    return loginTimeout;
  }

  @Override
  public void setLoginTimeout(int seconds) {
    loginTimeout = seconds;
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  @Override
  public void setLogWriter(@Nullable PrintWriter writer) {
    logWriter = writer;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw Errors.unsupported("Logging");
  }
}
