package dev.sluice.database;

import dev.sluice.error.SluiceException;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Where HikariCP gets its connections. It would retry a failure many times a second, and so lock an
 * account whose password is wrong: after a failure, the source is left alone until asked for.
 */
final class Dialer implements DataSource {
  private final DatabaseSource source;
  private final @Nullable String database;
  private final Connector connector;
  private volatile @Nullable SluiceException failure;
  private volatile long lastSuccess = System.nanoTime();

  Dialer(DatabaseSource source, @Nullable String database, Connector connector) {
    this.source = source;
    this.database = database;
    this.connector = connector;
  }

  void allowAttempt() {
    failure = null;
  }

  @Nullable SluiceException failure() {
    return failure;
  }

  /** On the clock of {@link System#nanoTime}. */
  long lastSuccess() {
    return lastSuccess;
  }

  @Override
  public Connection getConnection() throws SQLException {
    if (failure == null) {
      try {
        Connection connection = connector.connect(source, database);
        lastSuccess = System.nanoTime();
        return connection;
      } catch (SQLException e) {
        failure = SourceErrors.translate(source, e);
      } catch (SluiceException e) {
        failure = new SluiceException(e.code(), source + ": " + e.problem(), e.getCause());
      }
    }
    throw new SQLException(source + " could not be connected to.");
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return null;
  }

  @Override
  public void setLogWriter(PrintWriter writer) {}

  @Override
  public int getLoginTimeout() {
    return Connector.TIMEOUT_SECONDS;
  }

  @Override
  public void setLoginTimeout(int seconds) {}

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return false;
  }
}
