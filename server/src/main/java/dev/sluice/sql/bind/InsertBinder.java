package dev.sluice.sql.bind;

import com.google.common.collect.Streams;
import dev.sluice.catalog.LocalTable;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.ValueRows;
import dev.sluice.sql.ast.Identifier;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.type.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Fits the rows of an INSERT to a table: in its column order and types, with NULL for the rest. */
final class InsertBinder {
  private final LocalTable table;
  private final Environment environment;

  /** For each value given, the table's column that it goes to. */
  private final List<Column> targets = new ArrayList<>();

  InsertBinder(LocalTable table, List<Identifier> names, Environment environment) {
    this.table = table;
    this.environment = environment;
    for (Identifier name : names) {
      Column column =
          table.columns().stream()
              .filter(candidate -> candidate.name().equalsIgnoreCase(name.text()))
              .findFirst()
              .orElseThrow(
                  () ->
                      new SluiceException(
                              ErrorCode.COLUMN_NOT_FOUND,
                              "The table %s has no column '%s'."
                                  .formatted(table.name(), name.text()))
                          .at(name.position()));
      if (targets.contains(column)) {
        throw new SluiceException(
                ErrorCode.INVALID_QUERY, "The column '%s' is listed twice.".formatted(name.text()))
            .at(name.position());
      }
      targets.add(column);
    }
    if (names.isEmpty()) {
      targets.addAll(table.columns());
    }
  }

  RelNode rows(SqlNode source) {
    return environment
        .binding()
        .descend(
            source,
            () ->
                source.getKind() == SqlKind.VALUES
                    ? values((SqlCall) source)
                    : rows(QueryBinder.bind(source, environment).plan()));
  }

  RelNode rows(RelNode query) {
    return Plans.project(
        query,
        arrange(
            Rex.columns(query),
            (value, column) -> Conversions.assign(value, column, table.name())));
  }

  /** Each value converts to its column directly, not first to the type of its neighbours. */
  private RelNode values(SqlCall values) {
    List<List<RexNode>> rows =
        QueryBinder.rows(values, environment).stream()
            .map(row -> arrange(row, (value, column) -> Conversions.implicit(value, column.type())))
            .toList();
    return new InsertBinder(table, List.of(), environment)
        .rows(new ValueRows(environment.binding().cluster(), rows));
  }

  private List<RexNode> arrange(
      List<RexNode> values, BiFunction<RexNode, Column, RexNode> convert) {
    if (values.size() != targets.size()) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY,
          "The INSERT into %s gives %s values for %s columns."
              .formatted(table.name(), values.size(), targets.size()));
    }
    Map<Column, RexNode> given = new HashMap<>();
    Streams.forEachPair(targets.stream(), values.stream(), given::put);
    return table.columns().stream()
        .map(column -> convert.apply(given.getOrDefault(column, Literals.untypedNull()), column))
        .toList();
  }
}
