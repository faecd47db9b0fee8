package dev.sluice.accelerate.views;

import dev.sluice.accelerate.version.TableVersion;
import dev.sluice.sql.algebra.NamedTable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalTableScan;

/**
 * One stored state of a materialized view. It is kept as JSON under the names of its components and
 * theirs, so those are part of the data folder's format.
 *
 * @param plan the digest of the plan that made the rows
 * @param readAtMillis when the databases among its tables were read
 * @param versions of its tables, by key; empty if one was changing
 * @param files for each table that the rows grow with, by key, the versions of the files that were
 *     read
 */
public record Build(
    UUID id,
    String plan,
    List<Part> parts,
    long readAtMillis,
    Map<String, TableVersion> versions,
    Map<String, Set<String>> files,
    long rejectedRows) {

  /** Some of the rows. */
  public record Part(UUID id, long rows) {}

  public long rows() {
    return parts.stream().mapToLong(Part::rows).sum();
  }

  public Instant readAt() {
    return Instant.ofEpochMilli(readAtMillis);
  }

  /** Why the build does not hold what the view's query would now give; empty if it does. */
  public Optional<String> whyStale(
      Candidate view, Map<String, TableVersion> current, Duration allowedAge, Instant now) {
    if (!plan.equals(view.digest())) {
      return Optional.of("the tables that it names were defined anew");
    }
    for (Map.Entry<String, String> table : view.tableNames().entrySet()) {
      if (!Objects.equals(current.get(table.getKey()), versions.get(table.getKey()))) {
        return Optional.of(table.getValue() + " has changed");
      }
    }
    return Duration.between(readAt(), now).abs().compareTo(allowedAge) < 0
        ? Optional.empty()
        : Optional.of("its rows from a database are older than MAX_STALENESS allows");
  }

  /** A plan for each of these parts. */
  public static List<RelNode> scans(List<Part> parts, Candidate view, RelOptCluster cluster) {
    return parts.stream()
        .<RelNode>map(
            part ->
                LogicalTableScan.create(
                    cluster,
                    new NamedTable(
                        view.name(),
                        view.storedColumns(),
                        new NamedTable.ViewPart(part.id(), part.rows())),
                    List.of()))
        .toList();
  }
}
