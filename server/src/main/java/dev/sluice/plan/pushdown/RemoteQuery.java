package dev.sluice.plan.pushdown;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.plan.remote.RemoteSelect;
import dev.sluice.plan.remote.Unsendable;
import dev.sluice.scan.Scan;
import dev.sluice.sql.type.TSqlTypeFactory;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;

/** A leaf that a database computes. Rules fold the steps above it into its SQL. */
public final class RemoteQuery extends AbstractRelNode {
  private final RemoteSource source;
  private final RemoteSelect select;
  private final double rows;
  private final List<String> notes;
  private final MeteredScan.Meter meter = new MeteredScan.Meter();

  RemoteQuery(
      RelOptCluster cluster,
      RelDataType rowType,
      RemoteSource source,
      RemoteSelect select,
      double rows,
      List<String> notes) {
    super(cluster, cluster.traitSet());
    this.rowType = rowType;
    this.source = source;
    this.select = select;
    this.rows = rows;
    this.notes = notes;
  }

  public RemoteSource source() {
    return source;
  }

  public String sql() {
    return select.sql();
  }

  /** An estimate. */
  public double rows() {
    return rows;
  }

  /** What was not sent and why, and what is decided only when the statement runs. */
  public List<String> notes() {
    return notes;
  }

  /** What its scans have done so far, for EXPLAIN ANALYZE. */
  public String measurements() {
    return meter.toString();
  }

  /**
   * The query's rows.
   *
   * @param isAlone whether the engine has nothing else to read, and so nothing to do meanwhile
   */
  public Scan newScan(boolean isAlone) {
    return isAlone ? new StartedScan(newScan()) : newScan();
  }

  /** Has a cluster run the query, whose rows {@link #newScan} then replays. */
  public void runAhead() {
    long start = System.nanoTime();
    sourceScan();
    meter.addWait(System.nanoTime() - start);
  }

  private Scan newScan() {
    return new MeteredScan(sourceScan(), meter);
  }

  @CanIgnoreReturnValue
  private Scan sourceScan() {
    return source
        .lease()
        .scan(
            sql(),
            getRowType().getFieldNames(),
            TSqlTypeFactory.columnTypes(getRowType()),
            (long) Math.ceil(rows));
  }

  /** The SQL so far, to add more than a choice of columns to. */
  RemoteSelect extensible() {
    String refusal = source.refusal();
    if (refusal != null) {
      throw new Unsendable(refusal);
    }
    return select;
  }

  RemoteSelect select() {
    return select;
  }

  boolean sharesConnection(RemoteQuery other) {
    return source.lease().equals(other.source.lease());
  }

  /** The SQL of another step, if that is a query of the same source. */
  Optional<RemoteSelect> selectOf(RelNode step) {
    return step instanceof RemoteQuery other && sharesConnection(other)
        ? Optional.of(other.extensible())
        : Optional.empty();
  }

  RemoteQuery with(RemoteSelect newSelect, RelDataType newRowType, double newRows) {
    return new RemoteQuery(getCluster(), newRowType, source, newSelect, newRows, notes);
  }

  RemoteQuery withNotes(List<String> added) {
    return new RemoteQuery(
        getCluster(),
        getRowType(),
        source,
        select,
        rows,
        Stream.concat(notes.stream(), added.stream()).distinct().toList());
  }

  RemoteQuery notSent(String what, Unsendable why) {
    return withNotes(List.of("Not sent: " + what + ", because " + why.reason()));
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("id", getId());
  }
}
