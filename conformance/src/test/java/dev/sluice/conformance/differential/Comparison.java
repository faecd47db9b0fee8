package dev.sluice.conformance.differential;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.sluice.testing.Sql;
import dev.sluice.type.Collation;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;

/** Runs queries on every copy, and keeps count of what it compared. Threads may share it. */
final class Comparison {
  private static final int EXPLAIN_EVERY = 5;
  private static final Pattern REMOTE_WORK =
      Pattern.compile("\\b(WHERE|GROUP BY|DISTINCT|JOIN|UNION|LIMIT|FETCH|COUNT|SUM|MIN|MAX)\\b");

  private static final Pattern FILE_LIST = Pattern.compile("WHERE \"\\$path\"");

  private final Collation collation;
  private final Multiset<Count> counts = ConcurrentHashMultiset.create();
  private final Multiset<String> pushed = ConcurrentHashMultiset.create();
  private final Queue<String> failures = new ConcurrentLinkedQueue<>();

  enum Count {
    QUERIES,
    /** Queries whose answer has a row. */
    WITH_ROWS,
    /** Queries that were allowed to fail. */
    RISKY,
    /** Answers that were compared with the first one. */
    COMPARED,
    /** Runs of risky queries that ended in a data error. */
    EXCUSED,
    /** Queries whose plans were looked at. */
    EXPLAINED
  }

  Comparison(Collation collation) {
    this.collation = collation;
  }

  /** Prints and keeps a report if the copies disagree. */
  void check(RandomQuery query, List<String> schemas, Connection connection) {
    Map<String, String> texts = new LinkedHashMap<>();
    for (String schema : schemas) {
      texts.put(schema, Copies.hasPushdown(schema) ? query.pushedSql(schema) : query.sql(schema));
    }
    boolean foldsText = query.choosesSpelling() && !collation.isExact();
    Map<String, Outcome> outcomes = new LinkedHashMap<>();
    texts.forEach((schema, sql) -> outcomes.put(schema, Outcome.of(connection, sql, foldsText)));

    Map<String, String> problems = judge(query, outcomes);
    if (!problems.isEmpty()) {
      StringJoiner report = new StringJoiner("\n");
      report.add("Query " + query.seed() + ": " + query.pushedSql(Grammar.SOURCE));
      problems.forEach(
          (schema, problem) -> {
            report.add("  " + schema + ": " + problem);
            sent(connection, texts.get(schema)).forEach(line -> report.add("    " + line));
          });
      System.out.println(report);
      failures.add(report.toString());
    } else if (query.seed() % EXPLAIN_EVERY == 0) {
      counts.add(Count.EXPLAINED);
      texts.forEach(
          (schema, sql) -> {
            if (Copies.hasPushdown(schema)
                && sent(connection, sql).stream()
                    .map(line -> FILE_LIST.matcher(line).replaceAll(""))
                    .anyMatch(REMOTE_WORK.asPredicate())) {
              pushed.add(schema);
            }
          });
    }
  }

  /** What is wrong, by schema. The first answer that has come is the standard. */
  Map<String, String> judge(RandomQuery query, Map<String, Outcome> outcomes) {
    Map<String, String> problems = new LinkedHashMap<>();
    Outcome.Rows standard = null;
    for (Map.Entry<String, Outcome> run : outcomes.entrySet()) {
      if (run.getValue() instanceof Outcome.Failed failed) {
        if (query.mayFail() && failed.isDataError()) {
          counts.add(Count.EXCUSED);
        } else {
          problems.put(run.getKey(), failed.sqlState() + " " + failed.message());
        }
      } else if (standard == null) {
        standard = (Outcome.Rows) run.getValue();
        counts.add(Count.WITH_ROWS, standard.rows().isEmpty() ? 0 : 1);
      } else {
        counts.add(Count.COMPARED);
        ((Outcome.Rows) run.getValue())
            .difference(standard, query.ordered())
            .ifPresent(difference -> problems.put(run.getKey(), difference));
      }
    }
    counts.add(Count.QUERIES);
    counts.add(Count.RISKY, query.mayFail() ? 1 : 0);
    return problems;
  }

  int count(Count what) {
    return counts.count(what);
  }

  /**
   * Of the plans that were looked at, those that sent this copy's source more than a column list.
   */
  double pushedShare(String schema) {
    return pushed.count(schema) / (double) count(Count.EXPLAINED);
  }

  List<String> failures() {
    return List.copyOf(failures);
  }

  /** The SQL that EXPLAIN says the sources get. */
  static List<String> sent(Connection connection, String sql) {
    try {
      return Sql.rows(connection, "EXPLAIN " + sql).stream()
          .map(String::strip)
          .filter(line -> line.startsWith("SQL: "))
          .toList();
    } catch (SQLException e) {
      return List.of("(no plan)");
    }
  }

  @Override
  public String toString() {
    return counts + ", pushed " + pushed + ", failures " + failures.size();
  }
}
