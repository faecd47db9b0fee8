package dev.sluice.sql.algebra;

import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.Relation;
import dev.sluice.format.ColumnOrigin;
import dev.sluice.lake.FileTable;
import dev.sluice.sql.expr.Rex;
import dev.sluice.system.SystemView;
import dev.sluice.type.Column;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptAbstractTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.jspecify.annotations.Nullable;

/** A table that a query names: one in the catalog, a system view, or files. */
public final class NamedTable extends RelOptAbstractTable {
  /** Where the rows come from. */
  public sealed interface Content {}

  /**
   * A local or external table.
   *
   * @param added what the statement reads of a file table after its declared columns
   */
  public record Stored(Relation relation, List<PathColumn> added) implements Content {
    public Stored {
      added = List.copyOf(added);
    }

    public Stored(Relation relation) {
      this(relation, List.of());
    }
  }

  /** A column that comes from files' paths: a function such as filename(), or a partition key. */
  public record PathColumn(Column column, ColumnOrigin origin) {
    public static FileTable addTo(FileTable table, List<PathColumn> added) {
      return table.withColumns(
          Stream.concat(table.columns().stream(), added.stream().map(PathColumn::column)).toList(),
          Stream.concat(table.origins().stream(), added.stream().map(PathColumn::origin)).toList());
    }
  }

  /**
   * Files that no catalog table describes, as in OPENROWSET. The columns are the table's.
   *
   * @param dataSourceId null if the files were named by URL
   * @param credentialId null if no credential of the catalog opens them
   */
  public record Files(
      FileTable table, @Nullable Integer dataSourceId, @Nullable Integer credentialId)
      implements Content {}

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

  /** Whether a node reads a table of files. */
  public static boolean readsFiles(RelNode node) {
    return (node instanceof TableScan scan
            && ((NamedTable) scan.getTable()).content instanceof Files)
        || (relationOf(node).orElse(null) instanceof ExternalTable table
            && table.fileFormatId() != null);
  }

  public Content content() {
    return content;
  }
}
