package dev.sluice.engine;

import dev.sluice.catalog.LocalTable;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.RowReader;
import dev.sluice.type.DataType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One line of work in the engine. It runs one statement at a time, and an open cursor counts as
 * one. Only {@link #interrupt} and {@link #percentDone} may be called from another thread.
 *
 * <p>After a failed statement the engine's COMMIT returns normally and drops the earlier writes, so
 * this class remembers the failure and refuses to commit.
 */
public final class EngineConnection implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EngineConnection.class);

  /**
   * Past so many correlated subqueries, the engine's usual way to plan them takes exponential time.
   */
  private static final int MANY_CORRELATIONS = 16;

  private final DuckDBConnection connection;
  private final OpenDatabase database;
  private final ScanFunction scans;
  private final Planner planner;

  /** Held while a result's memory is read, which closing the connection would free. */
  private final Object reading = new Object();

  private boolean plansManyCorrelations;
  private boolean tracksProgress;
  private boolean failed;

  EngineConnection(DuckDBConnection connection, OpenDatabase database, Executor plannerThreads) {
    this.connection = connection;
    this.database = database;
    this.scans = database.scans();
    this.planner = new Planner(connection, plannerThreads);
  }

  /** For the catalog's and the logins' own tables. */
  public Connection jdbc() {
    return connection;
  }

  public void begin() {
    execute("BEGIN");
    failed = false;
  }

  /** The engine takes a transaction's snapshot only when it first looks at the database. */
  public void takeSnapshot() {
    text("SELECT version FROM meta.format");
  }

  public void commit() {
    if (failed) {
      throw new SluiceException(
          ErrorCode.TRANSACTION_DOOMED,
          "The transaction was rolled back, because a statement in it failed.");
    }
    database.checkpoints().suitToFreeSpace(this);
    try {
      execute("COMMIT");
    } catch (SluiceException e) {
      if (!EngineErrors.cameAfterCommit(e)) {
        throw e;
      }
    }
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
      String sql = select(plan, new PlanPrinter(registered::add, true), Transport::outbound);
      return planner.run(sql, () -> start(sql, registered));
    } catch (SQLException | RuntimeException e) {
      registered.close();
      throw fail(e);
    }
  }

  private ChunkReader start(String sql, ScanFunction.Registrations registered) throws SQLException {
    DuckDBPreparedStatement statement = connection.prepare(sql);
    if (statement.getParameterMetaData().getParameterCount() > 0) {
      statement.setBoolean(1, false);
    }
    return new ChunkReader(statement, statement.query(), registered, this);
  }

  /** Makes {@link #percentDone} work, at the price of two more statements. */
  public void trackProgress() {
    if (!tracksProgress) {
      execute("SET enable_progress_bar_print = false; SET enable_progress_bar = true");
      tracksProgress = true;
    }
  }

  /** Of the running statement; negative when unknown. */
  public double percentDone() {
    return DuckDbInternals.percentDone(connection);
  }

  /** Stops the running statement. One that starts just after is not stopped, so callers repeat. */
  public void interrupt() {
    planner.abandon();
    DuckDbInternals.interrupt(connection);
  }

  /** Rolls back what was not committed. */
  @Override
  public void close() {
    planner.whenFree(this::closeConnection);
  }

  /** Runs the statement that the function makes of a placed plan's query. */
  long execute(RelNode plan, UnaryOperator<String> statement) {
    try (ScanFunction.Registrations registered = scans.registrations()) {
      PlanPrinter printer = new PlanPrinter(registered::add, false);
      String sql = statement.apply(select(plan, printer, (value, type) -> value));
      try (PreparedStatement prepared = planner.run(sql, () -> connection.prepare(sql))) {
        prepared.execute();
        return prepared.getLargeUpdateCount();
      }
    } catch (SQLException | RuntimeException e) {
      throw fail(e);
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

  /** The rows of a query for a number and a UUID. */
  Map<Integer, UUID> ids(String sql) {
    Map<Integer, UUID> ids = new HashMap<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        ids.put(rows.getInt(1), UUID.fromString(rows.getString(2)));
      }
      return ids;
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

  /** Prints the plan, and readies the engine for it. */
  private String select(
      RelNode plan, PlanPrinter printer, BiFunction<String, DataType, String> output) {
    String sql = printer.select(VisibleRows.stage(plan, this), output);
    boolean hasMany = printer.correlations() > MANY_CORRELATIONS;
    if (hasMany != plansManyCorrelations) {
      execute("SET SESSION delim_join_as_cte = " + !hasMany);
      plansManyCorrelations = hasMany;
    }
    return sql;
  }

  /** Closes the connection under whoever is using it, whose next call fails. */
  void evict() {
    interrupt();
    synchronized (reading) {
      closeConnection();
    }
  }

  /** Runs a step that reads a result's memory. */
  boolean reading(Callable<Boolean> step) {
    synchronized (reading) {
      try {
        if (database.isGivenUp()) {
          throw EngineErrors.reopened();
        }
        return step.call();
      } catch (Exception e) {
        throw fail(e);
      }
    }
  }

  private void closeConnection() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw EngineErrors.translate(e);
    } finally {
      database.forget(this);
    }
  }

  SluiceException fail(Exception cause) {
    failed = true;
    if (database.isGivenUp() && !EngineErrors.isFatal(cause)) {
      return EngineErrors.reopened();
    }
    if (EngineErrors.isFatal(cause) && !database.isGivenUp()) {
      LOG.error("The engine met a fault that it cannot go on from", cause);
      database.giveUp();
    }
    return EngineErrors.translate(cause);
  }
}
