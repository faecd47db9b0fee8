package dev.sluice.plan.pushdown;

import com.google.common.collect.Streams;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.Keys;
import dev.sluice.database.RemoteColumn;
import dev.sluice.database.RemoteTable;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.remote.RemoteSelect;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.type.TSqlTypeFactory;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexNode;

/** Starts a {@link RemoteQuery} for each mention of a table that a database or a cluster reads. */
public final class RemoteTables {
  /** Without statistics, a source's table is taken to be worth saving from a full read. */
  private static final double UNKNOWN_ROWS = 1_000_000;

  /**
   * A table's source, and the table as it is there now.
   *
   * @param rows from CREATE STATISTICS, or else the source's own; negative when there are none
   */
  public record Located(RemoteSource source, RemoteTable table, long rows) {}

  /**
   * One mention of a table of files, as a cluster reads it.
   *
   * @param columns the indexes of the declared columns that it gives. No other is needed.
   */
  public record InCluster(RemoteSource source, RemoteTable table, List<Integer> columns) {}

  private final Map<Integer, Located> byTableId;
  private final Map<TableScan, InCluster> byScan;
  private int aliases;

  public RemoteTables(Map<Integer, Located> byTableId, Map<TableScan, InCluster> byScan) {
    this.byTableId = byTableId;
    this.byScan = byScan;
  }

  boolean takeSubqueries() {
    return byScan.values().stream().anyMatch(read -> read.source().dialect().takesSubqueries());
  }

  /** The external table that a node reads, if it reads one. */
  public static Optional<ExternalTable> externalTable(RelNode node) {
    return NamedTable.relationOf(node)
        .filter(ExternalTable.class::isInstance)
        .map(ExternalTable.class::cast);
  }

  /**
   * The source's own columns, converted to the declared ones. Any other node is returned as it is.
   */
  RelNode open(RelNode node) {
    if (node instanceof TableScan scan && byScan.containsKey(scan)) {
      return open(scan, byScan.get(scan));
    }
    Optional<ExternalTable> external = externalTable(node);
    Located located = external.map(table -> byTableId.get(table.id())).orElse(null);
    if (located == null) {
      return node;
    }
    ExternalTable table = external.orElseThrow();
    List<RemoteColumn> read =
        table.columns().stream().map(column -> find(column.name(), table, located)).toList();
    Keys.Primary key = table.keys().primary();
    RelNode query =
        query(
            node,
            located,
            read,
            table.columns().stream().map(Column::name).toList(),
            key == null ? "" : key.columns().get(0));
    return declared(node, query, column -> column);
  }

  private RelNode open(TableScan scan, InCluster files) {
    RemoteTable table = files.table();
    RelNode query =
        query(
            scan,
            new Located(files.source(), table, table.estimatedRows()),
            table.columns(),
            table.columns().stream().map(RemoteColumn::name).toList(),
            "");
    return declared(scan, query, files.columns()::indexOf);
  }

  private RelNode query(
      RelNode node, Located located, List<RemoteColumn> read, List<String> names, String key) {
    return new RemoteQuery(
        node.getCluster(),
        Rex.TYPES.createRow(
            Streams.zip(
                    names.stream(),
                    read.stream(),
                    (name, found) -> new Column(name, found.type(), true))
                .toList()),
        located.source(),
        RemoteSelect.of(
            located.source().dialect(), located.table(), read, key, () -> "t" + ++aliases),
        located.rows() < 0 ? UNKNOWN_ROWS : located.rows(),
        List.of());
  }

  /** The place of a column that the query lacks is negative, and it is NULL. */
  private static RelNode declared(RelNode table, RelNode query, IntUnaryOperator place) {
    List<DataType> types = TSqlTypeFactory.columnTypes(table.getRowType());
    List<RexNode> values = new ArrayList<>();
    for (int column = 0; column < types.size(); column++) {
      int found = place.applyAsInt(column);
      values.add(
          found < 0
              ? Literals.nullOf(types.get(column))
              : Conversions.implicit(Rex.column(query, found), types.get(column)));
    }
    return Plans.withRowType(query, values, table.getRowType());
  }

  private static RemoteColumn find(String name, ExternalTable table, Located located) {
    List<RemoteColumn> candidates =
        located.table().columns().stream()
            .filter(column -> column.name().equalsIgnoreCase(name))
            .toList();
    return candidates.stream()
        .filter(column -> candidates.size() == 1 || column.name().equals(name))
        .findAny()
        .orElseThrow(
            () ->
                new SluiceException(
                    ErrorCode.SOURCE_CHANGED,
                    "%s in data source %s no longer has the column %s. Create the external table %s again, or refresh its schema."
                        .formatted(table.location(), located.source().name(), name, table.name())));
  }
}
