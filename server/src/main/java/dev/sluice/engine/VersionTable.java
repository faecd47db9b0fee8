package dev.sluice.engine;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.UUID;

/** Where local tables' versions wait while the gateway is stopped. */
public final class VersionTable {
  private VersionTable() {}

  /** By table id. They are gone from the database afterwards. */
  public static Map<Integer, UUID> take(EngineConnection connection) {
    return connection.ids("DELETE FROM meta.table_versions RETURNING table_id, version");
  }

  public static void put(EngineConnection connection, Map<Integer, UUID> versions) {
    if (!versions.isEmpty()) {
      connection.execute(
          versions.entrySet().stream()
              .map(row -> "(%s, '%s')".formatted(row.getKey(), row.getValue()))
              .collect(joining(", ", "INSERT INTO meta.table_versions VALUES ", "")));
    }
  }
}
