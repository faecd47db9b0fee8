package dev.sluice.transaction;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.Schema;
import dev.sluice.engine.EngineConnection;
import dev.sluice.engine.VersionTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * A version for each local table, which every commit that writes to the table replaces. Immutable.
 *
 * <p>Versions are stored only when the gateway stops in good order. After a crash each table has a
 * new one, so nothing that was derived from it passes for fresh.
 */
public final class LocalVersions {
  /** From just before the engine commits until just after, a reader may see either state. */
  private static final UUID CHANGING = new UUID(0, 0);

  /** Of the tables that the map lacks. */
  private final UUID initial;

  private final PMap<Integer, UUID> byTableId;

  private LocalVersions(UUID initial, PMap<Integer, UUID> byTableId) {
    this.initial = initial;
    this.byTableId = byTableId;
  }

  /** Takes the stored versions out of the database. */
  static LocalVersions take(EngineConnection connection) {
    return new LocalVersions(UUID.randomUUID(), HashTreePMap.from(VersionTable.take(connection)));
  }

  void store(EngineConnection connection, List<LocalTable> tables) {
    VersionTable.put(
        connection, tables.stream().collect(toMap(LocalTable::id, table -> of(table.id()))));
  }

  /**
   * The version that a snapshot holds, if it was taken between the earlier versions and these.
   * Empty if a commit came between them.
   */
  public Optional<String> unchangedSince(LocalVersions earlier, LocalTable table) {
    return Optional.of(of(table.id()))
        .filter(version -> !version.equals(CHANGING) && version.equals(earlier.of(table.id())))
        .map(UUID::toString);
  }

  LocalVersions changing(Set<Integer> tableIds) {
    return with(tableIds, CHANGING);
  }

  LocalVersions changed(Set<Integer> tableIds) {
    return with(tableIds, UUID.randomUUID());
  }

  /**
   * Statements that still name a dropped table get no version, except of a #table, which none ask
   * for.
   */
  LocalVersions without(List<CatalogObject> dropped) {
    LocalVersions rest = this;
    for (LocalTable table : Iterables.filter(dropped, LocalTable.class)) {
      rest =
          Schema.isTemporary(table.name())
              ? new LocalVersions(initial, rest.byTableId.minus(table.id()))
              : rest.changing(Set.of(table.id()));
    }
    return rest;
  }

  private LocalVersions with(Set<Integer> tableIds, UUID version) {
    return new LocalVersions(initial, byTableId.plusAll(Maps.toMap(tableIds, id -> version)));
  }

  private UUID of(int tableId) {
    return byTableId.getOrDefault(tableId, initial);
  }
}
