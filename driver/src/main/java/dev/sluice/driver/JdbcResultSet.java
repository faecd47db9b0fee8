package dev.sluice.driver;

import dev.sluice.wire.Chunk;
import dev.sluice.wire.ColumnInfo;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A forward-only cursor over chunks. After a failure it keeps failing, and never seems to end. */
public final class JdbcResultSet extends ConvertingResultSet {
  private final JdbcConnection connection;
  private final @Nullable JdbcStatement statement;
  private final ColumnInfo[] columns;
  private final RowSource source;
  private final Map<String, Integer> labels = new HashMap<>();

  /** Holds the current row; null when there is none. */
  private @Nullable Chunk chunk;

  private int rowInChunk;
  private @Nullable Chunk upcoming;
  private boolean sourceEnded;
  private @Nullable SQLException failure;
  private long rowsRead;
  private boolean wasNull;
  private int fetchSize;
  private volatile boolean closed;

  JdbcResultSet(
      JdbcConnection connection,
      @Nullable JdbcStatement statement,
      List<ColumnInfo> columns,
      RowSource source) {
    this.connection = connection;
    this.statement = statement;
    this.columns = columns.toArray(new ColumnInfo[0]);
    this.source = source;
  }

  @Override
  public boolean next() throws SQLException {
    checkOpen();
    if (!sourceEnded) {
      source.checkNotCancelled();
    }
    if (chunk == null || ++rowInChunk == chunk.size()) {
      chunk = null;
      chunk = peekChunk();
      upcoming = null;
      rowInChunk = 0;
    }
    if (chunk == null) {
      return false;
    }
    rowsRead++;
    return true;
  }

  @Override
  public boolean wasNull() throws SQLException {
    checkOpen();
    return wasNull;
  }

  @Override
  public int findColumn(String label) throws SQLException {
    checkOpen();
    Integer known = labels.get(Errors.required(label, "label"));
    if (known != null) {
      return known;
    }
    for (int i = 0; i < columns.length; i++) {
      if (columns[i].label().equalsIgnoreCase(label)) {
        labels.put(label, i + 1);
        return i + 1;
      }
    }
    throw Errors.of("The result has no column named " + label + ".", "42S22");
  }

  @Override
  public ResultSetMetaData getMetaData() throws SQLException {
    checkOpen();
    return new JdbcResultSetMetaData(List.of(columns));
  }

  @Override
  public @Nullable Statement getStatement() throws SQLException {
    checkOpen();
    return statement;
  }

  @Override
  public int getRow() throws SQLException {
    checkOpen();
    return chunk == null ? 0 : JdbcStatement.toInt(rowsRead);
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    checkOpen();
    return rowsRead == 0 && peekChunk() != null;
  }

  @Override
  public boolean isFirst() throws SQLException {
    return getRow() == 1;
  }

  @Override
  public boolean isLast() throws SQLException {
    checkOpen();
    return chunk != null && rowInChunk == chunk.size() - 1 && peekChunk() == null;
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    checkOpen();
    return rowsRead > 0 && chunk == null && sourceEnded;
  }

  /** Warnings about the rows go to the statement, where they outlive this cursor. */
  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return null;
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
  }

  @Override
  public int getFetchSize() throws SQLException {
    checkOpen();
    return fetchSize == 0 && statement != null ? statement.getFetchSize() : fetchSize;
  }

  /** A hint that comes too late: the size of frames is fixed when the statement runs. */
  @Override
  public void setFetchSize(int rows) throws SQLException {
    checkOpen();
    Errors.checkNotNegative(rows, "fetch size");
    fetchSize = rows;
  }

  @Override
  public int getFetchDirection() throws SQLException {
    checkOpen();
    return FETCH_FORWARD;
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    if (direction != getFetchDirection()) {
      throw forwardOnly();
    }
  }

  @Override
  public int getType() throws SQLException {
    checkOpen();
    return TYPE_FORWARD_ONLY;
  }

  @Override
  public int getConcurrency() throws SQLException {
    checkOpen();
    return CONCUR_READ_ONLY;
  }

  @Override
  public int getHoldability() throws SQLException {
    checkOpen();
    return HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public boolean rowUpdated() throws SQLException {
    checkOpen();
    return false;
  }

  @Override
  public boolean rowInserted() throws SQLException {
    checkOpen();
    return false;
  }

  @Override
  public boolean rowDeleted() throws SQLException {
    checkOpen();
    return false;
  }

  @Override
  public String getCursorName() throws SQLException {
    throw Errors.unsupported("A named cursor");
  }

  @Override
  public void beforeFirst() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public void afterLast() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean first() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean last() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean previous() throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean absolute(int row) throws SQLException {
    throw forwardOnly();
  }

  @Override
  public boolean relative(int rows) throws SQLException {
    throw forwardOnly();
  }

  @Override
  public void close() throws SQLException {
    if (!closed) {
      markClosed();
      source.closeRows();
      if (statement != null) {
        statement.resultSetClosed();
      }
    }
  }

  @Override
  public boolean isClosed() {
    return closed || connection.isClosed();
  }

  /** Closes the cursor for a statement that is moving on. */
  void markClosed() {
    closed = true;
  }

  @Override
  @Nullable Object value(int column) throws SQLException {
    Chunk current = chunk;
    if (current == null || closed) {
      checkOpen();
      throw Errors.of("There is no current row. Call next, and check that it gave true.", "24000");
    }
    Errors.checkIndex(column, columns.length, "column");
    try {
      Object value = current.get(column - 1, rowInChunk, columns[column - 1]);
      wasNull = value == null;
      return value;
    } catch (RuntimeException e) {
      throw Errors.of("Column " + column + " holds a value that its type cannot have.", "22000", e);
    }
  }

  @Override
  ColumnInfo describe(int column) {
    return columns[column - 1];
  }

  private @Nullable Chunk peekChunk() throws SQLException {
    if (failure != null) {
      throw failure;
    }
    if (upcoming == null && !sourceEnded) {
      try {
        upcoming = source.nextChunk();
      } catch (SQLException e) {
        failure = e;
        throw e;
      }
      sourceEnded = upcoming == null;
    }
    return upcoming;
  }

  private void checkOpen() throws SQLException {
    connection.session().checkOpen();
    if (closed) {
      throw Errors.of("The result set is closed.", "24000");
    }
  }

  private static SQLException forwardOnly() {
    return Errors.of("The result set moves only forward, by next.", "HY106");
  }
}
