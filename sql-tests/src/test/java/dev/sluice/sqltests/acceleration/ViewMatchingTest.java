package dev.sluice.sqltests.acceleration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.io.Resources;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which queries a view answers. The cases are in {@code views/matching.txt}. */
class ViewMatchingTest {
  private static final String TABLES =
      """
      CREATE TABLE shops (id int, region varchar(10), size int);
      INSERT shops VALUES (1, 'north', 10), (2, 'south', 20), (2, 'South ', 25), (3, NULL, 30), (9, 'west', 1);
      CREATE TABLE sales (shop int, item varchar(10), sold datetime2(3), qty int, price decimal(9,2));
      WITH n AS (SELECT 0 AS i UNION ALL SELECT i + 1 FROM n WHERE i < 99)
      INSERT sales
      SELECT NULLIF(i % 5, 4), CHOOSE(i % 4 + 1, 'ant', 'Ant', 'bee', NULL),
             DATEADD(hour, i * 175 - i % 2 * 170, CAST('2023-11-30' AS datetime2(3))), NULLIF(i % 7, 0), i * 1.25
      FROM n
      """;

  private static TestGateway gateway;

  @BeforeAll
  static void startGateway() throws IOException {
    gateway = TestGateway.start();
  }

  @AfterAll
  static void stopGateway() throws IOException {
    gateway.close();
  }

  /** A paragraph is a view's query and then queries: "+ query", or "- query => why not". */
  @TestFactory
  Stream<DynamicTest> cases() throws IOException, SQLException {
    Twins twins = twins("");
    String text = Resources.toString(Resources.getResource("views/matching.txt"), UTF_8);
    return Stream.of(text.split("\n\n"))
        .map(paragraph -> paragraph.lines().toList())
        .map(lines -> DynamicTest.dynamicTest(lines.get(0), () -> check(twins, lines)));
  }

  private static void check(Twins twins, List<String> lines) throws SQLException {
    twins.execute("DROP VIEW IF EXISTS v", "CREATE MATERIALIZED VIEW v AS " + lines.get(1));
    for (String line : lines.subList(2, lines.size())) {
      String[] parts = line.substring(2).split(" => ");
      assertThat(twins.agree(parts[0]).view())
          .as(line)
          .isEqualTo(parts.length == 1 ? "dbo.v" : null);
      assertThat(Sql.rows(twins.fast, "EXPLAIN " + parts[0]))
          .as(line)
          .contains(
              "Materialized view dbo.v: " + (parts.length == 1 ? "used" : "not used: " + parts[1]));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "COLLATE SQL_Latin1_General_CP1_CI_AS"})
  void randomViewsNeverChangeRandomQueries(String collation) throws SQLException {
    Random random = new Random(Long.getLong("sluice.seed", 7));
    int rounds = Integer.getInteger("sluice.rounds", 5);
    int answered = 0;
    try (Twins twins = twins(collation)) {
      for (int round = 0; round < rounds; round++) {
        RandomRollUp view = RandomRollUp.view(random);
        twins.execute("DROP VIEW IF EXISTS v", "CREATE MATERIALIZED VIEW v AS " + view.sql());
        for (int i = 0; i < 8; i++) {
          try {
            answered += twins.agree(view.similar(random).sql()).view() == null ? 0 : 1;
          } catch (AssertionError | SQLException e) {
            throw new AssertionError("With the view " + view.sql(), e);
          }
        }
      }
    }
    assertThat(answered).isGreaterThan(rounds);
  }

  @Test
  void valuesThatCompareEqualDoNotStandForEachOther() throws SQLException {
    try (Twins twins = twins("COLLATE SQL_Latin1_General_CP1_CI_AS")) {
      String join = " FROM pairs WHERE a = b AND x = y";
      twins.execute(
          """
          CREATE TABLE pairs (a varchar(5), b varchar(5), x datetimeoffset, y datetimeoffset);
          INSERT pairs VALUES ('ant', 'ANT ', '2024-01-01 12:00 +00:00', '2024-01-01 13:00 +01:00')
          """,
          "CREATE MATERIALIZED VIEW same AS SELECT a, x" + join,
          "CREATE MATERIALIZED VIEW other AS SELECT item, qty FROM sales WHERE item <> 'ant' AND qty > 2");
      assertThat(twins.agree("SELECT a, x" + join).view()).isEqualTo("dbo.same");
      for (String query :
          List.of(
              "SELECT b" + join,
              "SELECT y" + join,
              "SELECT qty FROM sales WHERE item = 'ANT ' AND qty > 2",
              "SELECT qty FROM sales WHERE item <> 'ant' AND qty >= CAST(2.5 AS int)")) {
        assertThat(twins.agree(query).view()).as(query).isNull();
      }
    }
  }

