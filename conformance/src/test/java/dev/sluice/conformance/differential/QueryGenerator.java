package dev.sluice.conformance.differential;

import static java.util.stream.Collectors.joining;

import dev.sluice.conformance.differential.Numeric.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Whole queries with exactly one right answer: limits follow a total order, sums of floats are
 * exact, and text that stands for a group is only compared or returned.
 */
final class QueryGenerator {
  /** More than a join of three tables has. */
  private static final double MOST_ROWS = 1e6;

  private final Dice dice;
  private final Grammar single;
  private boolean ordered;
  private boolean choosesSpelling;

  private QueryGenerator(Dice dice) {
    this.dice = dice;
    this.single = new Grammar(dice, List.of("a"));
  }

  static RandomQuery generate(long seed) {
    Dice dice = new Dice(seed);
    QueryGenerator generator = new QueryGenerator(dice);
    String sql = generator.query();
    return new RandomQuery(
        seed,
        sql,
        generator.ordered,
        dice.mayFail(sql),
        generator.choosesSpelling,
        dice.percent(40));
  }

  /** FROM and WHERE clauses, and the expressions that they allow. */
  private record Rows(String clauses, Grammar grammar) {}

  private String query() {
    int shape = dice.below(100);
    if (shape < 40) {
      return plain();
    }
    choosesSpelling = true;
    if (shape < 70) {
      return grouped();
    }
    if (shape < 80) {
      return distinct();
    }
    return shape < 92 ? setOperation() : overGroups();
  }

  private String plain() {
    Rows rows = rows();
    Grammar grammar = rows.grammar();
    List<String> items = new ArrayList<>(grammar.keys());
    items.addAll(dice.some(3, () -> grammar.value(grammar.family(), 2)));
    if (dice.percent(8)) {
      items.add(
          "(SELECT COUNT(*) FROM %s q WHERE %s)".formatted(grammar.table(25), grammar.link("q")));
    }
    String body = named(items) + rows.clauses();
    ordered = dice.percent(40);
    return ordered ? sorted("SELECT ", body, totalOrder(grammar)) : "SELECT " + body;
  }

  private String distinct() {
    Rows rows = rows();
    List<String> items = dice.some(2, () -> rows.grammar().value(single.family(), 1));
    return perhapsSorted("SELECT DISTINCT ", named(items) + rows.clauses(), items.size());
  }

  private String grouped() {
    Rows rows = rows();
    Grammar grammar = rows.grammar();
    List<String> keys =
        dice.percent(20)
            ? List.of()
            : dice.some(2, () -> grammar.value(grammar.family(), dice.below(2))).stream()
                .distinct()
                .toList();
    List<String> items = new ArrayList<>(keys);
    items.addAll(dice.some(3, () -> aggregate(grammar)));
    String body = named(items) + rows.clauses();
    if (!keys.isEmpty()) {
      String list = String.join(", ", keys);
      body += " GROUP BY " + (dice.percent(5) ? "ROLLUP (" + list + ")" : list);
    }
    if (dice.percent(25)) {
      body +=
          " HAVING %s %s %s"
              .formatted(
                  numericAggregate(grammar),
                  new Conditions(grammar, dice).comparison(),
                  dice.pick("0", "1", "2", "2.5"));
    }
    return perhapsSorted("SELECT ", body, items.size());
  }

  /** Groups that are joined or aggregated again. */
  private String overGroups() {
    Rows rows = rows();
    Family family = single.family();
    String key = rows.grammar().value(family, dice.below(2));
    String groups =
        "(SELECT %s AS grouped, COUNT(*) AS members, %s AS measure%s GROUP BY %s) g"
            .formatted(key, numericAggregate(rows.grammar()), rows.clauses(), key);
    if (dice.percent(40)) {
      return "SELECT members, COUNT(grouped) AS c1, MAX(measure) AS c2 FROM %s GROUP BY members"
          .formatted(groups);
    }
    return "SELECT z.id, g.grouped, g.members, g.measure FROM %s %s %s z ON g.grouped = %s"
        .formatted(groups, joinKind(), single.table(40), single.over("z").column(family));
  }

  private String setOperation() {
    List<Family> families = dice.some(2, single::family);
    StringBuilder sql = new StringBuilder(branch(families, 0));
    for (String operator :
        dice.some(2, () -> dice.pick("UNION", "UNION ALL", "UNION ALL", "INTERSECT", "EXCEPT"))) {
      sql.append(' ').append(operator).append(' ').append(branch(families, 20));
    }
    return switch (dice.below(4)) {
      case 0 -> "SELECT c0, COUNT(*) AS members FROM (" + sql + ") x GROUP BY c0";
      case 1 -> perhapsSorted("SELECT ", "* FROM (" + sql + ") x", families.size());
      default -> sql.toString();
    };
  }

  private String branch(List<Family> families, int lakePercent) {
    List<String> items = families.stream().map(each -> single.value(each, dice.below(2))).toList();
    String where = dice.percent(50) ? " WHERE " + single.condition(1) : "";
    return "SELECT " + named(items) + " FROM " + single.table(lakePercent) + " a" + where;
  }

