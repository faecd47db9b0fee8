package dev.sluice.plan.files;

import static java.util.Objects.requireNonNull;

import dev.sluice.error.SluiceException;
import dev.sluice.need.Condition;
import dev.sluice.plan.pushdown.Evaluator;
import dev.sluice.sql.algebra.ExpressionText;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.ValueRows;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.type.TSqlTypeFactory;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.jspecify.annotations.Nullable;

/** A predicate that is no AND or OR, over the columns of a step, which the engine can work out. */
record Atom(RexNode predicate, RelNode step, Evaluator evaluator)
    implements Condition.Computed.Expression {
  Condition asCondition() {
    return new Condition.Computed(columns(), this);
  }

  private List<Integer> columns() {
    return RelOptUtil.InputFinder.bits(predicate).asList();
  }

  /** None, if the predicate fails for any: it is then for the statement itself to fail. */
  @Override
  public Set<List<@Nullable Object>> rejected(List<List<@Nullable Object>> rows) {
    List<Integer> columns = columns();
    List<DataType> types = TSqlTypeFactory.columnTypes(step.getRowType());
    List<List<RexNode>> numbered = new ArrayList<>();
    try {
      for (List<@Nullable Object> row : rows) {
        List<RexNode> values = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
          values.add(Literals.of(row.get(i), types.get(columns.get(i))));
        }
        values.add(Literals.of(numbered.size()));
        numbered.add(values);
      }
    } catch (SluiceException noConstant) {
      return Set.of();
    }
    RelNode values = new ValueRows(step.getCluster(), numbered);
    RexNode test =
        predicate.accept(
            new RexShuttle() {
              @Override
              public RexNode visitInputRef(RexInputRef column) {
                return Rex.column(values, columns.indexOf(column.getIndex()));
              }
            });
    RelNode accepted =
        Plans.project(Plans.filter(values, test), List.of(Rex.column(values, columns.size())));
    Optional<List<List<@Nullable Object>>> numbers = evaluator.withoutTables(accepted);
    Set<List<@Nullable Object>> rejected = new HashSet<>(numbers.isEmpty() ? List.of() : rows);
    numbers
        .orElse(List.of())
        .forEach(row -> rejected.remove(rows.get((Integer) requireNonNull(row.get(0)))));
    return rejected;
  }

  @Override
  public String text() {
    return ExpressionText.of(predicate, step);
  }
}
