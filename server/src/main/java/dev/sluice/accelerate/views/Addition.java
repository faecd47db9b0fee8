package dev.sluice.accelerate.views;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.sluice.accelerate.version.TableVersion;
import dev.sluice.engine.PlanDigest;
import dev.sluice.sql.algebra.NamedTable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Files that were added to one table, when nothing else has changed since a build.
 *
 * @param files their versions
 */
public record Addition(NamedTable table, Set<String> files) {
  /**
   * Empty if the view must be computed anew.
   *
   * @param currentFiles only of the tables that the view's rows grow with
   */
  public static Optional<Addition> since(
      Build build,
      BoundView view,
      Map<String, TableVersion> current,
      Map<String, Set<String>> currentFiles) {
    List<String> changed =
        view.inputs().byKey().keySet().stream()
            .filter(key -> !Objects.equals(current.get(key), build.versions().get(key)))
            .toList();
    // A reject limit is on all the files together.
    if (changed.size() != 1
        || build.rejectedRows() > 0
        || !view.inputs().databaseTables().isEmpty()
        || !build.plan().equals(PlanDigest.of(view.rows().plan()))) {
      return Optional.empty();
    }
    String key = changed.get(0);
    TableVersion before = build.versions().get(key);
    TableVersion now = current.get(key);
    Set<String> read = build.files().get(key);
    Set<String> files = currentFiles.get(key);
    if (before == null
        || now == null
        || read == null
        || files == null
        || !before.definition().equals(now.definition())) {
      return Optional.empty();
    }
    NamedTable table = requireNonNull(view.inputs().byKey().get(key));

    return files.containsAll(read)
        ? Optional.of(new Addition(table, Set.copyOf(Sets.difference(files, read))))
        : Optional.empty();
  }
}
