package dev.sluice.sqltests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.TestGateway;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Shapes that the engine would take minutes or years to plan as they are written. */
class DeepExpressionTest {
  private static final int ROWS = 40;

  private static TestGateway gateway;

  private record Expression(String sql, IntUnaryOperator value) {}

  @BeforeAll
  static void start() throws Exception {
    gateway = TestGateway.start();
    gateway.execute(
        IntStream.range(0, ROWS)
            .mapToObj(n -> "(" + n + ", " + n + ", 's" + n + "')")
            .collect(
                joining(
                    ", ",
                    "CREATE TABLE t (n int, f float, s varchar(9)); INSERT INTO t VALUES ",
                    "")));
  }

  @AfterAll
  static void stop() throws Exception {
    gateway.close();
  }

  @Test
  void aLongSumWorksWhereverItStands() throws SQLException {
    assertThat(gateway.rows("SELECT " + sum(990, "f") + " FROM t WHERE n = 2"))
        .containsExactly("1980.0");
    String sum = sum(100, "a.n");
    assertThat(gateway.rows("SELECT n FROM t a WHERE n < 5 AND " + sum + " > 300"))
        .containsExactly("4");
    assertThat(
            gateway.rows("SELECT b.s FROM t a JOIN t b ON a.n = b.n AND " + sum + " + b.n = 303"))
        .containsExactly("s3");
    assertThat(
            gateway.rows(
                "SELECT SUM(" + sum + ") OVER (ORDER BY n) FROM t a WHERE n < 3 ORDER BY n DESC"))
        .containsExactly("300", "100", "0");
    assertThat(gateway.rows("SELECT TOP 2 " + sum + " FROM t a ORDER BY n DESC"))
        .containsExactly("3900", "3800");
    assertThat(
            gateway.rows("SELECT (SELECT " + sum + " + n FROM t WHERE n = 1) FROM t a WHERE n = 2"))
        .containsExactly("201");
  }

  @Test
  void aBranchThatIsNotTakenIsNotComputed() throws SQLException {
    Random random = new Random(5);
    for (int i = 0; i < 12; i++) {
      Expression expression = new Expression("n", n -> n);
      for (int level = 0; level < 25; level++) {
        expression = around(expression, random);
      }
      List<String> expected =
          IntStream.range(0, ROWS).map(expression.value()).mapToObj(String::valueOf).toList();
      assertThat(gateway.rows("SELECT " + expression.sql() + " FROM t ORDER BY n"))
          .as(expression.sql())
          .isEqualTo(expected);
    }
  }

  /** The inner expression plus a division, which fails on the one row that must not reach it. */
  private static Expression around(Expression inner, Random random) {
    int spared = random.nextInt(ROWS);
    String risky = "(" + inner.sql() + " + 50 / (n - " + spared + "))";
    IntUnaryOperator sum = n -> inner.value().applyAsInt(n) + 50 / (n - spared);
    IntUnaryOperator guarded = n -> n == spared ? 7 : sum.applyAsInt(n);
    List<Expression> forms =
        List.of(
            new Expression("CASE WHEN n = %s THEN 7 ELSE %s END", guarded),
            new Expression("CASE WHEN n < 0 THEN 1 WHEN n <> %s THEN %s ELSE 7 END", guarded),
            new Expression("COALESCE(IIF(n = %s, 7, NULL), %s)", guarded),
            new Expression(
                "CASE WHEN n = %s THEN 7 WHEN %s > 3 THEN n ELSE 0 END",
                n -> n == spared ? 7 : sum.applyAsInt(n) > 3 ? n : 0));
    Expression form = forms.get(random.nextInt(forms.size()));
    return new Expression(form.sql().formatted(spared, risky), form.value());
  }

  @Test
  void formsThatHoldAnOperandTwiceDoNotDouble() throws SQLException {
    assertThat(nested(13, "IIF(", " BETWEEN 0 AND 3, 1, 2)")).containsExactly("1");
    assertThat(nested(13, "NULLIF(", ", 0.5)")).containsExactly("1");
    assertThat(nested(41, "CHOOSE(", ", 2, 1)")).containsExactly("2");
    assertThat(
            gateway.rows(
                "SELECT s FROM ("
                    + "SELECT COALESCE(s, s + 'x') AS s FROM (".repeat(40)
                    + "SELECT s FROM t"
                    + ") x".repeat(41)
                    + " WHERE s = 's7'"))
        .containsExactly("s7");
  }

  @Test
  void manyAlternativesKeepTheirNulls() throws SQLException {
    String any =
        IntStream.range(0, 300)
            .mapToObj(i -> "(f > 0 AND n = %s AND NULLIF(s, 's4') = 's%s')".formatted(2 * i, 2 * i))
            .collect(joining(" OR ", "(", ")"));
    assertThat(gateway.rows("SELECT n FROM t WHERE n < 7 AND " + any + " ORDER BY n"))
        .containsExactly("2", "6");
    assertThat(gateway.rows("SELECT n FROM t WHERE n < 7 AND NOT " + any + " ORDER BY n"))
        .containsExactly("0", "1", "3", "5");
  }

  private static List<String> nested(int depth, String before, String after) throws SQLException {
    return gateway.rows(
        "SELECT " + before.repeat(depth) + "n" + after.repeat(depth) + " FROM t WHERE n = 1");
  }

  private static String sum(int terms, String term) {
    return String.join(" + ", Collections.nCopies(terms, term));
  }
}
