package dev.sluice.accelerate.rewrite;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.sql.algebra.ExpressionText;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.expr.Like;
import dev.sluice.sql.expr.Rex;
import dev.sluice.type.TypeKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/**
 * The parts of a view's query, as T-SQL. Expressions are written as EXPLAIN shows them, which is
 * not always T-SQL, so a draft counts only once it has been bound and found to meet its demand.
 *
 * @param keys each with a name for its column
 */
public record Draft(
    String from, Set<String> conditions, Map<String, String> keys, Set<String> totals) {

  /** Drafts for a demand, those with the fewest rows first. */
  public static List<Draft> of(Demand demand, Catalog catalog) {
    return Stream.of(true, false)
        .map(byDay -> new Writer(demand.block(), catalog, byDay).draft())
        .distinct()
        .toList();
  }

  /** This draft with the other's totals too, if it has all the other's keys. */
  public Optional<Draft> covering(Draft other) {
    return from.equals(other.from)
            && conditions.equals(other.conditions)
            && keys.keySet().containsAll(other.keys.keySet())
        ? Optional.of(
            new Draft(
                from, conditions, keys, ImmutableSet.copyOf(Sets.union(totals, other.totals))))
        : Optional.empty();
  }

  public String query() {
    List<String> items = new ArrayList<>();
    keys.forEach((key, name) -> items.add(key + " AS " + quoted(name)));
    totals.forEach(total -> items.add(total + " AS total_" + (items.size() - keys.size() + 1)));
    return "SELECT "
        + String.join(", ", items)
        + " FROM "
        + from
        + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions))
        + (keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys.keySet()));
  }

  public static String quoted(String name) {
    return "[" + name.replace("]", "]]") + "]";
  }

  private static final class Writer {
    private final Block block;
    private final Catalog catalog;
    private final boolean byDay;
    private final List<String> columns = new ArrayList<>();
    private final ExpressionText text = ExpressionText.forBinding(columns);
    private final Map<String, String> keys = new LinkedHashMap<>();

    Writer(Block block, Catalog catalog, boolean byDay) {
      this.block = block;
      this.catalog = catalog;
      this.byDay = byDay;
      for (int i = 0; i < block.leaves().size(); i++) {
        for (String name : block.leaves().get(i).node().getRowType().getFieldNames()) {
          columns.add(alias(i) + "." + quoted(name));
        }
      }
    }

    Draft draft() {
      block.keys().forEach(this::addKeysOf);
      Set<String> conditions = new TreeSet<>();
      for (RexNode condition : block.conditions()) {
        if (suitsKeys(condition)) {
          addKeysOf(condition);
        } else {
          conditions.add(text.of(condition));
        }
      }
      Set<String> totals = new LinkedHashSet<>(List.of("COUNT_BIG(*)"));
      for (AggregateCall call : block.calls()) {
        if (Totals.addUp(call)) {
          totals.add(text.of(call, block.operands(call)).replaceFirst("^COUNT", "COUNT_BIG"));
        } else {
          block.operands(call).forEach(this::addKeysOf);
        }
      }
      return new Draft(from(), conditions, keys, totals);
    }

    private String from() {
      StringBuilder from = new StringBuilder();
      for (int i = 0; i < block.leaves().size(); i++) {
        Block.Leaf leaf = block.leaves().get(i);
        Relation table = NamedTable.relationOf(leaf.node()).orElseThrow();
        Schema schema = catalog.schemaOf(table);
        RexNode on = leaf.on();
        from.append(i == 0 ? "" : on == null ? " CROSS JOIN " : " LEFT JOIN ")
            .append(
                Stream.of(catalog.databaseOf(schema), schema, table)
                    .map(part -> quoted(part.name()))
                    .collect(joining(".", "", " AS " + alias(i))))
            .append(on == null ? "" : " ON " + text.of(on));
      }
      return from.toString();
    }

    /** A filter on one date, code or flag is likely to come again with other values. */
    private boolean suitsKeys(RexNode condition) {
      List<RexInputRef> read = columnsOf(condition);
      return read.size() == 1
          && !Rex.kind(read.get(0)).isFixedPoint()
          && Rex.kind(read.get(0)) != TypeKind.FLOAT
          && !Rex.isCall(condition, Like.STANDARD);
    }

    private void addKeysOf(RexNode expression) {
      for (RexInputRef column : columnsOf(expression)) {
        String written = columns.get(column.getIndex());
        String name = block.columnNames().get(column.getIndex());
        boolean taken = keys.values().stream().anyMatch(name::equalsIgnoreCase);
        keys.putIfAbsent(
            byDay && Rex.kind(column).isTimestamp() ? "CAST(" + written + " AS date)" : written,
            taken ? name + "_" + keys.size() : name);
      }
    }

    private static List<RexInputRef> columnsOf(RexNode expression) {
      Set<RexInputRef> found = new LinkedHashSet<>();
      expression.accept(
          new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
              found.add(column);
              return column;
            }
          });
      return List.copyOf(found);
    }

    private static String alias(int leaf) {
      return "t" + (leaf + 1);
    }
  }
}
