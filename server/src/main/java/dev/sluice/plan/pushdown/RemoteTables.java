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
import dev.sluice.sql.expr.Rex;
import dev.sluice.type.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** Starts a {@link RemoteQuery} for each mention of a table that lives in a database. */
public final class RemoteTables {
  /** Without statistics, a source's table is taken to be worth saving from a full read. */
  private static final double UNKNOWN_ROWS = 1_000_000;

  /**
   * A table's source, and the table as it is there now.
   *
   * @param rows from CREATE STATISTICS, or else the source's own; negative when there are none
   */
  public record Located(RemoteSource source, RemoteTable table, long rows) {}

  private final Map<Integer, Located> byTableId;
  private int aliases;

  public RemoteTables(Map<Integer, Located> byTableId) {
    this.byTableId = byTableId;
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
    Optional<ExternalTable> external = externalTable(node);
    Located located = external.map(table -> byTableId.get(table.id())).orElse(null);
    if (located == null) {
      return node;
    }
    ExternalTable table = external.orElseThrow();
    List<RemoteColumn> read =
        table.columns().stream().map(column -> find(column.name(), table, located)).toList();
    Keys.Primary key = table.keys().primary();
    RemoteSelect select =
        RemoteSelect.of(
            located.source().dialect(),
            located.table(),
            read,
            key == null ? "" : key.columns().get(0),
            () -> "t" + ++aliases);
    RelDataType rowType =
        Rex.TYPES.createRow(
            Streams.zip(
                    table.columns().stream(),
                    read.stream(),
                    (declared, found) -> new Column(declared.name(), found.type(), true))
                .toList());
    RelNode query =
        new RemoteQuery(
            node.getCluster(),
            rowType,
            located.source(),
            select,
            located.rows() < 0 ? UNKNOWN_ROWS : located.rows(),
            List.of());
    List<RexNode> values =
        Streams.zip(
                Rex.columns(query).stream(),
                table.columns().stream(),
                (value, column) -> Conversions.implicit(value, column.type()))
            .toList();
    return Plans.withRowType(query, values, node.getRowType());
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
