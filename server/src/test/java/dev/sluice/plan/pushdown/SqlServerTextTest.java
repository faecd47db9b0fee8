package dev.sluice.plan.pushdown;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.database.Product;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SQL Server cannot be run in tests, so what it would be sent is checked against its syntax. */
class SqlServerTextTest {
  private final FakeSource source = new FakeSource(Product.SQL_SERVER);

  @Test
  void aLimitIsOffsetAndFetchAfterAnOrder() {
    assertThat(sent("SELECT n FROM t ORDER BY n DESC OFFSET 5 ROWS FETCH NEXT 2 ROWS ONLY"))
        .containsExactly(
            "SELECT t1.[n] FROM [t] t1 ORDER BY t1.[n] DESC OFFSET 5 ROWS FETCH NEXT 2 ROWS ONLY");
    assertThat(sent("SELECT TOP 2 n FROM t"))
        .containsExactly(
            "SELECT t1.[n] FROM [t] t1 ORDER BY (SELECT NULL) OFFSET 0 ROWS FETCH NEXT 2 ROWS ONLY");
    assertThat(sent("SELECT TOP 0 n FROM t")).containsExactly("SELECT t1.[n] FROM [t] t1");
    assertThat(sent("SELECT TOP 2 n FROM t ORDER BY n NULLS LAST"))
        .containsExactly("SELECT t1.[n] FROM [t] t1");
  }

  @Test
  void bitsAndConditionsAreKeptApart() {
    assertThat(sent("SELECT n > 1 FROM t WHERE flag"))
        .containsExactly(
            "SELECT CASE WHEN (t1.[n] > 1) THEN 1 WHEN NOT (t1.[n] > 1) THEN 0 END FROM [t] t1 WHERE (t1.[flag] = 1)");
  }

  @Test
  void totalsAreBigintAndAggregatesAreNotNested() {
    assertThat(sent("SELECT COUNT_BIG(*), SUM(DISTINCT n) FROM t WHERE day > '2024-01-31'"))
        .containsExactly(
            "SELECT COUNT_BIG(*), SUM(DISTINCT CAST(t1.[n] AS bigint)) FROM [t] t1 WHERE (t1.[day] > CAST('2024-01-31' AS date))");
    assertThat(sent("SELECT MAX(s) FROM (SELECT SUM(n) AS s FROM t GROUP BY day) g"))
        .containsExactly(
            "SELECT MAX(t2.c0) FROM (SELECT SUM(CAST(t1.[n] AS bigint)) AS c0 FROM [t] t1 GROUP BY t1.[day]) t2");
  }

  @Test
  void textEqualityIsSentWideAndCheckedAgain() {
    assertThat(source.explain(source.bind("SELECT n FROM t WHERE name = 'a'")))
        .contains(
            "Filter (name = 'a')",
            "SQL: SELECT t1.[n], t1.[name] FROM [t] t1 WHERE (t1.[name] = N'a')");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT name FROM t WHERE name <> 'a'",
        "SELECT name FROM t WHERE NOT name = 'a'",
        "SELECT name FROM t WHERE name < 'a'",
        "SELECT name FROM t WHERE name LIKE 'a%'",
        "SELECT name FROM t WHERE name = 'x''; DROP TABLE t --'",
        "SELECT DISTINCT name FROM t",
        "SELECT MIN(name) FROM t",
        "SELECT TOP 1 name FROM t ORDER BY name"
      })
  void otherWorkOnTextStays(String sql) {
    assertThat(sent(sql)).containsExactly("SELECT t1.[name] FROM [t] t1");
  }

  private List<String> sent(String sql) {
    return source.explain(source.bind(sql)).stream()
        .filter(line -> line.startsWith("SQL: "))
        .map(line -> line.substring("SQL: ".length()))
        .toList();
  }
}
