package dev.sluice.session;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.database.Leases;
import dev.sluice.database.Product;
import dev.sluice.database.RemoteTable;
import dev.sluice.database.SourceLease;
import dev.sluice.database.SourceUse;
import dev.sluice.plan.pushdown.RemoteSource;
import dev.sluice.plan.pushdown.RemoteTables;
import dev.sluice.plan.remote.Dialect;
import dev.sluice.security.OpenKeys;
import dev.sluice.sql.algebra.Plans;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.calcite.rel.RelNode;

/** Reserves the databases that a plan reads, all at once, and looks its tables up in them. */
final class StatementSources {
  private final Services services;
  private final Catalog catalog;
  private final OpenKeys openKeys;
  private final StatementRun run;

  StatementSources(Services services, Catalog catalog, OpenKeys openKeys, StatementRun run) {
    this.services = services;
    this.catalog = catalog;
    this.openKeys = openKeys;
    this.run = run;
  }

  /** By the external tables' ids. */
  Map<Integer, RemoteTables.Located> open(RelNode plan, QueryHints.Pushdown hint) {
    Map<ExternalTable, SourceUse> uses = new LinkedHashMap<>();
    for (RelNode node : Plans.nodes(plan)) {
      RemoteTables.externalTable(node)
          .ifPresent(
              table ->
                  services
                      .externalTables()
                      .databaseSource(table, catalog, openKeys)
                      .ifPresent(
                          source -> uses.put(table, new SourceUse(source, table.location()))));
    }
    if (uses.isEmpty()) {
      return Map.of();
    }
    Leases leases = services.databases().lease(uses.values(), run);
    run.onEnd(leases::close);
    Map<Integer, RemoteTables.Located> located = new HashMap<>();
    uses.forEach((table, use) -> located.put(table.id(), locate(table, leases.of(use), hint)));
    return located;
  }

  private RemoteTables.Located locate(
      ExternalTable table, SourceLease lease, QueryHints.Pushdown hint) {
    DataSource source = catalog.get(DataSource.class, table.dataSourceId());
    String refusal = null;
    if (!hint.allowsSendingTo(source)) {
      refusal =
          source.pushdown()
              ? "the query has DISABLE EXTERNALPUSHDOWN"
              : "the data source has PUSHDOWN = OFF";
    } else if (lease.product() == Product.OTHER) {
      refusal = "there is no allow-list for this kind of database";
    }
    RemoteTable remote = lease.describe(table.location());
    return new RemoteTables.Located(
        new RemoteSource(source.name(), lease, Dialect.of(lease.product()), refusal),
        remote,
        catalog.rowCount(table).orElse(remote.estimatedRows()));
  }
}
