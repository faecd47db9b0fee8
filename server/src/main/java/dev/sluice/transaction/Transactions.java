package dev.sluice.transaction;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.CatalogStore;
import dev.sluice.engine.Engine;
import dev.sluice.engine.EngineConnection;
import java.nio.file.Path;
import java.time.Clock;
import java.util.concurrent.atomic.AtomicInteger;

/** The committed catalog, and the one place where it changes. */
public final class Transactions {
  private final Engine engine;
  private final Clock clock;
  private final Path spillFolder;
  private final AtomicInteger ids;
  private volatile Catalog committed;

  public Transactions(Engine engine, Clock clock, Path spillFolder) {
    this.engine = engine;
    this.clock = clock;
    this.spillFolder = spillFolder;
    try (EngineConnection connection = engine.connect()) {
      committed = CatalogStore.open(connection.jdbc(), clock);
      ids = new AtomicInteger(CatalogStore.highestId(connection.jdbc()));
    }
  }

  public Catalog catalog() {
    return committed;
  }

  public Transaction begin() {
    CatalogEdit edit = new CatalogEdit(committed, ids::incrementAndGet, clock);
    EngineConnection connection = engine.connect();
    connection.begin();
    return new Transaction(this, connection, edit, spillFolder);
  }

  /** The catalog is published after the engine commits, so every table that it names exists. */
  synchronized void commit(EngineConnection connection, CatalogEdit edit) {
    Catalog next = edit.isEmpty() ? committed : edit.rebase(committed);
    CatalogStore.save(connection.jdbc(), edit);
    connection.commit();
    committed = next;
  }
}
