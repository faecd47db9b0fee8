package dev.sluice.plan.remote;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.database.RemoteColumn;
import dev.sluice.database.RemoteTable;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.OuterRow;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.type.TSqlTypeFactory;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * A SELECT for a source, built a step at a time. Each step returns a new one, or throws {@link
 * Unsendable}. Steps share one SELECT where SQL's order of clauses allows, and nest otherwise.
 */
public final class RemoteSelect {
  /** A longer term gets a name before it is used again. */
  private static final int LONGEST_INLINED = 400;

  private final Dialect dialect;
  private final Supplier<String> aliases;
  private final String from;
  private final List<Term> columns;
  private final List<String> conditions;

  /** GROUP BY, ORDER BY and the limit. */
  private final String tail;

  private final Stage stage;

  /** The last clause that is in use. */
  private enum Stage {
    TABLE,
    /** Or its WHERE clause holds a subquery, which must not move into an ON. */
    JOINED,
    GROUPED,
    LIMITED
  }

  private RemoteSelect(
      Dialect dialect,
      Supplier<String> aliases,
      String from,
      List<Term> columns,
      List<String> conditions,
      String tail,
      Stage stage) {
    this.dialect = dialect;
    this.aliases = aliases;
    this.from = from;
    this.columns = columns;
    this.conditions = conditions;
    this.tail = tail;
    this.stage = stage;
  }

  /**
   * Reads columns of a table.
   *
   * @param keyColumn the first of the primary key, or empty
   * @param aliases gives names that are unique in the statement
   */
  public static RemoteSelect of(
      Dialect dialect,
      RemoteTable table,
      List<RemoteColumn> read,
      String keyColumn,
      Supplier<String> aliases) {
    String alias = aliases.get();
    List<Term> terms = new ArrayList<>();
    for (RemoteColumn column : read) {
      String name = alias + "." + column.quotedName();
      // Under a cast, such as of an enum, the bare column is of another type. SQLite's is a check.
      boolean comparesBare =
          column.valueSql().equals(column.quotedName()) || dialect instanceof SqliteDialect;
      Term.Bare bare = comparesBare ? new Term.Bare(name, column.name().equals(keyColumn)) : null;
      terms.add(
          new Term(
              column.valueSql().replace(column.quotedName(), name),
              column.type(),
              column.exact(),
              column.nullable(),
              Term.Form.COLUMN,
              bare));
    }
    return new RemoteSelect(
        dialect, aliases, table.quotedName() + " " + alias, terms, List.of(), "", Stage.TABLE);
  }

  public String sql() {
    return columns.stream().map(Term::sql).collect(joining(", ", "SELECT ", body()));
  }

  public RemoteSelect project(List<RexNode> values) {
    boolean computes =
        values.stream().anyMatch(value -> Conversions.underlyingColumn(value).isEmpty());
    // Databases differ in what may be computed from a grouped expression, and computing beside a
    // limit could fail on rows that it leaves out.
    boolean nests = computes && (stage.compareTo(Stage.GROUPED) >= 0 || hasLongTerm());
    RemoteSelect input = nests ? nested() : this;
    return input.withColumns(values.stream().map(input.translator()::select).toList());
  }

  public RemoteSelect filter(RexNode condition) {
    RemoteSelect input = ungrouped();
    return input.withConditions(both(input.translator(), condition));
  }

  /**
   * For a condition that may hold subqueries.
   *
   * @param leaves gives the SELECT of a plan's step, if the same source computes it
   */
  public RemoteSelect filter(RexNode condition, Function<RelNode, Optional<RemoteSelect>> leaves) {
    if (!dialect.takesSubqueries() || !Rex.involvesSubquery(condition)) {
      return filter(condition);
    }
    RemoteSelect input = ungrouped();
    String sql =
        new Translator(dialect, input.columns, new Subqueries(leaves), null).condition(condition);
    List<String> all = concat(input.conditions, List.of(sql));
    return new RemoteSelect(dialect, aliases, input.from, input.columns, all, "", Stage.JOINED);
  }

  /** For the WHERE clause of a subquery. */
  RemoteSelect filterByOuterRow(RexNode condition, Function<OuterRow.Value, Term> outerRow) {
    return withConditions(
        List.of(new Translator(dialect, columns, null, outerRow).condition(condition)));
  }

