package dev.sluice.conformance.acceleration;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summarizingInt;

import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The queries of the model, which also define its views, each with its answer worked out in Java.
 */
enum Shape {
  TOTAL("SELECT COUNT(*) AS n, SUM(id) AS total FROM %s"),
  BY_PART("SELECT part, COUNT(*) AS n, SUM(id) AS total, MAX(id) AS most FROM %s GROUP BY part"),
  ONE_PART("SELECT COUNT(*) AS n, SUM(id) AS total FROM %s WHERE part = 'a'"),
  AVERAGE("SELECT part, AVG(id) AS mean FROM %s GROUP BY part"),
  ROLLUP("SELECT part, SUM(id) AS total FROM %s GROUP BY ROLLUP (part)"),
  BY_REGION(
      "SELECT region, SUM(id) AS total FROM %s t JOIN regions r ON r.part = t.part GROUP BY region"),
  LARGE("SELECT id, part FROM %s WHERE id >= 50"),
  LARGEST("SELECT COUNT(*) AS n, SUM(id) AS total FROM %s WHERE id > 75");

  private final String template;

  Shape(String template) {
    this.template = template;
  }

  String sql(String table) {
    return template.formatted(table);
  }

  /** The regions are by part. */
  Answer answer(Table table, Map<String, Integer> regions) {
    List<Row> read =
        table.rows().filter(row -> this != ONE_PART || row.part().equals("a")).toList();
    if (read.stream().filter(Row::isBad).count() > table.rejectLimit()) {
      return Answer.TOO_MANY_REJECTS;
    }
    List<Row> rows = read.stream().filter(row -> !row.isBad()).toList();
    return Answer.of(
        switch (this) {
          case TOTAL, ONE_PART -> countAndSum(rows.stream());
          case BY_PART ->
              groups(rows, Row::part, ids -> ids.getCount() + "|" + sum(ids) + "|" + ids.getMax());
          case AVERAGE -> groups(rows, Row::part, ids -> ids.getSum() / ids.getCount());
          case ROLLUP ->
              Stream.concat(
                  groups(rows, Row::part, Shape::sum),
                  Stream.of("NULL|" + sum(rows.stream().collect(summarizingInt(Row::id)))));
          case BY_REGION -> groups(rows, row -> regions.get(row.part()), Shape::sum);
          case LARGE ->
              rows.stream().filter(row -> row.id() >= 50).map(row -> row.id() + "|" + row.part());
          case LARGEST -> countAndSum(rows.stream().filter(row -> row.id() > 75));
        });
  }

  private static Stream<String> countAndSum(Stream<Row> rows) {
    IntSummaryStatistics ids = rows.collect(summarizingInt(Row::id));
    return Stream.of(ids.getCount() + "|" + sum(ids));
  }

  private static Stream<String> groups(
      List<Row> rows, Function<Row, Object> key, Function<IntSummaryStatistics, Object> totals) {
    return rows.stream().collect(groupingBy(key, summarizingInt(Row::id))).entrySet().stream()
        .map(group -> group.getKey() + "|" + totals.apply(group.getValue()));
  }

  private static String sum(IntSummaryStatistics ids) {
    return ids.getCount() == 0 ? "NULL" : String.valueOf(ids.getSum());
  }
}
