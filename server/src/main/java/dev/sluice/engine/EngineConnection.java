package dev.sluice.engine;

import dev.sluice.catalog.LocalTable;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.RowReader;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;

/**
 * One line of work in the engine. It runs one statement at a time, and an open cursor counts as
 * one. Only {@link #interrupt} and {@link #percentDone} may be called from another thread.
 *
 * <p>After a failed statement the engine's COMMIT returns normally and drops the earlier writes, so
 * this class remembers the failure and refuses to commit.
 */
public final class EngineConnection implements AutoCloseable {
  private final DuckDBConnection connection;
  private final ScanFunction scans;
  private boolean failed;

  EngineConnection(DuckDBConnection connection, ScanFunction scans) {
    this.connection = connection;
    this.scans = scans;
  }

  /** For the catalog's and the logins' own tables. */
  public Connection jdbc() {
    return connection;
  }

  public void begin() {
    execute("BEGIN");
    failed = false;
  }

  public void commit() {
    if (failed) {
      throw new SluiceException(
          ErrorCode.TRANSACTION_DOOMED,
          "The transaction was rolled back, because a statement in it failed.");
    }
    execute("COMMIT");
  }

  public void createTable(LocalTable table) {
    execute(StoredTables.create(table));
  }

  public void dropTable(LocalTable table) {
    execute("DROP TABLE " + StoredTables.name(table));
  }

  /** Adds a placed plan's rows, and returns how many. */
  public long insert(LocalTable table, RelNode rows) {
    return execute(rows, query -> StoredTables.insert(table, query));
  }

  /** Removes every row, and returns how many. */
  public long truncate(LocalTable table) {
    return execute("DELETE FROM " + StoredTables.name(table));
  }

  /** Starts a placed plan. The connection is busy until the reader is closed. */
  public RowReader query(RelNode plan) {
    ScanFunction.Registrations registered = scans.registrations();
    try {
      String sql = new PlanPrinter(registered).select(plan, Transport::outbound);
      DuckDBPreparedStatement statement = connection.prepare(sql);
      return new ChunkReader(statement, statement.query(), registered, this::fail);
    } catch (SQLException | RuntimeException e) {
      registered.close();
      throw fail(e);
    }
  }

  /** Makes {@link #percentDone} work, at the price of two more statements. */
  public void trackProgress() {
    execute("SET enable_progress_bar_print = false; SET enable_progress_bar = true");
  }

  /** Of the running statement; negative when unknown. */
  public double percentDone() {
    return DuckDbInternals.percentDone(connection);
  }

  /** Stops the running statement. One that starts just after is not stopped, so callers repeat. */
  public void interrupt() {
    DuckDbInternals.interrupt(connection);
  }

  /** Rolls back what was not committed. */
  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw EngineErrors.translate(e);
    }
  }

  /** Runs the statement that the function makes of a placed plan's query. */
  long execute(RelNode plan, UnaryOperator<String> statement) {
    try (ScanFunction.Registrations registered = scans.registrations()) {
      return execute(statement.apply(new PlanPrinter(registered).select(plan, (sql, type) -> sql)));
    }
  }

  /** The one value of a query. */
  Optional<String> text(String sql) {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      return Optional.ofNullable(rows.next() ? rows.getString(1) : null);
    } catch (SQLException e) {
      throw fail(e);
    }
  }

  long execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      return statement.getLargeUpdateCount();
    } catch (SQLException e) {
      throw fail(e);
    }
  }

  private SluiceException fail(Exception cause) {
    failed = true;
    return EngineErrors.translate(cause);
  }
}