  private Rows rows() {
    List<String> aliases = new ArrayList<>(List.of("a"));
    StringBuilder clauses = new StringBuilder(" FROM " + relation(0) + " a");
    int joins = dice.pick(0, 0, 0, 0, 0, 1, 1, 1, 1, 2);
    for (String alias : List.of("b", "e").subList(0, joins)) {
      String on = new Grammar(dice, List.copyOf(aliases)).link(alias);
      aliases.add(alias);
      if (dice.percent(30)) {
        on += (dice.percent(85) ? " AND " : " OR ") + single.over("a", alias).condition(1);
      }
      clauses.append(" %s %s %s ON %s".formatted(joinKind(), relation(45), alias, on));
    }
    Grammar grammar = new Grammar(dice, aliases);
    if (dice.percent(15)) {
      String subquery = new Conditions(grammar, dice).subquery();
      clauses.append(" WHERE ").append(subquery);
      if (dice.percent(40)) {
        clauses.append(dice.pick(" AND ", " OR ")).append(grammar.condition(1));
      }
    } else if (dice.percent(joins == 0 ? 80 : 50)) {
      clauses.append(" WHERE ").append(grammar.condition(2));
    }
    return new Rows(clauses.toString(), grammar);
  }

  /** A table, or some of its rows. */
  private String relation(int lakePercent) {
    String body = "* FROM " + single.table(lakePercent) + " a";
    return switch (dice.below(14)) {
      case 0 -> "(SELECT " + body + " WHERE " + single.condition(1) + ")";
      case 1 -> "(" + limited("SELECT ", body, totalOrder(single)) + ")";
      default -> single.table(lakePercent);
    };
  }

  private String joinKind() {
    return dice.pick("JOIN", "JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN");
  }

  private String aggregate(Grammar grammar) {
    if (dice.percent(70)) {
      return numericAggregate(grammar);
    }
    Family family = dice.pick(Family.TEXT, Family.TEXT, Family.TEMPORAL);
    return dice.pick("MIN", "MAX") + "(" + grammar.value(family, dice.below(2)) + ")";
  }

  private String numericAggregate(Grammar grammar) {
    String distinct = dice.percent(25) ? "DISTINCT " : "";
    return switch (dice.below(7)) {
      case 0 -> dice.pick("COUNT(*)", "COUNT(*)", "COUNT_BIG(*)");
      case 1, 2 -> "COUNT(" + distinct + grammar.value(grammar.family(), dice.below(2)) + ")";
      case 3 -> dice.pick("MIN", "MAX") + "(" + grammar.numbers().any(1) + ")";
      default -> dice.pick("SUM", "SUM", "AVG") + "(" + distinct + summable(grammar) + ")";
    };
  }

  private String summable(Grammar grammar) {
    Numeric number = grammar.numbers().any(dice.below(3));
    if (number.kind() == Kind.FLOAT) {
      return grammar.alias() + "." + AwkwardColumn.F;
    }
    return Kind.BIGINT.holds(number.bound() * MOST_ROWS) || dice.risk()
        ? number.sql()
        : grammar.alias() + "." + dice.pick(AwkwardColumn.N, AwkwardColumn.RATE);
  }

  private List<String> totalOrder(Grammar grammar) {
    List<String> keys = new ArrayList<>();
    if (dice.percent(85)) {
      keys.add(grammar.value(grammar.family(), dice.below(2)));
    }
    keys.addAll(grammar.keys());
    return keys.stream().distinct().toList();
  }

  /** Sorts by every column, so that rows which tie cannot be told apart. */
  private String perhapsSorted(String select, String body, int width) {
    ordered = dice.percent(35);
    List<String> columns =
        new ArrayList<>(IntStream.range(0, width).mapToObj(i -> "c" + i).toList());
    Collections.rotate(columns, dice.below(width));
    return ordered ? sorted(select, body, columns) : select + body;
  }

  private String sorted(String select, String body, List<String> keys) {
    return dice.percent(70) ? limited(select, body, keys) : select + body + orderBy(keys);
  }

  private String limited(String select, String body, List<String> keys) {
    String count = dice.pick("1", "3", "7", "15");
    if (dice.percent(60)) {
      return select + "TOP " + count + " " + body + orderBy(keys);
    }
    String fetch = dice.percent(75) ? " FETCH NEXT " + count + " ROWS ONLY" : "";
    return select + body + orderBy(keys) + " OFFSET " + dice.pick("0", "1", "4") + " ROWS" + fetch;
  }

  private String orderBy(List<String> keys) {
    return keys.stream()
        .map(key -> key + dice.pick("", " DESC"))
        .collect(joining(", ", " ORDER BY ", ""));
  }

  private static String named(List<String> items) {
    return IntStream.range(0, items.size())
        .mapToObj(index -> items.get(index) + " AS c" + index)
        .collect(joining(", "));
  }
}
