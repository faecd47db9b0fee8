package dev.sluice.plan;

import dev.sluice.catalog.LocalTable;
import dev.sluice.format.parquet.StoredColumn;
import dev.sluice.scan.Scan;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;

/** A leaf of a placed plan: rows that the engine can read as they are. */
public final class Read extends AbstractRelNode {
  /** Where the rows are. */
  public sealed interface Source {}

  /** A table in the engine's own database. */
  public record Local(LocalTable table) implements Source {}

  /**
   * Local Parquet files of one schema. The node's columns are these, in their inferred types, then
   * the file's index and the row's position in it.
   *
   * @param width how many top-level columns the files have
   */
  public record Parquet(List<Path> files, int width, List<StoredColumn> columns)
      implements Source {}

  /** Columnar copies of text files, whose columns cast to the node's. */
  public record Copies(List<Path> files) implements Source {}

  /** Stored rows of a materialized view. */
  public record ViewPart(UUID id) implements Source {}

  /** A temporary table of the statement's engine connection. */
  public record Temporary(String name) implements Source {}

  /** Rows that Java feeds to the engine. */
  public record Streamed(Scan scan) implements Source {}

  private final Source source;

  public Read(RelOptCluster cluster, RelDataType rowType, Source source) {
    super(cluster, cluster.traitSet());
    this.rowType = rowType;
    this.source = source;
  }

  public Source source() {
    return source;
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("id", getId());
  }
}
