package dev.sluice.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sluice.catalog.LocalTable;
import dev.sluice.format.parquet.ColumnSource;
import dev.sluice.lake.FileGroup;
import dev.sluice.lake.PinnedParquet;
import dev.sluice.lake.PinnedTable;
import dev.sluice.lake.PinnedText;
import dev.sluice.plan.pushdown.KnownRows;
import dev.sluice.plan.pushdown.RemoteQuery;
import dev.sluice.scan.Scan;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.type.TSqlTypeFactory;
import dev.sluice.system.SystemState;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Replaces each named table by what the engine reads for it. Filters, columns and join order are
 * left to the engine, which pushes them into Parquet files itself.
 */
public final class Placement {
  private final Pins pins;
  private final IntFunction<SystemState> systemState;

  /** The function gives what system views show from within a database. */
  public Placement(Pins pins, IntFunction<SystemState> systemState) {
    this.pins = pins;
    this.systemState = systemState;
  }

  public RelNode place(RelNode plan) {
    boolean oneLeaf =
        Plans.nodes(plan).stream().filter(node -> node.getInputs().isEmpty()).count() == 1;
    return Plans.rewrite(plan, node -> leaf(node, oneLeaf));
  }

  public static boolean readsLocalTables(RelNode plan) {
    return Plans.nodes(plan).stream()
        .flatMap(node -> NamedTable.relationOf(node).stream())
        .anyMatch(LocalTable.class::isInstance);
  }

  private RelNode leaf(RelNode node, boolean oneLeaf) {
    if (node instanceof RemoteQuery query) {
      return new Read(
          node.getCluster(), node.getRowType(), new Read.Streamed(query.newScan(oneLeaf)));
    }
    if (node instanceof KnownRows known) {
      return fromList(node, known.rows());
    }
    return node instanceof TableScan scan ? read(scan) : node;
  }

  private RelNode read(TableScan scan) {
    NamedTable.Content content = ((NamedTable) scan.getTable()).content();
    if (content instanceof NamedTable.Computed computed) {
      return fromList(scan, computed.view().rows(systemState.apply(computed.databaseId())));
    }
    if (content instanceof NamedTable.Stored stored
        && stored.relation() instanceof LocalTable local) {
      return new Read(scan.getCluster(), scan.getRowType(), new Read.Local(local));
    }
    PinnedTable pinned = pins.of(content);
    if (pinned instanceof PinnedText text) {
      return new Read(scan.getCluster(), scan.getRowType(), new Read.Streamed(text.newScan()));
    }
    List<FileGroup> groups = ((PinnedParquet) pinned).groups();
    return groups.isEmpty()
        ? fromList(scan, List.of())
        : Plans.unionAll(groups.stream().map(group -> parquet(scan, group)).toList());
  }

  private static RelNode fromList(RelNode node, List<List<@Nullable Object>> rows) {
    Scan source = new ListScan(TSqlTypeFactory.columnTypes(node.getRowType()), rows);
    return new Read(node.getCluster(), node.getRowType(), new Read.Streamed(source));
  }

  /** The files' own columns, converted to the declared ones. */
  private static RelNode parquet(TableScan scan, FileGroup group) {
    List<ColumnSource.Stored> stored =
        Lists.newArrayList(Iterables.filter(group.columns(), ColumnSource.Stored.class));
    List<Column> fileColumns =
        stored.stream().map(column -> new Column(column.name(), column.type(), true)).toList();
    RelNode files =
        new Read(
            scan.getCluster(),
            Rex.TYPES.createRow(fileColumns),
            new Read.Parquet(group.files(), stored));
    Iterator<RexNode> nextStored = Rex.columns(files).iterator();
    List<RexNode> values = new ArrayList<>();
    for (DataType declared : TSqlTypeFactory.columnTypes(scan.getRowType())) {
      values.add(
          group.columns().get(values.size()) instanceof ColumnSource.Constant constant
              ? Literals.of(constant.value(), declared)
              : Conversions.implicit(nextStored.next(), declared));
    }
    return Plans.withRowType(files, values, scan.getRowType());
  }
}
