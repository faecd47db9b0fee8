package dev.sluice.transaction;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.CatalogStore;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.Schema;
import dev.sluice.engine.Engine;
import dev.sluice.engine.EngineConnection;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;

/** The committed catalog, and the one place where it changes. */
public final class Transactions implements AutoCloseable {
  /** The catalog after so many commits since the start. */
  record State(Catalog catalog, long commits) {}

  private final Engine engine;
  private final Clock clock;
  private final Path spillFolder;
  private final AtomicInteger ids;
  private final IdentityCounters counters;
  private final TableClaims claims = new TableClaims();
  private final List<Consumer<CatalogEdit>> listeners = new CopyOnWriteArrayList<>();
  private volatile State committed;
  private volatile LocalVersions versions;
  private volatile boolean changingCatalog;
  private boolean closed;

  public Transactions(Engine engine, Clock clock, Path spillFolder) {
    this.engine = engine;
    this.clock = clock;
    this.spillFolder = spillFolder;
    try (EngineConnection connection = engine.connect()) {
      committed = new State(CatalogStore.open(connection.jdbc(), clock), 0);
      ids = new AtomicInteger(CatalogStore.highestId(connection.jdbc()));
      counters = new IdentityCounters(connection, committed.catalog());
      versions = LocalVersions.take(connection);
    }
    // These were left by a crash.
    catalog().all(Schema.class).stream()
        .filter(Schema::isTemporary)
        .map(Schema::name)
        .forEach(this::dropTemporaryTables);
  }

  public Catalog catalog() {
    return committed.catalog();
  }

  /** The catalog with every change that the engine has committed, even just now. */
  public Catalog settledCatalog() {
    if (!changingCatalog) {
      return catalog();
    }
    synchronized (this) {
      return catalog();
    }
  }

  public Path spillFolder() {
    return spillFolder;
  }

  public Transaction begin() {
    EngineConnection connection = engine.connect();
    return new Transaction(this, connection, new RowWriter(connection, counters), spillFolder);
  }

  /** Drops a session's #tables, if it has made any. */
  public void dropTemporaryTables(String schemaName) {
    catalog()
        .findTemporarySchema(schemaName)
        .ifPresent(schema -> define(edit -> edit.removeWithContents(schema)));
  }

  /** Changes the catalog in a transaction of its own. */
  public void define(Consumer<CatalogEdit> change) {
    alone(
        transaction ->
            transaction.define(
                edit -> {
                  change.accept(edit);
                  return edit;
                }));
  }

  /** Runs a step in a transaction of its own, which commits unless the step fails. */
  @CanIgnoreReturnValue
  public <T> T alone(Function<Transaction, T> step) {
    Transaction transaction = begin();
    try {
      T result = step.apply(transaction);
      transaction.commit();
      return result;
    } finally {
      transaction.rollback();
    }
  }

  public LocalVersions versions() {
    return versions;
  }

  /** The listener hears of each change of the catalog. Commits wait for it, so it must be quick. */
  public void afterCommit(Consumer<CatalogEdit> listener) {
    listeners.add(listener);
  }

  /** Stores the tables' versions. Nothing can commit afterwards. */
  @Override
  public synchronized void close() {
    closed = true;
    try (EngineConnection connection = engine.connect()) {
      versions.store(connection, catalog().all(LocalTable.class));
    }
  }

  State state() {
    return committed;
  }

  TableClaims claims() {
    return claims;
  }

  CatalogEdit edit(Catalog base) {
    return new CatalogEdit(base, ids::incrementAndGet, clock);
  }

  /** The catalog is published after the engine commits, so every table that it names exists. */
  synchronized void commit(Transaction transaction, CatalogEdit edit) {
    if (closed) {
      throw new SluiceException(
          ErrorCode.CANCELLED, "The gateway is stopping, so the transaction was rolled back.");
    }
    Catalog next = edit.isEmpty() ? catalog() : edit.rebase(catalog());
    CatalogStore.save(transaction.connection().jdbc(), edit);
    Set<Integer> written = claims.tablesOf(transaction);
    versions = versions.changing(written);
    changingCatalog = !edit.isEmpty();
    try {
      transaction.connection().commit();
    } finally {
      versions = versions.changed(written);
    }
    versions = versions.without(edit.removed());
    long number = committed.commits() + 1;
    claims.recordCommit(transaction, number);
    edit.removed().forEach(object -> claims.forget(object.id()));
    committed = new State(next, number);
    changingCatalog = false;
    listeners.forEach(listener -> listener.accept(edit));
  }
}
