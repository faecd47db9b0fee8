package dev.sluice.transaction;

import com.google.common.collect.Iterables;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.LocalTable;
import dev.sluice.engine.EngineConnection;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.SpoolingReader;
import dev.sluice.sql.type.TSqlTypeFactory;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * One transaction. The engine has no savepoints, so a statement that fails while it runs dooms the
 * whole: nothing more may run, and commit rolls back and fails. Statements take turns.
 */
public final class Transaction {
  private final Transactions transactions;
  private final EngineConnection connection;
  private final CatalogEdit edit;
  private final Path spillFolder;
  private final Map<Integer, LocalTable> created = new HashMap<>();
  private final Set<Integer> dropped = new HashSet<>();
  private @Nullable SpoolingReader cursor;
  private volatile boolean doomed;
  private boolean wrote;
  private boolean ended;

  Transaction(
      Transactions transactions, EngineConnection connection, CatalogEdit edit, Path spillFolder) {
    this.transactions = transactions;
    this.connection = connection;
    this.edit = edit;
    this.spillFolder = spillFolder;
  }

  /** The catalog as this transaction sees it. */
  public synchronized Catalog catalog() {
    requireUsable();
    return edit.current();
  }

  /** For interrupting and watching what runs here. */
  public EngineConnection connection() {
    return connection;
  }

  /** Changes the catalog, and creates or drops the engine's tables to match. */
  public synchronized <T> T define(Function<CatalogEdit, T> change) {
    requireUsable();
    T result = change.apply(edit);
    return write(
        free -> {
          syncTables();
          return result;
        });
  }

  /** Runs a step that changes data. */
  public synchronized <T> T write(Function<EngineConnection, T> step) {
    requireUsable();
    freeConnection();
    wrote = true;
    return dooming(() -> step.apply(connection));
  }

  /** Starts a query that sees this transaction's writes. Its rows outlast later statements. */
  public synchronized RowReader query(RelNode plan) {
    requireUsable();
    freeConnection();
    RowReader rows = dooming(() -> connection.query(plan));
    cursor =
        new SpoolingReader(
            rows, TSqlTypeFactory.columnTypes(plan.getRowType()), spillFolder, this::doom);
    return cursor;
  }

  public void doom() {
    doomed = true;
  }

  public synchronized void commit() {
    try {
      freeConnection();
      if (doomed && wrote) {
        throw new SluiceException(
            ErrorCode.TRANSACTION_DOOMED,
            "The transaction was rolled back, because a statement in it failed.");
      }
      if (wrote) {
        transactions.commit(connection, edit);
      }
    } finally {
      rollback();
    }
  }

  public synchronized void rollback() {
    if (!ended) {
      ended = true;
      freeConnection();
      connection.close();
    }
  }

  private void requireUsable() {
    if (ended) {
      throw new SluiceException(
          ErrorCode.TRANSACTION_STATE, "The transaction ended before this statement could run.");
    }
    if (doomed) {
      throw new SluiceException(
          ErrorCode.TRANSACTION_DOOMED,
          "A statement in this transaction failed. Roll back, and begin again.");
    }
  }

  private <T> T dooming(Supplier<T> step) {
    try {
      return step.get();
    } catch (RuntimeException e) {
      doom();
      throw e;
    }
  }

  /** An open result blocks its connection, so what is left of it moves to disk. */
  private void freeConnection() {
    if (cursor != null) {
      cursor.spool();
      cursor = null;
    }
  }

  private void syncTables() {
    Catalog catalog = edit.current();
    for (LocalTable table : List.copyOf(created.values())) {
      if (catalog.find(LocalTable.class, table.id()).isEmpty()) {
        connection.dropTable(table);
        created.remove(table.id());
      }
    }
    for (LocalTable table : Iterables.filter(edit.removed(), LocalTable.class)) {
      if (dropped.add(table.id())) {
        connection.dropTable(table);
      }
    }
    for (LocalTable table : Iterables.filter(edit.added(), LocalTable.class)) {
      if (created.putIfAbsent(table.id(), table) == null) {
        connection.createTable(table);
      }
    }
  }
}
