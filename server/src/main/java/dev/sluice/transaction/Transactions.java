package dev.sluice.transaction;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.CatalogStore;
import dev.sluice.catalog.Schema;
import dev.sluice.engine.Engine;
import dev.sluice.engine.EngineConnection;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** The committed catalog, and the one place where it changes. */
public final class Transactions {
  /** The catalog after so many commits since the start. */
  record State(Catalog catalog, long commits) {}

  private final Engine engine;
  private final Clock clock;
  private final Path spillFolder;
  private final AtomicInteger ids;
  private final IdentityCounters counters;
  private final TableClaims claims = new TableClaims();
  private volatile State committed;

  public Transactions(Engine engine, Clock clock, Path spillFolder) {
    this.engine = engine;
    this.clock = clock;
    this.spillFolder = spillFolder;
    try (EngineConnection connection = engine.connect()) {
      committed = new State(CatalogStore.open(connection.jdbc(), clock), 0);
      ids = new AtomicInteger(CatalogStore.highestId(connection.jdbc()));
      counters = new IdentityCounters(connection, committed.catalog());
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

  public Path spillFolder() {
    return spillFolder;
  }

  public Transaction begin() {
    EngineConnection connection = engine.connect();
    return new Transaction(this, connection, new RowWriter(connection, counters), spillFolder);
  }

  /** Drops a session's #tables, if it has made any. */
  public void dropTemporaryTables(String schemaName) {
    Optional<Schema> schema = catalog().findTemporarySchema(schemaName);
    if (schema.isEmpty()) {
      return;
    }
    Transaction transaction = begin();
    try {
      transaction.define(
          edit -> {
            edit.removeWithContents(schema.get());
            return edit;
          });
      transaction.commit();
    } finally {
      transaction.rollback();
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
    Catalog next = edit.isEmpty() ? catalog() : edit.rebase(catalog());
    CatalogStore.save(transaction.connection().jdbc(), edit);
    transaction.connection().commit();
    long number = committed.commits() + 1;
    claims.recordCommit(transaction, number);
    edit.removed().forEach(object -> claims.forget(object.id()));
    committed = new State(next, number);
  }
}
