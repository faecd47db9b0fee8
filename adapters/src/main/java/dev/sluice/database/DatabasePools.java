package dev.sluice.database;

import com.google.common.base.Strings;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.ScanContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * The way in to every relational source. A statement takes one connection for each database that it
 * reads, all at the start and in one order, so statements cannot deadlock on the pools.
 */
public final class DatabasePools implements AutoCloseable {
  private static final Duration UNUSED_LIMIT = Duration.ofMinutes(10);
  private static final Comparator<Key> ORDER =
      Comparator.comparingInt(Key::sourceId).thenComparing(Key::database);

  /** The database is empty for products where one connection reaches them all. */
  private record Key(int sourceId, String database) {
    static Key of(DatabaseSource source, TablePath path) {
      return new Key(source.id(), Strings.nullToEmpty(path.database()));
    }

    static Key ofPreset(DatabaseSource source) {
      return new Key(source.id(), Strings.nullToEmpty(source.location().database()));
    }

    static Key of(SourceUse use) {
      return of(use.source(), TablePath.ofTable(use.source(), use.location()));
    }
  }

  /** A pool, which is closed once it has no users and is no longer its key's. */
  private static final class Entry {
    final SourcePool pool;
    final String generation;
    int users;
    long lastUsed = System.nanoTime();

    Entry(SourcePool pool, String generation) {
      this.pool = pool;
      this.generation = generation;
    }

    boolean serves(DatabaseSource source, String current) {
      return pool.source().equals(source) && generation.equals(current);
    }
  }

  private final Path spillFolder;
  private final Connector connector;
  private final Map<Key, Entry> entries = new HashMap<>();

  /** Never shut down, as leases may close after the pools do. Its threads end when idle. */
  private final Executor background =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sluice-source-%d").build());

  private boolean closed;

  public DatabasePools(DatabaseSettings settings) {
    this.spillFolder = settings.spillFolder();
    this.connector = new Connector(settings);
  }

  /** Takes all the connections that a statement needs, waiting for them if need be. */
  public Leases lease(Collection<SourceUse> uses, ScanContext context) {
    Map<Key, DatabaseSource> needed = new TreeMap<>(ORDER);
    uses.forEach(use -> needed.put(Key.of(use), use.source()));
    Map<Key, ConnectionLease> taken = new HashMap<>();
    Leases leases =
        new Leases() {
          @Override
          public SourceLease of(SourceUse use) {
            return Objects.requireNonNull(taken.get(Key.of(use)), "The table was not leased.");
          }

          @Override
          public void close() {
            taken.values().forEach(ConnectionLease::close);
          }
        };
    try {
      needed.forEach((key, source) -> taken.put(key, take(key, source, context)));
    } catch (RuntimeException e) {
      leases.close();
      throw e;
    }
    return leases;
  }

  /** The tables and views of a schema, by name. */
  public List<TableDescription> listTables(
      DatabaseSource source, String schemaLocation, ScanContext context) {
    TablePath path = TablePath.ofSchema(source, schemaLocation);
    try (ConnectionLease lease = take(Key.of(source, path), source, context)) {
      return lease.withCatalog(() -> lease.catalog().describeAll(path, context));
    }
  }

  public TableDescription describeTable(
      DatabaseSource source, String location, ScanContext context) {
    TablePath path = TablePath.ofTable(source, location);
    try (ConnectionLease lease = take(Key.of(source, path), source, context)) {
      return lease.withCatalog(() -> lease.catalog().describe(path));
    }
  }

  /**
   * Runs a statement of the gateway's own in the source's preset database, and gives the first
   * column of its rows.
   */
  @CanIgnoreReturnValue
  public List<String> run(DatabaseSource source, String sql, ScanContext context) {
    try (ConnectionLease lease = take(Key.ofPreset(source), source, context)) {
      return lease.run(sql);
    }
  }

  /** Holds a connection to the source's preset database for just as long as the step takes. */
  public <T> T withLease(
      DatabaseSource source, ScanContext context, Function<SourceLease, T> step) {
    try (ConnectionLease lease = take(Key.ofPreset(source), source, context)) {
      return step.apply(lease);
    }
  }

  /** Connections that are in use are closed when their statements are. */
  @Override
  public synchronized void close() {
    closed = true;
    retire((key, entry) -> true);
  }

  private ConnectionLease take(Key key, DatabaseSource source, ScanContext context) {
    Entry entry = enter(key, source, connector.generation(source));
    ConnectionLease lease;
    try {
      lease =
          new ConnectionLease(
              entry.pool,
              new ConnectionLease.Surroundings(
                  context, spillFolder, background, () -> leave(entry)));
    } catch (RuntimeException e) {
      leave(entry);
      throw e;
    }
    context.onCancel(lease::close);
    return lease;
  }

  private synchronized Entry enter(Key wanted, DatabaseSource source, String generation) {
    if (closed) {
      throw new SluiceException(ErrorCode.CANCELLED, "The server is shutting down.");
    }
    long now = System.nanoTime();
    retire(
        (key, entry) ->
            (key.sourceId() == source.id() && !entry.serves(source, generation))
                || (entry.users == 0 && now - entry.lastUsed > UNUSED_LIMIT.toNanos()));
    Entry entry =
        entries.computeIfAbsent(
            wanted,
            key ->
                new Entry(
                    new SourcePool(source, Strings.emptyToNull(key.database()), connector),
                    generation));
    entry.users++;
    return entry;
  }

  private synchronized void leave(Entry left) {
    left.users--;
    left.lastUsed = System.nanoTime();
    if (left.users == 0 && (left.pool.isFailing() || !entries.containsValue(left))) {
      // A fresh pool tries a source that has come back at once, where this one would back off.
      entries.values().remove(left);
      background.execute(left.pool::close);
    }
  }

  private void retire(BiPredicate<Key, Entry> outdated) {
    for (Key key : List.copyOf(entries.keySet())) {
      Entry entry = Objects.requireNonNull(entries.get(key));
      if (outdated.test(key, entry)) {
        entries.remove(key);
        if (entry.users == 0) {
          background.execute(entry.pool::close);
        }
      }
    }
  }
}
