package dev.sluice.sqltests.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.sluice.sqltests.parquet.AwkwardFiles.Field;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Random queries give the same rows from files, which are pruned, as from a local copy of all their
 * rows. {@code -Dsluice.seed} and {@code -Dsluice.rounds} choose others, and more.
 */
class PruningPropertyTest {
  private static final long SEED = Long.getLong("sluice.seed", 6);
  private static final int ROUNDS = Integer.getInteger("sluice.rounds", 2);
  private static final int QUERIES = 30;
  private static final List<Field> COLUMNS =
      Stream.concat(AwkwardFiles.FIELDS.stream(), AwkwardFiles.KEYS.stream()).toList();

  private final Random random = new Random(SEED);

  @Test
  void pruningChangesNoAnswer() throws Exception {
    // Without a cache, each query gets a slice of just what it asks for.
    try (TwoLakes lakes = new TwoLakes(0)) {
      AwkwardFiles.write(lakes, "awkward", random);
      lakes.upload("awkward");
      for (int round = 0; round < ROUNDS; round++) {
        String table = "t" + round;
        String columns =
            COLUMNS.stream()
                .map(field -> field.name() + " " + pick(field.declared()))
                .collect(Collectors.joining(", ", "(id int, ", ")"));
        lakes.define(table, columns, "awkward");
        lakes.execute(
            "CREATE TABLE %1$s %2$s; INSERT INTO %1$s SELECT * FROM near.%1$s"
                .formatted(table, columns));
        lakes.rows("SELECT * FROM far." + table);
        long everything = lakes.lastFetched();
        for (int i = 0; i < QUERIES; i++) {
          String query = query();
          Multiset<String> expected =
              HashMultiset.create(lakes.rows(query.replace("TABLE", table)));
          for (String place : TwoLakes.PLACES) {
            Multiset<String> actual =
                HashMultiset.create(lakes.rows(query.replace("TABLE", place + "." + table)));
            assertThat(
                    Multisets.sum(
                        Multisets.difference(expected, actual),
                        Multisets.difference(actual, expected)))
                .as("rows that differ with seed %s in %s %s: %s", SEED, place, columns, query)
                .isEmpty();
          }
        }
        String rowGroups = "SELECT * FROM far." + table + " WHERE id BETWEEN 100 AND 107";
        assertThat(lakes.rows(rowGroups)).hasSize(8);
        assertThat(lakes.lastFetched()).isLessThan(everything / 10);
      }
    }
  }

  private String query() {
    String key = pick(List.of("i", "y", "day", "id"));
    String join = pick(List.of("JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"));
    Field field = pick(COLUMNS);
    return switch (random.nextInt(16)) {
      case 0, 1 ->
          "SELECT a.id, b.id FROM TABLE a %s TABLE b ON a.%s = b.%s AND %s WHERE %s"
              .formatted(join, key, key, condition(1, "a", "b"), condition(1, "a", "b"));
      case 2 ->
          "SELECT a.id, b.id FROM (SELECT * FROM TABLE a WHERE %s) a %s TABLE b ON a.id = b.id WHERE %s"
              .formatted(condition(0, "a"), join, condition(1, "b"));
      case 3 ->
          "SELECT id FROM TABLE a WHERE %s AND %s (SELECT 1 FROM TABLE b WHERE b.%s = a.%s AND %s)"
              .formatted(
                  condition(0, "a"),
                  pick(List.of("EXISTS", "NOT EXISTS")),
                  key,
                  key,
                  condition(1, "b"));
      case 4 ->
          "SELECT n FROM (SELECT %s, COUNT(*) AS n FROM TABLE GROUP BY %s(%s)) a WHERE %s"
              .formatted(field.name(), pick(List.of("", "ROLLUP")), field.name(), test("a", field));
      case 5 ->
          "SELECT id, n FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY id) AS n FROM TABLE) a WHERE "
              + condition(0, "a");
      case 6 ->
          "SELECT id FROM (SELECT TOP 70 * FROM TABLE ORDER BY id DESC) a WHERE "
              + condition(1, "a");
      case 7 ->
          "SELECT COUNT(*) FROM (SELECT TOP %s id FROM TABLE a WHERE %s) t"
              .formatted(1 + random.nextInt(60), condition(1, "a"));
      case 8 ->
          "WITH c AS (SELECT * FROM TABLE) SELECT id FROM c a WHERE %s %s SELECT id FROM c b WHERE %s"
              .formatted(
                  condition(1, "a"), pick(List.of("UNION ALL", "EXCEPT")), condition(1, "b"));
      default -> "SELECT id FROM TABLE a WHERE " + condition(random.nextInt(3), "a");
    };
  }

  private String condition(int depth, String... aliases) {
    if (depth == 0) {
      return test(pick(List.of(aliases)), pick(COLUMNS));
    }
    return "%s(%s %s %s)"
        .formatted(
            pick(List.of("", "", "NOT ")),
            condition(depth - 1, aliases),
            pick(List.of("AND", "OR")),
            condition(depth - 1, aliases));
  }

  private String test(String alias, Field field) {
    String column = alias + "." + field.name();
    String not = pick(List.of("", "", "NOT "));
    String value = pick(field.values());
    boolean isText = List.of("s", "b", "r").contains(field.name());
    if (List.of("ms", "ns").contains(field.name()) && random.nextInt(3) == 0) {
      column = "CAST(" + column + " AS date)";
      value = random.nextBoolean() ? value : "CAST(" + value + " AS datetime2)";
    }
    return switch (random.nextInt(10)) {
      case 0 -> column + " IS " + not + "NULL";
      case 1 ->
          "%s %sIN (%s, %s%s)"
              .formatted(column, not, value, pick(field.values()), pick(List.of("", "", ", NULL")));
      case 2 -> "%s %sBETWEEN %s AND %s".formatted(column, not, value, pick(field.values()));
      case 3 -> column + " IS " + not + "DISTINCT FROM " + value;
      case 4 ->
          isText
              ? "%s %sLIKE %s%s'"
                  .formatted(
                      column,
                      not,
                      value.substring(0, value.length() - 1),
                      pick(List.of("%", "_%", "%b", "")))
              : value + " > " + column;
      default -> column + pick(List.of(" = ", " = ", " <> ", " < ", " <= ", " > ", " >= ")) + value;
    };
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
