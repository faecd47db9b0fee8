package dev.sluice.sql.bind;

import dev.sluice.catalog.LocalTable;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.TableChange;
import dev.sluice.sql.ast.Modification;
import dev.sluice.sql.ast.Modification.Effect;
import dev.sluice.sql.ast.Modification.When;
import dev.sluice.sql.expr.Comparisons;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.parse.support.Calls;
import dev.sluice.sql.parse.support.Names;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.util.Util;

/**
 * Binds MERGE as one join of source and target. Each pair gets the number of the first WHEN that
 * applies to it, and that number chooses its values.
 */
final class MergeBinder {
  private static final BoundQuery.Output HIDDEN = new BoundQuery.Output("", null);

  private final Modification.Merge merge;
  private final Environment environment;
  private final Target target;
  private final boolean identityInsert;
  private final FromClause source;
  private final FromClause joined;
  private final Set<Integer> updatedColumns = new TreeSet<>();
  private boolean generatesIdentity;

  MergeBinder(
      Modification.Merge merge, Environment environment, Predicate<LocalTable> identityInsert) {
    this.merge = merge;
    this.environment = environment;
    SqlIdentifier name = merge.head().target();
    if (name.isSimple() && environment.commonTable(name.getSimple()).isPresent()) {
      throw Nodes.unsupported(name, "MERGE into a CTE");
    }
    this.identityInsert = identityInsert.test(Target.table(Names.object(name), environment));
    this.target = Target.at(name, environment);
    merge.clauses().forEach(clause -> target.require(clause.effect(), Set.of()));

    this.source = marked(new FromBinder(environment).bind(merge.source()));
    this.joined = join();
  }

  static RexNode code(Effect effect) {
    return Literals.of(effect.code());
  }

  TableChange bind() {
    RelNode rows = chooseClauses();
    RexNode clause = Rex.column(rows, joined.plan().getRowType().getFieldCount());
    List<List<RexNode>> outcomes = merge.clauses().stream().map(this::outcome).toList();
    List<RexNode> tests =
        IntStream.range(0, outcomes.size() - 1)
            .mapToObj(
                number -> new Comparisons(environment.keys()).equal(clause, Literals.of(number)))
            .toList();
    Set<Effect> effects = merge.clauses().stream().map(When::effect).collect(Collectors.toSet());
    boolean onlyInserts = effects.equals(Set.of(Effect.INSERT));
    LocalTable table = target.table();
    List<RexNode> values = new ArrayList<>();
    for (int i = 0; i < table.columns().size() + (onlyInserts ? 0 : 2); i++) {
      int column = i;
      List<RexNode> choices = outcomes.stream().map(outcome -> outcome.get(column)).toList();
      values.add(tests.isEmpty() ? choices.get(0) : Rex.caseOf(tests, choices));
    }
    return new TableChange(
        table,
        Plans.project(rows, values),
        effects,
        List.copyOf(updatedColumns),
        generatesIdentity,
        !onlyInserts,
        new Violations(table, environment)
            .inWrittenRows(
                column -> effects.contains(Effect.INSERT) || updatedColumns.contains(column)));
  }

  /** Adds a last column that is NULL only where an outer join found no source row. */
  private static FromClause marked(FromClause source) {
    List<RexNode> columns = new ArrayList<>(Rex.columns(source.plan()));
    columns.add(Literals.of(1));
    List<FromClause.Table> tables = new ArrayList<>(source.tables());
    tables.add(new FromClause.Table(List.of(), List.of(HIDDEN)));
    return new FromClause(Plans.project(source.plan(), columns), tables);
  }