  /** With each column as it is compared. */
  String keySql() {
    return named(translator()::key);
  }

  /** Keeps at least the rows that pass a condition which cannot be sent exactly, if it can. */
  public RemoteSelect narrow(RexNode condition) {
    return stage.compareTo(Stage.GROUPED) >= 0
        ? this
        : withConditions(translator().widerCondition(condition).stream().toList());
  }

  /** The group's columns, then the calls. */
  public RemoteSelect aggregate(List<Integer> groupColumns, List<AggregateCall> calls) {
    boolean byConstant =
        groupColumns.stream().anyMatch(index -> columns.get(index).form() == Term.Form.CONSTANT);
    RemoteSelect input = byConstant ? nested() : ungrouped();
    Translator translator = input.translator();
    List<Term> terms = new ArrayList<>();
    for (int index : groupColumns) {
      Term key = input.columns.get(index);
      // A bare column keeps its statistics and its index.
      boolean isBare = key.bare() != null && dialect.groupsBareTextExactly();
      terms.add(
          Term.computed(isBare ? key.requireExact().sql() : translator.sortable(key), key.type()));
    }
    String groupBy =
        terms.isEmpty()
            ? ""
            : terms.stream().map(Term::sql).distinct().collect(joining(", ", " GROUP BY ", ""));
    calls.forEach(call -> terms.add(input.aggregateTerm(call)));
    if (terms.isEmpty()) {
      throw dialect.refuse("HAVING without an aggregate");
    }

    return new RemoteSelect(
        dialect, aliases, input.from, terms, input.conditions, groupBy, Stage.GROUPED);
  }

  public RemoteSelect limit(List<RelFieldCollation> order, long offset, long fetch) {
    RemoteSelect input =
        stage == Stage.LIMITED || (stage == Stage.GROUPED && !order.isEmpty()) ? nested() : this;
    Translator translator = input.translator();
    Map<String, String> keys = new LinkedHashMap<>();
    for (RelFieldCollation key : order) {
      Term term = input.columns.get(key.getFieldIndex());
      if (term.form() != Term.Form.CONSTANT) {
        boolean nullsFirst = key.nullDirection == RelFieldCollation.NullDirection.FIRST;
        keys.putIfAbsent(
            term.sql(),
            dialect.sortKey(
                translator.sortable(term),
                key.direction.isDescending(),
                nullsFirst,
                term.nullable()));
      }
    }
    String end = input.tail + dialect.limit(String.join(", ", keys.values()), offset, fetch);
    return new RemoteSelect(
        dialect, aliases, input.from, input.columns, input.conditions, end, Stage.LIMITED);
  }

  /** This side's columns, then the other's. The type is INNER, LEFT or RIGHT. */
  public RemoteSelect join(RemoteSelect other, JoinRelType type, List<RexNode> on) {
    boolean swapped = type == JoinRelType.RIGHT;
    boolean outer = type != JoinRelType.INNER;
    RemoteSelect kept = (swapped ? other : this).ungrouped();
    RemoteSelect added = swapped ? this : other;
    if (added.stage != Stage.TABLE
        || kept.usesAliasOf(added)
        || (outer && added.columns.stream().anyMatch(term -> term.form() != Term.Form.COLUMN))) {
      added = added.nested();
    }
    List<Term> matched = outer ? added.columns.stream().map(Term::orNull).toList() : added.columns;
    List<Term> terms = swapped ? concat(matched, kept.columns) : concat(kept.columns, matched);
    Translator translator = new Translator(dialect, terms);
    List<String> tests =
        concat(
            on.stream().flatMap(condition -> both(translator, condition).stream()).toList(),
            added.conditions);
    String joined =
        kept.from
            + (outer ? " LEFT JOIN " : " JOIN ")
            + added.from
            + " ON "
            + (tests.isEmpty() ? "1 = 1" : String.join(" AND ", tests));
    return new RemoteSelect(dialect, aliases, joined, terms, kept.conditions, "", Stage.JOINED);
  }

