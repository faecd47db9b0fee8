package dev.sluice.sql.bind;

import dev.sluice.catalog.LocalTable;
import dev.sluice.error.ErrorCode;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.TableChange;
import dev.sluice.sql.ast.Modification;
import dev.sluice.sql.expr.Comparisons;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.function.WindowFunctions;
import dev.sluice.sql.parse.support.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Binds UPDATE and DELETE as a query for the rows' ids and new values. */
final class UpdateBinder {
  /** An item of FROM. */
  private record Mention(SqlNode source, @Nullable String alias) {}

  private final Modification.Searched statement;
  private final Environment environment;

  UpdateBinder(Modification.Searched statement, Environment environment) {
    this.statement = statement;
    this.environment = environment;
  }

  TableChange bind() {
    SqlIdentifier written = statement.head().target();
    SqlNode tables = statement.from();
    Optional<SqlNode> mention = tables == null ? Optional.empty() : mentionIn(tables);
    Target target = Target.at(mention.orElse(written), environment);
    Modification.Effect effect =
        statement.assignments().isEmpty() ? Modification.Effect.DELETE : Modification.Effect.UPDATE;
    target.require(effect, Set.of());
    FromClause from = from(mention.isPresent());
    RowScope scope = new RowScope(from, environment);

    List<RexNode> old = target.columnsIn(from);
    RexNode rowId = Util.last(old);
    RelNode rows = from.plan();
    SqlNode where = statement.where();
    if (where != null) {
      rows =
          Plans.filter(rows, ExpressionBinder.plain(scope, environment, "WHERE").condition(where));
    }
    if (rowId.getType().isNullable()) {
      rows = Plans.filter(rows, Rex.isNotNull(rowId));
    }
    if (from.tables().size() > 1) {
      rows = oneRowForEach(rowId, rows);
    }
    rows =
        new RowLimits(statement.head().top(), Ordering.NONE, environment)
            .sortAndLimit(rows, List.of(), List.of());

    LocalTable table = target.table();
    Map<Integer, RexNode> assigned =
        new ColumnValues(table, environment)
            .assigned(
                statement.assignments(),
                name -> target.columnIndex(name, from),
                ExpressionBinder.plain(scope, environment, "SET"));
    List<TableChange.Violation> violations =
        assigned.isEmpty()
            ? List.of()
            : new Violations(table, environment).inWrittenRows(assigned::containsKey);
    List<RexNode> values = new ArrayList<>();
    for (int i = 0; i < table.columns().size(); i++) {
      // Only the rules look at the values that stay.
      RexNode kept = violations.isEmpty() ? Literals.nullOf(Rex.type(old.get(i))) : old.get(i);
      values.add(assigned.getOrDefault(i, kept));
    }
    target.require(effect, assigned.keySet());
    values.add(rowId);
    values.add(MergeBinder.code(effect));
    return new TableChange(
        table,
        Plans.project(rows, values),
        Set.of(effect),
        List.copyOf(assigned.keySet()),
        false,
        false,
        violations);
  }

  private FromClause from(boolean mentionsTarget) {
    FromBinder binder = new FromBinder(environment);
    SqlNode tables = statement.from();
    if (tables == null) {
      return binder.bind(statement.head().target());
    }
    FromClause from = binder.bind(tables);
    if (mentionsTarget) {
      return from;
    }
    FromClause target = binder.bind(statement.head().target());
    return target.join(
        from, Plans.join(target.plan(), from.plan(), Literals.of(true), JoinRelType.INNER));
  }

  /** Among rows with equal ids, only the first has a number that is also its rank. */
  private RelNode oneRowForEach(RexNode rowId, RelNode rows) {
    List<RexFieldCollation> order = List.of(new RexFieldCollation(rowId, Set.of()));
    List<RexNode> columns = new ArrayList<>(Rex.columns(rows));
    int width = columns.size();
    columns.add(Windows.overAllRows(WindowFunctions.ROW_NUMBER, order));
    columns.add(Windows.overAllRows(WindowFunctions.RANK, order));
    RelNode numbered = Plans.project(rows, columns);
    return Plans.filter(
        numbered,
        new Comparisons(environment.keys())
            .equal(Rex.column(numbered, width), Rex.column(numbered, width + 1)));
  }

  /**
   * The mention with the target as its alias; else the table's only one; else its only one without
   * an alias.
   */
  private Optional<SqlNode> mentionIn(SqlNode from) {
    SqlIdentifier written = statement.head().target();
    List<Mention> mentions = new ArrayList<>();
    collect(from, mentions);
    for (Mention mention : mentions) {
      if (written.isSimple() && written.getSimple().equalsIgnoreCase(mention.alias())) {
        return Optional.of(mention.source());
      }
    }
    Optional<?> table = resolve(written);
    List<Mention> same =
        mentions.stream()
            .filter(
                each ->
                    each.source() instanceof SqlIdentifier name
                        && table.isPresent()
                        && resolve(name).equals(table))
            .toList();
    List<Mention> chosen =
        same.size() <= 1 ? same : same.stream().filter(each -> each.alias() == null).toList();
    if (same.size() > 1 && chosen.size() != 1) {
      throw Nodes.error(
          written,
          ErrorCode.INVALID_QUERY,
          "The table %s is ambiguous: FROM has it more than once. Name the alias of the one to change."
              .formatted(written));
    }
    return chosen.stream().findAny().map(Mention::source);
  }

  /** The CTE, table or view. */
  private Optional<?> resolve(SqlIdentifier name) {
    Optional<?> common =
        name.isSimple() ? environment.commonTable(name.getSimple()) : Optional.empty();
    return common.isPresent()
        ? common
        : environment.binding().catalog().findRelation(Names.object(name), environment.scope());
  }

  private static void collect(SqlNode from, List<Mention> mentions) {
    if (from instanceof SqlJoin join) {
      collect(join.getLeft(), mentions);
      collect(join.getRight(), mentions);
      return;
    }
    String alias =
        from.getKind() == SqlKind.AS
            ? ((SqlCall) from).<SqlIdentifier>operand(1).getSimple()
            : null;
    mentions.add(new Mention(SqlUtil.stripAs(from), alias));
  }
}
