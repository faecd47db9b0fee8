package dev.sluice.cluster;

import com.google.common.base.Suppliers;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.database.DatabaseLocation;
import dev.sluice.database.DatabasePools;
import dev.sluice.database.DatabaseSource;
import dev.sluice.database.TrinoSql;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.ScanContext;
import dev.sluice.scan.UnrecordedContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What this gateway has registered in clusters. Only memory knows which registrations are in use,
 * so tidying drops every other from the gateway's schema. Thread-safe.
 */
public final class Clusters {
  private static final Logger LOG = LoggerFactory.getLogger(Clusters.class);

  /** The cluster is its address and catalog. */
  private record Key(String cluster, int tableId, String definition) {}

  private final DatabasePools pools;
  private final Path spillFolder;
  private final Supplier<String> schema;
  private final Map<Key, Registration> registrations = new ConcurrentHashMap<>();
  private final Set<String> tidied = ConcurrentHashMap.newKeySet();
  private final Set<String> waitingToTidy = ConcurrentHashMap.newKeySet();

  /** Shared to create a table in the gateway's schema, and held alone to drop the schema. */
  private final ReadWriteLock schemaLock = new ReentrantReadWriteLock();

  /** Never shut down. Its thread ends when idle. */
  private final ExecutorService background =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sluice-cluster").build());

  private volatile Future<?> lastTidying = Futures.immediateVoidFuture();

  /** The gateway's id, of letters and digits, is asked for when a cluster is first used. */
  public Clusters(DatabasePools pools, Path spillFolder, Supplier<String> gatewayId) {
    this.pools = pools;
    this.spillFolder = spillFolder;
    this.schema = Suppliers.memoize(() -> "sluice_" + gatewayId.get());
  }

  /** A Hive catalog's location, with the session settings that bear on meaning fixed. */
  public static DatabaseLocation forLakeWork(DatabaseLocation catalog) {
    return catalog.with(
        "sessionProperties",
        "%1$s.timestamp_precision:MICROSECONDS;%1$s.parquet_use_column_names:true"
            .formatted(String.valueOf(catalog.database()).toLowerCase(Locale.ROOT)));
  }

  public ClusterLease lease(DatabaseSource cluster, ScanContext context) {
    return new ClusterLease(this, pools, cluster, spillFolder, context);
  }

  /** Throws {@link ClusterFailure} unless the cluster answers. */
  public void ping(DatabaseSource cluster, ScanContext context) {
    try {
      pools.run(cluster, "SELECT 1", context);
    } catch (SluiceException e) {
      context.checkCancelled();
      throw new ClusterFailure(ClusterFailure.Kind.UNAVAILABLE, e);
    }
  }

  /** Drops what the cluster has for the external tables with these ids, in the background. */
  public void forget(DatabaseSource cluster, Set<Integer> tableIds) {
    retire(cluster, (key, registration) -> tableIds.contains(key.tableId()));
  }

  /** Waits at most so long for what is being dropped. */
  public void awaitTidying(Duration limit) {
    try {
      Uninterruptibles.getUninterruptibly(lastTidying, limit);
    } catch (ExecutionException | TimeoutException e) {
      LOG.debug("A cluster is still being tidied.", e);
    }
  }

  Registration registration(DatabaseSource cluster, int tableId, String definition) {
    return registrations.computeIfAbsent(
        new Key(nameOf(cluster), tableId, definition),
        key -> new Registration(schema.get(), tableId, schemaLock.readLock()));
  }

  void giveUp(DatabaseSource cluster, Registration outdated) {
    retire(cluster, (key, registration) -> registration.equals(outdated));
  }

  /** Drops what an earlier run of the gateway left, or what could not be dropped at the time. */
  void tidyOnce(DatabaseSource cluster) {
    if (tidied.add(nameOf(cluster))) {
      tidySoon(cluster);
    }
  }

  private void retire(DatabaseSource cluster, BiPredicate<Key, Registration> outdated) {
    registrations.forEach(
        (key, registration) -> {
          if (key.cluster().equals(nameOf(cluster)) && outdated.test(key, registration)) {
            registration.retire();
            registrations.remove(key, registration);
          }
        });
    tidySoon(cluster);
  }

  private void tidySoon(DatabaseSource cluster) {
    if (waitingToTidy.add(nameOf(cluster))) {
      lastTidying =
          background.submit(
              () -> {
                waitingToTidy.remove(nameOf(cluster));
                try {
                  tidy(cluster);
                } catch (SluiceException e) {
                  tidied.remove(nameOf(cluster));
                  LOG.warn("Unused tables stay in a cluster until its next use. {}", e.problem());
                }
              });
    }
  }

  /**
   * They are all external tables, so dropping one leaves its files. What is in use under any
   * address stays, since two addresses or catalogs may lead to one metastore.
   */
  private void tidy(DatabaseSource cluster) {
    UnrecordedContext context = new UnrecordedContext();
    List<String> there =
        pools.run(
            cluster,
            "SELECT table_name FROM information_schema.tables WHERE table_schema = "
                + TrinoSql.text(schema.get()),
            context);
    // Read second, since a table is known here before it is created there.
    Set<String> inUse =
        registrations.values().stream().map(Registration::name).collect(Collectors.toSet());
    for (String name : there) {
      if (Registration.NAME.matcher(name).matches() && !inUse.contains(name)) {
        drop(cluster, schema.get() + "." + name);
      }
    }
    if (schemaLock.writeLock().tryLock()) {
      try {
        if (registrations.isEmpty()) {
          pools.run(cluster, "DROP SCHEMA IF EXISTS " + schema.get(), context);
        }
      } finally {
        schemaLock.writeLock().unlock();
      }
    }
  }

  /** A refusal, as for a table that an earlier login owns, must not keep the others there. */
  private void drop(DatabaseSource cluster, String table) {
    try {
      pools.run(cluster, "DROP TABLE IF EXISTS " + table, new UnrecordedContext());
    } catch (SluiceException e) {
      if (e.code() != ErrorCode.SOURCE_DENIED) {
        throw e;
      }
      LOG.warn("The unused table {} stays in a cluster. {}", table, e.problem());
    }
  }

  private static String nameOf(DatabaseSource cluster) {
    return (cluster.location().url() + "/" + cluster.location().database())
        .toLowerCase(Locale.ROOT);
  }
}
