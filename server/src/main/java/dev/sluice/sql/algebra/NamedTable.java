package dev.sluice.sql.algebra;

import com.google.common.base.Suppliers;
import com.google.common.hash.Hashing;
import dev.sluice.catalog.ExternalTable;
import dev.sluice.catalog.Relation;
import dev.sluice.format.ColumnOrigin;
import dev.sluice.lake.FileTable;
import dev.sluice.sql.expr.Rex;
import dev.sluice.system.SystemView;
import dev.sluice.type.Column;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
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

  /** Some of the stored rows of a materialized view. */
  public record ViewPart(UUID id, long rows) implements Content {}

  private final Content content;
  private final Supplier<String> key = Suppliers.memoize(this::computeKey);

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
    return node instanceof TableScan scan && ((NamedTable) scan.getTable()).isFiles();
  }

  public static String keyOf(TableScan scan) {
    return ((NamedTable) scan.getTable()).key();
  }

  /** Calcite's planner takes two scans for one if this is the same. */
  @Override
  public List<String> getQualifiedName() {
    return List.of(getName(), content instanceof ViewPart part ? part.id().toString() : key());
  }

  public boolean isFiles() {
    return content instanceof Files
        || (content instanceof Stored stored
            && stored.relation() instanceof ExternalTable table
            && table.fileFormatId() != null);
  }

  /** The same for two tables of one catalog only if they have the same rows. Holds no secret. */
  public String key() {
    return key.get();
  }

  private String computeKey() {
    if (content instanceof Stored stored) {
      return "table " + stored.relation().id() + (stored.added().isEmpty() ? "" : stored.added());
    }
    return content instanceof Files
        ? "files " + Hashing.sha256().hashUnencodedChars(content.toString())
        : getName();
  }

  public Content content() {
    return content;
  }
}
