package dev.sluice.accelerate.views;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Maps;
import dev.sluice.engine.EngineConnection;
import dev.sluice.engine.ViewTables;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads and replaces builds in the engine's database. A build and its rows change in one
 * transaction, so a statement's snapshot always holds both, whatever refresh runs beside it.
 */
public final class Builds {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The latest that was read for each view. A description may list thousands of files. */
  private final Map<Integer, Build> parsed = new ConcurrentHashMap<>();

  /** The builds of those of the views that have one, by view id. */
  public Map<Integer, Build> find(Collection<Integer> viewIds, EngineConnection connection) {
    ViewTables tables = new ViewTables(connection);
    Map<Integer, Build> builds = new HashMap<>();
    Maps.filterKeys(tables.buildIds(), viewIds::contains)
        .forEach(
            (viewId, buildId) -> {
              Build build = parsed.get(viewId);
              if (build == null || !build.id().equals(buildId)) {
                build = parse(tables.description(viewId).orElseThrow());
                parsed.put(viewId, build);
              }
              builds.put(viewId, build);
            });
    return builds;
  }

  public Optional<Build> find(int viewId, EngineConnection connection) {
    return Optional.ofNullable(find(List.of(viewId), connection).get(viewId));
  }

  /** Drops the parts of the old build that the new one does not share. Null leaves no build. */
  public void replace(int viewId, @Nullable Build next, EngineConnection connection) {
    ViewTables tables = new ViewTables(connection);
    find(viewId, connection).stream()
        .flatMap(old -> old.parts().stream())
        .filter(part -> next == null || !next.parts().contains(part))
        .forEach(part -> tables.dropPart(part.id()));
    tables.forget(viewId);
    parsed.remove(viewId);
    if (next != null) {
      tables.describe(viewId, next.id(), JSON.valueToTree(next).toString());
    }
  }

  private static Build parse(String description) {
    try {
      return JSON.readValue(description, Build.class);
    } catch (JsonProcessingException e) {
      throw new SluiceException(
          ErrorCode.DATA_FOLDER,
          "A materialized view's record is damaged. Restore the data folder from a backup.",
          e);
    }
  }
}
