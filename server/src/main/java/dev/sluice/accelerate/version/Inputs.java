package dev.sluice.accelerate.version;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.MaxStaleness;
import dev.sluice.catalog.Schema;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.Plans;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;

/**
 * The tables that a plan reads.
 *
 * @param byKey each under its {@link NamedTable#key}
 */
public record Inputs(ImmutableMap<String, NamedTable> byKey) {
  public static Inputs of(RelNode plan) {
    ImmutableMap.Builder<String, NamedTable> tables = ImmutableMap.builder();
    for (TableScan scan : Iterables.filter(Plans.nodes(plan), TableScan.class)) {
      NamedTable table = (NamedTable) scan.getTable();
      tables.put(table.key(), table);
    }
    return new Inputs(tables.buildKeepingLast());
  }

  public Inputs only(Set<String> keys) {
    return new Inputs(ImmutableMap.copyOf(Maps.filterKeys(byKey, keys::contains)));
  }

  /** A system view or a #table, if there is one. Nothing that is derived from those is kept. */
  public Optional<NamedTable> fleetingTable() {
    return byKey.values().stream()
        .filter(
            table ->
                table.content() instanceof NamedTable.Computed
                    || (table.content() instanceof NamedTable.Stored stored
                        && Schema.isTemporary(stored.relation().name())))
        .findFirst();
  }

  public List<LocalTable> localTables() {
    return byKey.values().stream().flatMap(table -> local(table).stream()).toList();
  }

  public List<ExternalTable> databaseTables() {
    return byKey.values().stream().flatMap(table -> inDatabase(table).stream()).toList();
  }

  /** How old the databases' rows may be, by their own options. Zero unless all allow some age. */
  public Duration allowedAge(Catalog catalog) {
    return databaseTables().stream()
        .map(table -> MaxStaleness.of(table, catalog).orElse(Duration.ZERO))
        .min(Comparator.naturalOrder())
        .orElse(ChronoUnit.FOREVER.getDuration());
  }

  /** By key; empty if one is not known. There must be no fleeting table. */
  public Optional<Map<String, TableVersion>> versions(Snapshot snapshot) {
    Map<String, TableVersion> versions = new HashMap<>();
    byKey.forEach(
        (key, table) ->
            data(table, snapshot)
                .ifPresent(
                    data ->
                        versions.put(
                            key, new TableVersion(definition(table, snapshot.catalog()), data))));
    return versions.size() == byKey.size() ? Optional.of(versions) : Optional.empty();
  }

  private static Optional<ExternalTable> inDatabase(NamedTable table) {
    return table.content() instanceof NamedTable.Stored stored
            && stored.relation() instanceof ExternalTable external
            && external.fileFormatId() == null
        ? Optional.of(external)
        : Optional.empty();
  }

  private static Optional<LocalTable> local(NamedTable table) {
    return table.content() instanceof NamedTable.Stored stored
            && stored.relation() instanceof LocalTable local
        ? Optional.of(local)
        : Optional.empty();
  }

  private static Optional<String> data(NamedTable table, Snapshot snapshot) {
    Optional<LocalTable> local = local(table);
    if (local.isPresent()) {
      return snapshot.versionOf(local.get());
    }
    return Optional.of(table.isFiles() ? snapshot.pin(table.content()).version() : "");
  }

  /** The key of files that no table describes already covers their definition. */
  private static String definition(NamedTable table, Catalog catalog) {
    return table.content() instanceof NamedTable.Stored stored
        ? catalog.digest(stored.relation())
        : "";
  }
}