  /** Whether the source can find the matches of two columns without trying every pair. */
  public boolean joinsQuickly(int column, RemoteSelect other, int otherColumn) {
    if (dialect.hasHashJoin()) {
      return true;
    }
    Term.Bare own = columns.get(column).bare();
    Term.Bare others = other.columns.get(otherColumn).bare();
    boolean usesIndex =
        own != null && others != null && !columns.get(column).type().kind().isText();
    return usesIndex
        && (dialect.indexesJoinsItself()
            || requireNonNull(own).isKey()
            || requireNonNull(others).isKey());
  }

  public static RemoteSelect unionAll(List<RemoteSelect> selects) {
    RemoteSelect first = selects.get(0);
    List<String> branches = new ArrayList<>();
    for (RemoteSelect select : selects) {
      RemoteSelect branch = select.stage == Stage.LIMITED ? select.nested() : select;
      branches.add(branch.named(branch.translator()::key));
    }
    String alias = first.aliases.get();
    List<Term> terms = new ArrayList<>();
    for (int i = 0; i < first.columns.size(); i++) {
      int index = i;
      DataType longest =
          selects.stream()
              .map(select -> select.columns.get(index).type())
              .max(Comparator.comparing(DataType::precision))
              .orElseThrow();
      terms.add(Term.computed("", longest).renamed(alias + ".c" + i));
    }
    String source = "(" + String.join(" UNION ALL ", branches) + ") " + alias;
    return new RemoteSelect(
        first.dialect, first.aliases, source, terms, List.of(), "", Stage.TABLE);
  }

  private Term aggregateTerm(AggregateCall call) {
    DataType type = TSqlTypeFactory.dataType(call.getType());
    if (call.getArgList().isEmpty()) {
      return Term.computed(dialect.count("*"), type);
    }
    Term term = columns.get(call.getArgList().get(0));
    String operand =
        call.isDistinct() ? "DISTINCT " + translator().sortable(term) : term.requireExact().sql();
    SqlKind kind = call.getAggregation().getKind();
    if ((kind == SqlKind.MIN || kind == SqlKind.MAX) && type.kind() != TypeKind.BIT) {
      return Term.computed(kind + "(" + translator().key(term) + ")", term.type());
    }
    return switch (kind) {
      case COUNT -> Term.computed(dialect.count(operand), type);
      case SUM -> Term.computed(dialect.sum(operand, type), type);
      default -> throw dialect.refuse(call.getAggregation().getName());
    };
  }

  /** The exact condition, after a wider one if that differs. */
  private static List<String> both(Translator translator, RexNode condition) {
    String exact = translator.condition(condition);
    return Stream.concat(translator.widerCondition(condition).stream(), Stream.of(exact))
        .distinct()
        .toList();
  }

  /** As when a common table expression is joined to itself. The other reads one table. */
  private boolean usesAliasOf(RemoteSelect other) {
    return (from + " ").contains(other.from.substring(other.from.lastIndexOf(' ')) + " ");
  }

  private boolean hasLongTerm() {
    return columns.stream().anyMatch(term -> term.sql().length() > LONGEST_INLINED);
  }

  private RemoteSelect ungrouped() {
    return stage.compareTo(Stage.GROUPED) >= 0 ? nested() : this;
  }

  RemoteSelect nested() {
    String alias = aliases.get();
    List<Term> terms =
        IntStream.range(0, columns.size())
            .mapToObj(i -> columns.get(i).renamed(alias + ".c" + i))
            .toList();
    return new RemoteSelect(
        dialect, aliases, "(" + named(Term::sql) + ") " + alias, terms, List.of(), "", Stage.TABLE);
  }

  private String named(Function<Term, String> value) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> value.apply(columns.get(i)) + " AS c" + i)
        .collect(joining(", ", "SELECT ", body()));
  }

  private String body() {
    return " FROM "
        + from
        + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions))
        + tail;
  }

  private RemoteSelect withColumns(List<Term> terms) {
    return new RemoteSelect(dialect, aliases, from, terms, conditions, tail, stage);
  }

  private RemoteSelect withConditions(List<String> added) {
    return new RemoteSelect(
        dialect, aliases, from, columns, concat(conditions, added), tail, stage);
  }

  private Translator translator() {
    return new Translator(dialect, columns);
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
