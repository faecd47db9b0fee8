package dev.sluice.driver;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** The settings of a statement, apart from the running of it. */
public abstract class StatementSettings extends SelfWrapper implements Statement, SluiceStatement {
  private long maxRows;
  private int queryTimeout;
  private int fetchSize;
  private boolean poolable = this instanceof PreparedStatement;
  private boolean closeOnCompletion;
  private volatile @Nullable ProgressListener listener;

  StatementSettings() {}

  abstract void checkOpen() throws SQLException;

  final void reportProgress(double percent, long bytesFetched) {
    ProgressListener current = listener;
    if (current != null) {
      current.onProgress(percent, bytesFetched);
    }
  }

  @Override
  public void setProgressListener(@Nullable ProgressListener newListener) {
    listener = newListener;
  }

  @Override
  public int getMaxRows() throws SQLException {
    return (int) Math.min(getLargeMaxRows(), Integer.MAX_VALUE);
  }

  @Override
  public void setMaxRows(int rows) throws SQLException {
    setLargeMaxRows(rows);
  }

  @Override
  public long getLargeMaxRows() throws SQLException {
    checkOpen();
    return maxRows;
  }

  @Override
  public void setLargeMaxRows(long rows) throws SQLException {
    checkOpen();
    Errors.checkNotNegative(rows, "row limit");
    maxRows = rows;
  }

  @Override
  public int getQueryTimeout() throws SQLException {
    checkOpen();
    return queryTimeout;
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    checkOpen();
    Errors.checkNotNegative(seconds, "timeout");
    queryTimeout = seconds;
  }

  @Override
  public int getFetchSize() throws SQLException {
    checkOpen();
    return fetchSize;
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    checkOpen();
    Errors.checkNotNegative(rows, "fetch size");
    fetchSize = rows;
  }

  @Override
  public int getMaxFieldSize() throws SQLException {
    checkOpen();
    return 0;
  }

  /** Values are never cut short, which {@link #getMaxFieldSize} goes on to report. */
  @Override
  public void setMaxFieldSize(int bytes) throws SQLException {
    checkOpen();
    Errors.checkNotNegative(bytes, "field size");
  }

  /** Escapes are part of the server's grammar, so there is nothing to turn off. */
  @Override
  public void setEscapeProcessing(boolean enable) throws SQLException {
    checkOpen();
  }

  /** JDBC makes this a no-op where there are no positioned updates. */
  @Override
  public void setCursorName(String name) throws SQLException {
    checkOpen();
  }

  @Override
  public int getFetchDirection() throws SQLException {
    checkOpen();
    return ResultSet.FETCH_FORWARD;
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    checkOpen();
    if (direction < ResultSet.FETCH_FORWARD || direction > ResultSet.FETCH_UNKNOWN) {
      throw Errors.invalid(direction + " is not a fetch direction.");
    }
  }

  @Override
  public int getResultSetType() throws SQLException {
    checkOpen();
    return ResultSet.TYPE_FORWARD_ONLY;
  }

  @Override
  public int getResultSetConcurrency() throws SQLException {
    checkOpen();
    return ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  public int getResultSetHoldability() throws SQLException {
    checkOpen();
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public boolean isPoolable() throws SQLException {
    checkOpen();
    return poolable;
  }

  @Override
  public void setPoolable(boolean isPoolable) throws SQLException {
    checkOpen();
    poolable = isPoolable;
  }

  @Override
  public void closeOnCompletion() throws SQLException {
    checkOpen();
    closeOnCompletion = true;
  }

  @Override
  public boolean isCloseOnCompletion() throws SQLException {
    checkOpen();
    return closeOnCompletion;
  }

  @Override
  public String enquoteNCharLiteral(String text) throws SQLException {
    return "N" + enquoteLiteral(text);
  }

  @Override
  public String enquoteLiteral(String text) throws SQLException {
    return "'" + Errors.required(text, "text").replace("'", "''") + "'";
  }

  @Override
  public String enquoteIdentifier(String identifier, boolean alwaysQuote) throws SQLException {
    return Statement.super.enquoteIdentifier(
        Errors.required(identifier, "identifier"), alwaysQuote);
  }

  @Override
  public boolean isSimpleIdentifier(String identifier) throws SQLException {
    return Statement.super.isSimpleIdentifier(Errors.required(identifier, "identifier"));
  }
}
