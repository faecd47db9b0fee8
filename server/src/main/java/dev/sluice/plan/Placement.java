package dev.sluice.plan;

import static java.util.Objects.requireNonNull;

import dev.sluice.catalog.LocalTable;
import dev.sluice.copy.CopyUse;
import dev.sluice.copy.TablePart;
import dev.sluice.lake.FileGroup;
import dev.sluice.lake.PinnedParquet;
import dev.sluice.lake.PinnedTable;
import dev.sluice.lake.PinnedText;
import dev.sluice.lake.Share;
import dev.sluice.need.Need;
import dev.sluice.plan.pushdown.KnownRows;
import dev.sluice.plan.pushdown.RemoteQuery;
import dev.sluice.scan.Scan;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.ValueRows;
import dev.sluice.sql.type.TSqlTypeFactory;
import dev.sluice.system.SystemState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.jspecify.annotations.Nullable;

/**
 * Replaces each named table by what the engine reads for it. Of Parquet files, that is what the
 * plan needs. Filters stay where they are, and join order is left to the engine.
 */
public final class Placement {
  private static final long SMALL_FILE_BYTES = 100_000;

  private final Pins pins;
  private final @Nullable CopyUse copies;
  private final IntFunction<SystemState> systemState;
  private final Map<TableScan, Supplier<Share>> shares = new HashMap<>();

  /**
   * A placement for one statement.
   *
   * @param copies null if it neither reads nor makes columnar copies
   * @param systemState gives what system views show from within a database
   */
  public Placement(Pins pins, @Nullable CopyUse copies, IntFunction<SystemState> systemState) {
    this.pins = pins;
    this.copies = copies;
    this.systemState = systemState;
  }

  public RelNode place(RelNode plan) {
    boolean oneLeaf =
        Plans.nodes(plan).stream().filter(node -> node.getInputs().isEmpty()).count() == 1;
    Map<TableScan, Need> needs = pins.needs(plan);
    return Plans.rewrite(
        plan, node -> node instanceof TableScan scan ? read(scan, needs) : leaf(node, oneLeaf));
  }

  /** What pruning left of a scan's files. Empty unless the scan reads files and has been placed. */
  public Optional<Share> shareOf(TableScan scan) {
    return Optional.ofNullable(shares.get(scan)).map(Supplier::get);
  }

  public static boolean readsLocalTables(RelNode plan) {
    return Plans.nodes(plan).stream()
        .flatMap(node -> NamedTable.relationOf(node).stream())
        .anyMatch(LocalTable.class::isInstance);
  }

  /** Whether all that a placed plan reads is one list of constants, or one small Parquet file. */
  public static boolean readsNextToNothing(RelNode placed) {
    List<RelNode> leaves =
        Plans.nodes(placed).stream().filter(node -> node.getInputs().isEmpty()).toList();
    return leaves.size() == 1
        && (leaves.get(0) instanceof ValueRows
            || (leaves.get(0) instanceof Read read
                && read.source() instanceof Read.Parquet parquet
                && parquet.files().size() == 1
                && parquet.files().get(0).toFile().length() < SMALL_FILE_BYTES));
  }

  private RelNode leaf(RelNode node, boolean oneLeaf) {
    if (node instanceof RemoteQuery query) {
      return new Read(
          node.getCluster(), node.getRowType(), new Read.Streamed(query.newScan(oneLeaf)));
    }
    return node instanceof KnownRows known ? fromList(node, known.rows()) : node;
  }

  private RelNode read(TableScan scan, Map<TableScan, Need> needs) {
    NamedTable.Content content = ((NamedTable) scan.getTable()).content();
    if (content instanceof NamedTable.Computed computed) {
      return fromList(scan, computed.view().rows(systemState.apply(computed.databaseId())));
    }
    if (content instanceof NamedTable.Stored stored
        && stored.relation() instanceof LocalTable local) {
      return new Read(scan.getCluster(), scan.getRowType(), new Read.Local(local));
    }
    if (content instanceof NamedTable.ViewPart part) {
      return new Read(scan.getCluster(), scan.getRowType(), new Read.ViewPart(part.id()));
    }
    PinnedTable pinned = pins.of(content);
    Need need = requireNonNull(needs.get(scan));
    shares.put(scan, () -> pinned.shareOf(need));
    if (pinned instanceof PinnedText text) {
      List<TablePart> parts =
          copies == null
              ? List.of(new TablePart.Scanned(text.newScan(need)))
              : text.parts(need, copies);
      return Plans.unionAll(parts.stream().map(part -> read(scan, part)).toList());
    }
    List<FileGroup> groups = ((PinnedParquet) pinned).groups(need);
    return groups.isEmpty()
        ? fromList(scan, List.of())
        : Plans.unionAll(groups.stream().map(group -> ParquetReads.of(scan, group)).toList());
  }

  private static RelNode read(TableScan scan, TablePart part) {
    Read.Source source =
        part instanceof TablePart.Copied copied
            ? new Read.Copies(copied.files())
            : new Read.Streamed(((TablePart.Scanned) part).scan());
    return new Read(scan.getCluster(), scan.getRowType(), source);
  }

  private static RelNode fromList(RelNode node, List<List<@Nullable Object>> rows) {
    Scan source = new ListScan(TSqlTypeFactory.columnTypes(node.getRowType()), rows);
    return new Read(node.getCluster(), node.getRowType(), new Read.Streamed(source));
  }
}
