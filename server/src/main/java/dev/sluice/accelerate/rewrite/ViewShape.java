package dev.sluice.accelerate.rewrite;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Streams;
import dev.sluice.engine.PlanDigest;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.function.TimeGrain;
import dev.sluice.type.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** What a view's stored rows hold, ready to compare with queries. Immutable, and holds no plan. */
public final class ViewShape {
  /** A key that is the start of the day, month or other period of a date. */
  record Period(String dateTerm, TimeGrain grain, int column) {}

  private final List<Table> tables;
  private final int width;
  private final EqualColumns equal;
  private final List<RexNode> conditions;
  private final ImmutableSet<String> conditionTerms;
  private final List<Column> stored;
  private final int keyCount;
  private final boolean grouped;
  private final Map<String, Integer> columnsByTerm = new HashMap<>();
  private final List<Period> periods = new ArrayList<>();

  /**
   * One leaf of the view.
   *
   * @param onTerm null in an inner join
   * @param used the columns that the view names
   */
  record Table(Class<?> kind, String digest, @Nullable String onTerm, ImmutableBitSet used) {}

  public ViewShape(StoredRows rows) {
    Block block = rows.block();
    equal = EqualColumns.of(block.conditions());
    Terms terms = new Terms(equal);
    tables =
        Streams.zip(
                block.leaves().stream(),
                block.columnsUsed().stream(),
                (leaf, used) ->
                    new Table(
                        leaf.node().getClass(),
                        PlanDigest.of(leaf.node()),
                        leaf.on() == null ? null : terms.of(leaf.on()),
                        used))
            .toList();
    width = block.width();
    conditions = block.conditions();
    conditionTerms = conditions.stream().map(terms::of).collect(ImmutableSet.toImmutableSet());
    stored = rows.columns();
    keyCount = block.keys().size();
    grouped = rows.isGrouped();
    int column = 0;
    for (RexNode key : block.keys()) {
      int index = column++;
      columnsByTerm.putIfAbsent(terms.of(key), index);
      TimeGrain.startOfPeriod(key)
          .ifPresent(
              start -> periods.add(new Period(terms.of(start.date()), start.grain(), index)));
    }
    for (AggregateCall call : block.calls()) {
      columnsByTerm.putIfAbsent(terms.of(call, block.operands(call)), column++);
    }
  }

  List<Table> tables() {
    return tables;
  }

  boolean hasLeafLike(RelNode node) {
    return tables.stream().anyMatch(table -> table.kind().isInstance(node));
  }

  /** How many columns the view's tables have together. */
  int width() {
    return width;
  }

  EqualColumns equalColumns() {
    return equal;
  }

  List<RexNode> conditions() {
    return conditions;
  }

  boolean hasCondition(String term) {
    return conditionTerms.contains(term);
  }

  int storedCount() {
    return stored.size();
  }

  int keyCount() {
    return keyCount;
  }

  boolean isGrouped() {
    return grouped;
  }

  List<Period> periods() {
    return periods;
  }

  /** The stored column that holds a key, a value or a total. */
  Optional<RexNode> stored(String term) {
    return Optional.ofNullable(columnsByTerm.get(term)).map(this::column);
  }

  RexNode column(int index) {
    Column column = stored.get(index);
    return new RexInputRef(index, Rex.TYPES.create(column.type(), column.nullable()));
  }
}
