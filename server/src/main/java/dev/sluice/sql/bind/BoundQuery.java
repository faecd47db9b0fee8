package dev.sluice.sql.bind;

import com.google.common.collect.Streams;
import dev.sluice.access.Requirement;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Lengths;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.type.TSqlTypeFactory;
import dev.sluice.type.Column;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** A query's plan, and what its columns are called. */
public record BoundQuery(RelNode plan, List<Output> outputs) {
  /**
   * One column.
   *
   * @param name empty for an expression without an alias
   * @param origin null unless the values come unchanged from a table or view
   */
  public record Output(String name, @Nullable Origin origin) {}

  /**
   * A column of a table, view or function.
   *
   * @param lengthIsEnforced false where a Parquet file could hold more than is declared
   * @param reading what naming the column needs; null for a system view's
   */
  public record Origin(
      String database,
      String schema,
      String table,
      String column,
      boolean lengthIsEnforced,
      @Nullable Requirement reading) {}

  public List<String> names() {
    return outputs.stream().map(Output::name).toList();
  }

  public List<Column> columns() {
    return plan.getRowType().getFieldList().stream()
        .map(
            field ->
                new Column(
                    outputs.get(field.getIndex()).name(),
                    TSqlTypeFactory.dataType(field.getType()),
                    field.getType().isNullable()))
        .toList();
  }

  public BoundQuery withPlan(RelNode newPlan) {
    return new BoundQuery(newPlan, outputs);
  }

  /** The plan, failing on a value that is longer than the column it is delivered as. */
  public RelNode checkingLengths() {
    // The check joins the last step, so that a final sort stays the last but one.
    boolean trims = plan instanceof Project project && project.getInput() instanceof Sort;
    List<RexNode> values =
        new ArrayList<>(trims ? ((Project) plan).getProjects() : Rex.columns(plan));
    for (int i = 0; i < values.size(); i++) {
      Origin origin = outputs.get(i).origin();
      if (origin != null && !origin.lengthIsEnforced()) {
        values.set(
            i,
            Lengths.fit(
                values.get(i),
                true,
                "column '%s' of %s".formatted(origin.column(), origin.table())));
      }
    }
    return Plans.project(trims ? plan.getInput(0) : plan, values);
  }

  /** With a function as its columns' origin, since the caller may not see the tables behind it. */
  BoundQuery attributedTo(String database, String schema, String function) {
    List<Output> attributed = new ArrayList<>();
    for (Output output : outputs) {
      Origin from = output.origin();
      attributed.add(
          from == null
              ? output
              : new Output(
                  output.name(),
                  new Origin(
                      database,
                      schema,
                      function,
                      output.name(),
                      from.lengthIsEnforced(),
                      from.reading())));
    }
    return new BoundQuery(plan, attributed);
  }

  /** Under other names, as many as there are columns. */
  public BoundQuery renamed(List<String> names, String owner) {
    if (names.size() != outputs.size()) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY,
          "%s has %s columns, but %s names were given for them."
              .formatted(owner, outputs.size(), names.size()));
    }
    return new BoundQuery(
        plan,
        Streams.zip(
                names.stream(),
                outputs.stream(),
                (name, output) -> new Output(name, output.origin()))
            .toList());
  }
}
