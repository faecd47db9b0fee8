package dev.sluice.sqltests.acceleration;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A random grouping of sales, perhaps joined to shops. */
record RandomRollUp(String join, List<String> conditions, List<String> keys, List<String> totals) {
  private static final List<String> JOINS =
      List.of("", "", " JOIN shops h ON h.id = s.shop", " LEFT JOIN shops h ON s.shop = h.id");
  private static final List<String> KEYS =
      List.of(
          "s.shop",
          "s.item",
          "s.qty",
          "s.qty % 2",
          "CAST(s.sold AS date)",
          "YEAR(s.sold)",
          "DATETRUNC(month, s.sold)",
          "DATEPART(week, s.sold)",
          "DATETRUNC(quarter, s.sold)",
          "DATEPART(hour, s.sold)",
          "h.region",
          "h.id");
  private static final List<String> CONDITIONS =
      List.of(
          "s.qty > 1",
          "s.qty >= 3",
          "s.qty IN (2, 3)",
          "s.qty <> 2",
          "s.qty IS NOT NULL",
          "s.item = 'ant'",
          "s.item IN ('ant', 'bee')",
          "s.shop < 3",
          "(s.shop = 1 OR s.shop = 2)",
          "s.sold >= '2024-02-01'",
          "s.sold < '2024-07-15'",
          "s.sold > '2024-02-01'",
          "1 = 0",
          "h.size > 10",
          "h.region IS NULL");
  private static final List<String> TOTALS =
      List.of(
          "COUNT(*)",
          "COUNT(s.qty)",
          "SUM(s.qty)",
          "AVG(s.qty)",
          "AVG(s.price)",
          "MIN(s.sold)",
          "SUM(s.price * s.qty)",
          "MAX(s.qty)",
          "COUNT(DISTINCT s.shop)",
          "SUM(DISTINCT s.qty)",
          "SUM(h.size)",
          "MAX(h.size)");

  static RandomRollUp view(Random random) {
    String join = JOINS.get(random.nextInt(JOINS.size()));
    return new RandomRollUp(
        join,
        some(CONDITIONS, random.nextInt(2), join, random),
        some(KEYS, random.nextInt(7), join, random),
        some(TOTALS, 5, join, random));
  }

  /** Mostly made of this one's parts, so that it often fits and often just fails to. */
  RandomRollUp similar(Random random) {
    String newJoin = random.nextInt(3) == 0 ? JOINS.get(random.nextInt(JOINS.size())) : join;
    return new RandomRollUp(
        newJoin,
        mix(conditions, random.nextInt(5) == 0 ? 0 : 1, CONDITIONS, newJoin, random),
        mix(keys, random.nextInt(7), KEYS, newJoin, random),
        mix(totals, 2, TOTALS, newJoin, random));
  }

  String sql() {
    // In a case-blind database, any spelling of a group's text may stand for it.
    List<String> items =
        Streams.concat(
                keys.stream()
                    .map(key -> key.matches("s.item|h.region") ? "RTRIM(UPPER(" + key + "))" : key),
                totals.isEmpty() ? Stream.of("COUNT(*)") : totals.stream())
            .toList();
    return IntStream.range(0, items.size())
            .mapToObj(i -> items.get(i) + " AS c" + i)
            .collect(joining(", ", "SELECT ", " FROM sales s" + join))
        + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions))
        + (keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys));
  }

  private static List<String> mix(
      List<String> own, int count, List<String> all, String join, Random random) {
    return Stream.concat(
            some(own, count, join, random).stream(),
            some(all, random.nextInt(3) == 0 ? 1 : 0, join, random).stream())
        .distinct()
        .toList();
  }

  private static List<String> some(List<String> choices, int count, String join, Random random) {
    List<String> usable = new ArrayList<>(choices);
    usable.removeIf(choice -> join.isEmpty() && choice.contains("h."));
    Collections.shuffle(usable, random);
    return usable.subList(0, Math.min(count, usable.size()));
  }
}
