package dev.sluice.cluster;

import dev.sluice.database.DatabasePools;
import dev.sluice.database.DatabaseSource;
import dev.sluice.database.RemoteTable;
import dev.sluice.database.SourceQueries;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.lake.ChosenFiles;
import dev.sluice.scan.Scan;
import dev.sluice.scan.ScanContext;
import dev.sluice.scan.SpooledScan;
import dev.sluice.store.LocalStore;
import dev.sluice.store.Parallel;
import dev.sluice.type.DataType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One statement's use of one cluster, which is not contacted until rows are asked for. Each query
 * is read to its end, onto the disk, before any row is used: so the statement can still run without
 * the cluster, whenever that fails.
 */
public final class ClusterLease implements SourceQueries, AutoCloseable {
  private record Mention(ClusterTable table, Registration registration) {}

  private record Query(String sql, List<DataType> types) {}

  private final Clusters clusters;
  private final DatabasePools pools;
  private final DatabaseSource cluster;
  private final Path spillFolder;
  private final ScanContext context;
  private final List<Mention> mentions = new ArrayList<>();
  private final Map<Query, SpooledScan> results = new HashMap<>();

  ClusterLease(
      Clusters clusters,
      DatabasePools pools,
      DatabaseSource cluster,
      Path spillFolder,
      ScanContext context) {
    this.clusters = clusters;
    this.pools = pools;
    this.cluster = cluster;
    this.spillFolder = spillFolder;
    this.context = context;
  }

  /** What queries are to select from, for one mention of the external table with this id. */
  public RemoteTable add(int tableId, ClusterTable table) {
    Registration registration = clusters.registration(cluster, tableId, table.definition());
    mentions.add(new Mention(table, registration));
    return table.read(registration.qualifiedName());
  }

  /** Runs the query now, unless it has run. It may throw {@link ClusterFailure}. */
  @Override
  public Scan scan(String sql, List<String> names, List<DataType> types, long estimatedRows) {
    return results.computeIfAbsent(new Query(sql, types), query -> fetch(query, names));
  }

  public boolean hasAnswered() {
    return !results.isEmpty();
  }

  @Override
  public void close() {
    results.values().forEach(SpooledScan::close);
  }

  private SpooledScan fetch(Query query, List<String> names) {
    List<Mention> read =
        mentions.stream()
            .filter(mention -> query.sql().contains(mention.registration().qualifiedName()))
            .toList();
    boolean reuses = read.stream().anyMatch(mention -> mention.registration().exists());
    SpooledScan rows;
    try {
      read.forEach(mention -> prepare(mention, reuses));
      rows = run(query, names, read);
    } catch (ClusterFailure failure) {
      // A file that was replaced or deleted explains any failure better.
      read.forEach(this::verifyUnchanged);
      throw failure;
    }
    try {
      read.forEach(this::verifyUnchanged);
      if (read.stream().anyMatch(mention -> mention.registration().isRetired())) {
        throw new ClusterFailure(
            ClusterFailure.Kind.OUTDATED,
            new SluiceException(
                ErrorCode.SOURCE_CHANGED, "A table was dropped from it while it was read."));
      }
      return rows;
    } catch (RuntimeException e) {
      rows.close();
      throw e;
    }
  }

  private void prepare(Mention mention, boolean reuses) {
    try {
      mention
          .registration()
          .prepare(mention.table(), sql -> pools.run(cluster, sql, context), context);
    } catch (SluiceException e) {
      context.checkCancelled();
      clusters.giveUp(cluster, mention.registration());
      throw new ClusterFailure(
          reuses ? ClusterFailure.Kind.OUTDATED : ClusterFailure.Kind.UNAVAILABLE, e);
    }
    clusters.tidyOnce(cluster);
  }

  private SpooledScan run(Query query, List<String> names, List<Mention> read) {
    try {
      return pools.withLease(
          cluster,
          context,
          lease -> SpooledScan.of(lease.scan(query.sql(), names, query.types(), 0), spillFolder));
    } catch (SluiceException e) {
      context.checkCancelled();
      ClusterFailure.Kind kind =
          switch (e.code()) {
            case DIVISION_BY_ZERO, SUBQUERY_ROWS -> throw e;
            case OVERFLOW, CONVERSION, TEXT_TOO_LONG, NOT_SUPPORTED -> ClusterFailure.Kind.DECLINED;
            case SOURCE_NOT_FOUND -> ClusterFailure.Kind.OUTDATED;
            default -> ClusterFailure.Kind.UNAVAILABLE;
          };
      if (kind == ClusterFailure.Kind.OUTDATED) {
        read.forEach(mention -> clusters.giveUp(cluster, mention.registration()));
      }
      throw new ClusterFailure(kind, e);
    }
  }

  /** The cluster's reads, unlike the gateway's, are not conditional on a version. */
  private void verifyUnchanged(Mention mention) {
    ChosenFiles chosen = mention.table().chosen();
    if (chosen.store() instanceof LocalStore) {
      chosen.files().forEach(file -> chosen.store().verifyUnchanged(file.entry()));
    } else {
      Parallel.map(
          chosen.files(),
          context,
          file -> {
            chosen.store().verifyUnchanged(file.entry());
            return file;
          });
    }
  }
}