  @Test
  void takesTheSmallestView() throws SQLException {
    try (Twins twins = twins("")) {
      twins.execute(
          "CREATE MATERIALIZED VIEW fine AS SELECT shop, item, SUM(qty) q FROM sales GROUP BY shop, item",
          "CREATE MATERIALIZED VIEW coarse AS SELECT shop, SUM(qty) q FROM sales GROUP BY shop");
      String query = "SELECT SUM(qty) FROM sales";
      assertThat(twins.agree(query).view()).isEqualTo("dbo.coarse");
      assertThat(Sql.rows(twins.fast, "EXPLAIN " + query))
          .contains("Materialized view dbo.fine: not used: another is cheaper")
          .anyMatch(line -> line.endsWith("Read dbo.coarse (materialized view, 5 rows)"));
      assertThat(twins.agree(query + " OPTION (EXPAND VIEWS)").view()).isNull();
      twins.execute("ALTER MATERIALIZED VIEW coarse DISABLE");
      assertThat(twins.agree(query).view()).isEqualTo("dbo.fine");
      assertThat(twins.status("coarse", "state, row_count, hits")).isEqualTo("DISABLED|NULL|1");
      twins.execute("ALTER MATERIALIZED VIEW coarse REBUILD");
      assertThat(twins.agree(query).view()).isEqualTo("dbo.coarse");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "COLLATE SQL_Latin1_General_CP1_CI_AS"})
  void recommendedViewsGetUsed(String collation) throws SQLException {
    try (Twins twins = twins(collation)) {
      for (String query :
          List.of(
              "SELECT YEAR(sold), AVG(price * (1 - qty)), COUNT(DISTINCT shop) FROM sales WHERE item = 'ant' AND sold >= '2024-01-01' GROUP BY YEAR(sold)",
              "SELECT DATEPART(hour, sold), SUM(CASE WHEN qty > 2 THEN price ELSE 0 END) FROM sales WHERE price > 10.5 GROUP BY DATEPART(hour, sold)",
              "SELECT h.region, MAX(s.sold) FROM sales s JOIN shops h ON h.id = s.shop LEFT JOIN shops o ON o.size = s.qty WHERE o.id IS NULL GROUP BY h.region")) {
        List<String> lines = Sql.rows(twins.fast, "EXPLAIN WITH_RECOMMENDATIONS " + query);
        assertThat(Iterables.getLast(lines)).as(query).startsWith("CREATE MATERIALIZED VIEW");
        twins.execute(Iterables.getLast(lines));
        assertThat(twins.agree(query).view()).as(query).startsWith("dbo.mv_");
        assertThat(Sql.rows(twins.fast, "EXPLAIN WITH_RECOMMENDATIONS " + query))
            .endsWith("No view is recommended");
      }
    }
  }

  @Test
  void proposesOneViewForRecentRequestsThatItCanShare() throws SQLException {
    try (Twins twins = twins("")) {
      List<String> queries =
          List.of(
              "SELECT shop, item, SUM(qty) FROM sales GROUP BY shop, item",
              "SELECT item, MIN(price) FROM sales WHERE shop = 1 GROUP BY item",
              "SELECT COUNT(*) FROM sales",
              "SELECT COUNT(*) FROM sales");
      twins.execute(queries.toArray(String[]::new));
      String candidates = "SELECT requests, statement FROM sys.materialized_view_candidates";
      List<String> proposed = Sql.rows(twins.fast, candidates);
      assertThat(proposed).singleElement().asString().startsWith("4|");
      twins.execute(proposed.get(0).substring(2));
      for (String query : queries) {
        assertThat(twins.agree(query).view()).isNotNull();
      }
      assertThat(Sql.rows(twins.fast, candidates)).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
          AS SELECT shop, GETDATE() AS t FROM sales => function of the time
          AS SELECT shop FROM sales WHERE item = USER_NAME() => function of the time
          AS SELECT NEWID() AS id FROM sales => function of the time
          AS SELECT name FROM sys.tables => system view
          AS SELECT 1 AS one => must read some table
          AS SELECT TOP 3 shop FROM sales ORDER BY qty => keeps no order
          AS SELECT SUM(1 / (qty - 1)) AS n FROM sales => Divide by zero
          WITH (MAX_STALENESS = 'soon') AS SELECT shop FROM sales => such as '5 minutes'
          WITH (DISTRIBUTION = HASH(nope)) AS SELECT shop FROM sales => not a column
          """)
  void refusesWhatCannotBeKeptFresh(String rest, String message) throws SQLException {
    try (Twins twins = twins("")) {
      assertThatThrownBy(() -> twins.execute("CREATE MATERIALIZED VIEW v " + rest))
          .hasMessageContaining(message);
      assertThat(Sql.rows(twins.fast, "SELECT name FROM sys.views")).isEmpty();
    }
  }

  private static Twins twins(String collation) throws SQLException {
    Twins twins = new Twins(gateway, collation);
    twins.execute(TABLES, "SET RESULT_SET_CACHING OFF");
    return twins;
  }
}
