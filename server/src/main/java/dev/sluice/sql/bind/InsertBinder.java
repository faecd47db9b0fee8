package dev.sluice.sql.bind;

import com.google.common.collect.Streams;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.TableRules;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.TableChange;
import dev.sluice.sql.algebra.ValueRows;
import dev.sluice.sql.ast.Identifier;
import dev.sluice.sql.ast.Modification;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.type.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Fits new rows to a table: in its column order and types, with defaults for the rest. */
final class InsertBinder {
  private final LocalTable table;
  private final Environment environment;
  private final ColumnValues columnValues;

  /** For each value given, the table's column that it goes to. */
  private final List<Column> targets;

  InsertBinder(LocalTable table, List<Column> targets, Environment environment) {
    this.table = table;
    this.targets = targets;
    this.environment = environment;
    this.columnValues = new ColumnValues(table, environment);
  }

  /**
   * For a column list, which may be empty.
   *
   * @param identityInsert whether SET IDENTITY_INSERT is on for the table
   */
  static InsertBinder listing(
      LocalTable table, List<Identifier> names, boolean identityInsert, Environment environment) {
    TableRules rules = table.rules();
    List<Column> targets = new ArrayList<>();
    for (Identifier name : names) {
      Column column = table.columns().get(table.indexOf(name));
      if (targets.contains(column)) {
        throw invalid("The column '%s' is listed twice.".formatted(name.text()))
            .at(name.position());
      }
      if (rules.isIdentity(column) && !identityInsert) {
        throw invalid(
                "'%s' is an IDENTITY column. Leave it out, or run SET IDENTITY_INSERT %s ON."
                    .formatted(column.name(), table.name()))
            .at(name.position());
      }
      targets.add(column);
    }
    if (identityInsert
        && rules.identity() != null
        && targets.stream().noneMatch(rules::isIdentity)) {
      throw invalid(
          "IDENTITY_INSERT is ON for %s, so its IDENTITY column must be in the column list."
              .formatted(table.name()));
    }
    if (names.isEmpty()) {
      table.columns().stream().filter(column -> !rules.isIdentity(column)).forEach(targets::add);
    }
    return new InsertBinder(table, targets, environment);
  }

  List<Column> targets() {
    return targets;
  }

  boolean generatesIdentity() {
    return table.columns().stream().anyMatch(this::isGenerated);
  }

  TableChange change(SqlNode source) {
    return environment
        .binding()
        .descend(
            source,
            () ->
                source.getKind() == SqlKind.VALUES
                    ? values((SqlCall) source)
                    : change(QueryBinder.bind(source, environment).plan()));
  }

  TableChange change(RelNode query) {
    // The conversions join the last step, so that a final sort still orders the IDENTITY values.
    boolean trims = query instanceof Project project && project.getInput() instanceof Sort;
    List<RexNode> values = trims ? ((Project) query).getProjects() : Rex.columns(query);
    return inserting(Plans.project(trims ? query.getInput(0) : query, stored(arrange(values))));
  }

  /** One row, ready to store. No cells stand for DEFAULT VALUES. */
  List<RexNode> row(List<SqlNode> cells, ExpressionBinder expressions) {
    return stored(converted(cells, expressions));
  }

  private TableChange values(SqlCall values) {
    ExpressionBinder expressions =
        ExpressionBinder.plain(RowScope.empty(environment), environment, "VALUES");
    List<List<RexNode>> rows = new ArrayList<>();
    for (SqlNode row : values.getOperandList()) {
      rows.add(
          environment
              .binding()
              .descend(row, () -> converted(((SqlCall) row).getOperandList(), expressions)));
    }
    RelNode given = new ValueRows(environment.binding().cluster(), rows);
    return inserting(Plans.project(given, stored(Rex.columns(given))));
  }

  /** Each value converts to its column directly, not first to the type of its neighbours. */
  private List<RexNode> converted(List<SqlNode> cells, ExpressionBinder expressions) {
    List<RexNode> values;
    if (cells.isEmpty()) {
      values = targets.stream().map(columnValues::defaultOf).toList();
    } else {
      requireWidth(cells.size());
      values =
          Streams.zip(
                  cells.stream(),
                  targets.stream(),
                  (cell, column) -> columnValues.bind(cell, column, expressions))
              .toList();
    }
    return Streams.zip(
            arrange(values).stream(),
            table.columns().stream(),
            (value, column) -> Conversions.implicit(value, column.type()))
        .toList();
  }

  private List<RexNode> arrange(List<RexNode> values) {
    requireWidth(values.size());
    Map<Column, RexNode> given = new HashMap<>();
    Streams.forEachPair(targets.stream(), values.stream(), given::put);
    return table.columns().stream()
        .map(column -> given.computeIfAbsent(column, columnValues::defaultOf))
        .toList();
  }

  private List<RexNode> stored(List<RexNode> row) {
    return Streams.zip(
            row.stream(),
            table.columns().stream(),
            (value, column) ->
                isGenerated(column)
                    ? Literals.nullOf(column.type())
                    : columnValues.stored(value, column))
        .toList();
  }

  private TableChange inserting(RelNode rows) {
    return new TableChange(
        table,
        rows,
        Set.of(Modification.Effect.INSERT),
        List.of(),
        generatesIdentity(),
        false,
        new Violations(table, environment).inWrittenRows(column -> true));
  }

  private boolean isGenerated(Column column) {
    return table.rules().isIdentity(column) && !targets.contains(column);
  }

  private void requireWidth(int width) {
    if (width != targets.size()) {
      throw invalid(
          "The INSERT into %s gives %s values for %s columns%s."
              .formatted(
                  table.name(),
                  width,
                  targets.size(),
                  generatesIdentity() ? ", the IDENTITY column aside" : ""));
    }
  }

  private static SluiceException invalid(String problem) {
    return new SluiceException(ErrorCode.INVALID_QUERY, problem);
  }
}
