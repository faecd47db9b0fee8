package dev.sluice.sql.bind;

import static java.util.Objects.requireNonNull;

import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.TableRules;
import dev.sluice.error.ErrorCode;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.TableChange.Violation;
import dev.sluice.sql.expr.Comparisons;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.sql.parse.TSqlParser;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Builds the queries that find rows which break a table's keys and checks. The engine's own
 * constraints know no collations, let NULL repeat, and judge a row before its statement has ended.
 */
final class Violations {
  private static final ScalarOperator SAME =
      ScalarOperator.of("SAME", "($0 IS NOT DISTINCT FROM $1)");

  private final LocalTable table;
  private final Environment environment;

  Violations(LocalTable table, Environment environment) {
    this.table = table;
    this.environment = environment;
  }

  /** For a statement that writes the columns whose places pass the test. */
  List<Violation> inWrittenRows(IntPredicate written) {
    return Stream.concat(
            table.rules().checks().stream().map(check -> failures(check, table.staged())),
            table.rules().enforcedKeys().stream()
                .filter(key -> key.columns().stream().mapToInt(table::indexOf).anyMatch(written))
                .map(key -> duplicates(key, writtenKeys(key))))
        .toList();
  }

  /** For the rules that the table has gained. */
  List<Violation> inAllRows(TableRules before) {
    return Stream.concat(
            table.rules().checks().stream()
                .filter(check -> !before.checks().contains(check))
                .map(check -> failures(check, table)),
            table.rules().enforcedKeys().stream()
                .filter(key -> !before.indexes().contains(key))
                .map(key -> duplicates(key, keys(key, table))))
        .toList();
  }

  private Violation failures(TableRules.Check check, LocalTable source) {
    FromClause rows = Target.read(source, source.columns(), environment);
    SqlSelect select = (SqlSelect) TSqlParser.parseQuery("SELECT 1 WHERE " + check.condition());
    RexNode condition =
        ExpressionBinder.plain(new RowScope(rows, environment), environment, "CHECK")
            .condition(requireNonNull(select.getWhere()));
    return new Violation(
        Plans.project(
            Plans.limit(Plans.filter(rows.plan(), Rex.not(condition)), 1),
            List.of(Literals.of(check.condition()))),
        ErrorCode.CHECK_FAILED,
        "A row of %s breaks the CHECK constraint %s".formatted(table.name(), check.name()));
  }

  /** The key of each row that shares it with a written one, so that the cost follows the change. */
  private RelNode writtenKeys(TableRules.Index key) {
    RelNode all = keys(key, table);
    RelNode written = grouped(keys(key, table.staged()), List.of());
    RelNode pairs = Plans.join(all, written, Literals.of(true), JoinRelType.INNER);
    int width = key.parts().size();
    List<RexNode> same = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      RexNode left = Rex.column(pairs, i);
      // Only = lets the engine skip the blocks whose range holds no written key.
      SqlOperator operator = left.getType().isNullable() ? SAME : SqlStdOperatorTable.EQUALS;
      same.add(
          Rex.call(operator, DataType.BIT, false, List.of(left, Rex.column(pairs, width + i))));
    }
    return Plans.keep(Plans.join(all, written, Rex.and(same), JoinRelType.INNER), width);
  }

  private Violation duplicates(TableRules.Index key, RelNode keys) {
    RelNode counted =
        grouped(
            keys,
            List.of(Plans.aggregateCall(SqlStdOperatorTable.COUNT, false, List.of(), false, keys)));
    int width = key.parts().size();
    RexNode repeats =
        new Comparisons(environment.keys())
            .compare(SqlKind.GREATER_THAN, Rex.column(counted, width), Literals.of(1));
    RelNode first = Plans.limit(Plans.filter(counted, repeats), 1);
    List<RexNode> shown = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      TypeKind kind = table.columns().get(table.indexOf(key.columns().get(i))).type().kind();
      boolean readable = !kind.isBinary() && kind != TypeKind.DATETIMEOFFSET;
      shown.add(readable ? Conversions.toText(Rex.column(first, i)) : Literals.of("..."));
    }
    return new Violation(
        Plans.project(first, shown),
        ErrorCode.DUPLICATE_KEY,
        "The key %s of %s allows no duplicates, but two rows would have the value"
            .formatted(key.name(), table.name()));
  }

  private RelNode keys(TableRules.Index key, LocalTable source) {
    RelNode rows = Target.read(source, source.columns(), environment).plan();
    return Plans.project(
        rows,
        key.columns().stream()
            .map(column -> environment.keys().equality(Rex.column(rows, table.indexOf(column))))
            .toList());
  }

  private static RelNode grouped(RelNode rows, List<AggregateCall> calls) {
    return LogicalAggregate.create(
        rows, List.of(), ImmutableBitSet.range(rows.getRowType().getFieldCount()), null, calls);
  }
}
