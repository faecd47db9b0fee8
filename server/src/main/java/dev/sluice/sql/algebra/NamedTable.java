package dev.sluice.sql.algebra;

import dev.sluice.catalog.Relation;
import dev.sluice.sql.expr.Rex;
import dev.sluice.system.SystemView;
import dev.sluice.type.Column;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptAbstractTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;

/** A table that a query names: one in the catalog, or a system view. */
public final class NamedTable extends RelOptAbstractTable {
  /** Where the rows come from. */
  public sealed interface Content {}

  /** A local or external table. */
  public record Stored(Relation relation) implements Content {}

  /** A system view, as seen from a database. */
  public record Computed(SystemView view, int databaseId) implements Content {}

  private final Content content;

  @SuppressWarnings("NullAway") // Only Calcite's validator asks a table for its schema.
  public NamedTable(String name, List<Column> columns, Content content) {
    super(null, name, Rex.TYPES.createRow(columns));
    this.content = content;
  }

  /** The catalog's table that a node reads, if it reads one. */
  public static Optional<Relation> relationOf(RelNode node) {
    return node instanceof TableScan scan
            && ((NamedTable) scan.getTable()).content instanceof Stored stored
        ? Optional.of(stored.relation())
        : Optional.empty();
  }

  public Content content() {
    return content;
  }
}
