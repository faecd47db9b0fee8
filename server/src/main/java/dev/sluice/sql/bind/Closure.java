package dev.sluice.sql.bind;

import dev.sluice.sql.expr.OuterRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;

/** Collects the columns that a subquery takes from the queries around it. */
final class Closure {
  private final RowScope outer;
  private final OuterRow row;
  private final List<RexNode> captured = new ArrayList<>();

  Closure(RowScope outer, Binding binding) {
    this.outer = outer;
    this.row = binding.newOuterRow();
  }

  OuterRow row() {
    return row;
  }

  List<RexNode> captured() {
    return List.copyOf(captured);
  }

  Optional<RexNode> find(Function<RowScope, Optional<RexNode>> search) {
    return search.apply(outer).map(this::capture);
  }

  private RexNode capture(RexNode value) {
    if (!captured.contains(value)) {
      captured.add(value);
    }
    return row.value(captured.indexOf(value), value.getType());
  }
}