  private FromClause join() {
    SqlIdentifier name = merge.head().target();
    SqlIdentifier alias = merge.alias();
    FromClause table =
        new FromBinder(environment)
            .bind(alias == null ? name : Calls.alias(name, alias, List.of()));
    FromClause pairs =
        source.join(
            table, Plans.join(source.plan(), table.plan(), Literals.of(true), JoinRelType.INNER));
    RexNode on =
        ExpressionBinder.plain(new RowScope(pairs, environment), environment, "ON")
            .condition(merge.on());
    JoinRelType type = JoinRelType.INNER;
    for (When clause : merge.clauses()) {
      type =
          switch (clause.match()) {
            case BOTH -> type;
            case SOURCE_ONLY -> type.generatesNullsOnLeft() ? JoinRelType.FULL : JoinRelType.LEFT;
            case TARGET_ONLY -> type.generatesNullsOnRight() ? JoinRelType.FULL : JoinRelType.RIGHT;
          };
    }
    return new FromClause(Plans.join(source.plan(), table.plan(), on, type), pairs.tables());
  }

  /** The pairs that some WHEN applies to, each followed by its number. */
  private RelNode chooseClauses() {
    RexNode sourceMark = Rex.column(joined.plan(), source.plan().getRowType().getFieldCount() - 1);
    RexNode rowId = Util.last(target.columnsIn(joined));
    List<RexNode> conditions = new ArrayList<>();
    List<RexNode> numbers = new ArrayList<>();
    for (When clause : merge.clauses()) {
      RexNode matches =
          switch (clause.match()) {
            case BOTH -> Rex.and(List.of(Rex.isNotNull(sourceMark), Rex.isNotNull(rowId)));
            case SOURCE_ONLY -> Rex.isNull(rowId);
            case TARGET_ONLY -> Rex.isNull(sourceMark);
          };
      SqlNode condition = clause.condition();
      // CASE, so that a condition that can fail is not tried on pairs of another kind.
      conditions.add(
          condition == null
              ? matches
              : Rex.caseOf(
                  List.of(matches),
                  List.of(expressions(clause).condition(condition), Literals.of(false))));
      numbers.add(Literals.of(numbers.size()));
    }
    numbers.add(Literals.nullOf(DataType.INT));
    List<RexNode> columns = new ArrayList<>(Rex.columns(joined.plan()));
    columns.add(Rex.caseOf(conditions, numbers));
    RelNode numbered = Plans.project(joined.plan(), columns);
    return new RowLimits(merge.head().top(), Ordering.NONE, environment)
        .sortAndLimit(
            Plans.filter(numbered, Rex.isNotNull(Rex.column(numbered, columns.size() - 1))),
            List.of(),
            List.of());
  }

  /** The row as the clause leaves it, its id, and the effect. */
  private List<RexNode> outcome(When clause) {
    List<RexNode> values = new ArrayList<>(target.columnsIn(joined));
    LocalTable table = target.table();
    if (clause.effect() == Effect.INSERT) {
      InsertBinder insert =
          InsertBinder.listing(table, clause.columns(), identityInsert, environment);
      generatesIdentity = insert.generatesIdentity();
      Collections.copy(values, insert.row(clause.values(), expressions(clause)));
    } else {
      Map<Integer, RexNode> assigned =
          new ColumnValues(table, environment)
              .assigned(
                  clause.assignments(),
                  name -> target.columnIndex(name, joined),
                  expressions(clause));
      target.require(clause.effect(), assigned.keySet());
      assigned.forEach(values::set);
      updatedColumns.addAll(assigned.keySet());
    }
    values.add(code(clause.effect()));
    return values;
  }

  /** A clause for rows without a match sees only the side that is there. */
  private ExpressionBinder expressions(When clause) {
    List<FromClause.Table> visible =
        switch (clause.match()) {
          case BOTH -> joined.tables();
          case SOURCE_ONLY -> source.tables();
          case TARGET_ONLY ->
              List.of(
                  new FromClause.Table(
                      List.of(),
                      Collections.nCopies(source.plan().getRowType().getFieldCount(), HIDDEN)),
                  target.in(joined));
        };
    return ExpressionBinder.plain(
        new RowScope(new FromClause(joined.plan(), visible), environment), environment, "MERGE");
  }
}
