package dev.sluice.session;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.ResourceManager;
import dev.sluice.cluster.Clusters;
import dev.sluice.ddl.ExternalTables;
import dev.sluice.error.SluiceException;
import dev.sluice.security.OpenKeys;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a table out of its cluster once it is dropped or altered, or its data source is. */
public record ClusterTidying(Clusters clusters, ExternalTables tables)
    implements Consumer<CatalogEdit> {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterTidying.class);

  @Override
  public void accept(CatalogEdit committed) {
    Catalog before = committed.base();
    Map<Integer, Set<Integer>> bySource = new HashMap<>();
    Stream.concat(committed.removed().stream(), committed.altered().stream())
        .flatMap(changed -> tablesAffected(changed, before))
        .forEach(
            table ->
                bySource
                    .computeIfAbsent(table.dataSourceId(), id -> new HashSet<>())
                    .add(table.id()));
    bySource.forEach((id, tableIds) -> forget(before.get(DataSource.class, id), tableIds, before));
  }

  private static Stream<ExternalTable> tablesAffected(CatalogObject changed, Catalog before) {
    return changed instanceof DataSource
        ? before.dependents(ExternalTable.class, changed.id()).stream()
        : before.find(ExternalTable.class, changed.id()).stream();
  }

  private void forget(DataSource source, Set<Integer> tableIds, Catalog before) {
    try {
      ResourceManager.of(source)
          .map(manager -> tables.cluster(source, manager, before, new OpenKeys()))
          .ifPresent(cluster -> clusters.forget(cluster, tableIds));
    } catch (SluiceException e) {
      // Such as a login that only a session's password opens. The change itself has committed.
      LOG.warn("Unused tables stay in the cluster of {}. {}", source.name(), e.problem());
    }
  }
}
