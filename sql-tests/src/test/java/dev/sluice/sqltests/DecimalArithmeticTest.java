package dev.sluice.sqltests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.TestGateway;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Decimal arithmetic agrees with BigDecimal, at the precision and scale that SQL Server gives. */
class DecimalArithmeticTest {
  private static final int TYPE_PAIRS = 60;
  private static final int ROWS = 30;
  private static final int[] PRECISIONS = {1, 4, 5, 9, 10, 17, 18, 19, 20, 28, 37, 38, 38, 38};

  private static TestGateway gateway;
  private static Connection connection;

  private record Decimal(int precision, int scale) {
    int whole() {
      return precision - scale;
    }

    boolean holds(BigDecimal value) {
      return value.precision() <= precision;
    }

    @Override
    public String toString() {
      return "decimal(" + precision + "," + scale + ")";
    }
  }

  private record Row(BigDecimal a, BigDecimal b) {}

  @BeforeAll
  static void start() throws Exception {
    gateway = TestGateway.start();
    connection = gateway.connect();
  }

  @AfterAll
  static void stop() throws Exception {
    connection.close();
    gateway.close();
  }

  @ParameterizedTest
  @ValueSource(chars = {'+', '-', '*', '/', '%'})
  void operatorsAgree(char operator) throws SQLException {
    Random random = new Random(operator);
    for (int i = 0; i < TYPE_PAIRS; i++) {
      Decimal left = type(random);
      Decimal right = type(random);
      Decimal result = resultType(operator, left, right);
      List<Row> fitting = new ArrayList<>();
      List<String> expected = new ArrayList<>();
      Row overflowing = null;
      for (int j = 0; j < ROWS; j++) {
        Row row = new Row(value(left, random), value(right, random));
        if (row.b().signum() == 0 && (operator == '/' || operator == '%')) {
          continue;
        }
        BigDecimal exact = compute(operator, row, result.scale());
        if (result.holds(exact)) {
          fitting.add(row);
          expected.add(exact.toPlainString());
        } else {
          overflowing = row;
        }
      }
      String select = "SELECT a " + operator + " b FROM ";
      String description = left + " " + operator + " " + right;
      if (!fitting.isEmpty()) {
        assertThat(query(select + table(left, right, fitting) + " ORDER BY n", result))
            .as(description)
            .isEqualTo(expected);
      }
      if (overflowing != null) {
        String sql = select + table(left, right, List.of(overflowing));
        assertThatThrownBy(() -> query(sql, result), sql)
            .hasFieldOrPropertyWithValue("SQLState", "22003");
      }
    }
  }

  @Test
  void comparisonsAgreeEvenWhereNoTypeHoldsBothSides() throws SQLException {
    Random random = new Random(11);
    for (int i = 0; i < TYPE_PAIRS; i++) {
      Decimal left = type(random);
      Decimal right = type(random);
      List<Row> rows = new ArrayList<>();
      rows.add(new Row(BigDecimal.ZERO, BigDecimal.ZERO));
      for (int j = 0; j < ROWS; j++) {
        BigDecimal a = value(left, random);
        BigDecimal near = a.setScale(right.scale(), RoundingMode.DOWN);
        rows.add(new Row(a, j % 3 == 0 && right.holds(near) ? near : value(right, random)));
      }
      assertThat(
              query(
                  "SELECT CAST(CASE WHEN a < b THEN -1 WHEN a IN (b, NULL) THEN 0 WHEN a > ALL (SELECT b) THEN 1 END AS decimal(1,0)) FROM "
                      + table(left, right, rows)
                      + " ORDER BY n",
                  new Decimal(1, 0)))
          .as("%s with %s", left, right)
          .isEqualTo(rows.stream().map(row -> String.valueOf(row.a().compareTo(row.b()))).toList());
    }
  }

  @Test
  void sumAndAverageAgree() throws SQLException {
    Random random = new Random(7);
    for (int i = 0; i < TYPE_PAIRS; i++) {
      Decimal type = type(random);
      Decimal small = new Decimal(Math.min(type.precision(), 30), Math.min(type.scale(), 30));
      List<Row> rows =
          Stream.generate(() -> new Row(value(small, random), BigDecimal.ZERO))
              .limit(ROWS)
              .toList();
      BigDecimal sum = rows.stream().map(Row::a).reduce(BigDecimal::add).orElseThrow();
      int scale = Math.max(6, small.scale());
      BigDecimal mean = sum.divide(BigDecimal.valueOf(ROWS), scale, RoundingMode.DOWN);
      String from = " FROM " + table(small, small, rows);

      assertThat(query("SELECT SUM(a)" + from, new Decimal(38, small.scale())))
          .containsExactly(sum.toPlainString());
      assertThat(query("SELECT AVG(a)" + from, new Decimal(38, scale)))
          .containsExactly(mean.toPlainString());
    }
  }

  private static List<String> query(String sql, Decimal expectedType) throws SQLException {
    try (java.sql.Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      ResultSetMetaData columns = result.getMetaData();
      assertThat(new Decimal(columns.getPrecision(1), columns.getScale(1))).isEqualTo(expectedType);
      List<String> values = new ArrayList<>();
      while (result.next()) {
        values.add(result.getBigDecimal(1).toPlainString());
      }
      return values;
    }
  }

  private static String table(Decimal left, Decimal right, List<Row> rows) {
    return IntStream.range(0, rows.size())
        .mapToObj(
            n ->
                "(%s, CAST('%s' AS %s), CAST('%s' AS %s))"
                    .formatted(
                        n,
                        rows.get(n).a().toPlainString(),
                        left,
                        rows.get(n).b().toPlainString(),
                        right))
        .collect(joining(", ", "(VALUES ", ") AS t(n, a, b)"));
  }

  private static Decimal type(Random random) {
    int precision = PRECISIONS[random.nextInt(PRECISIONS.length)];
    return new Decimal(
        precision, random.nextInt(random.nextBoolean() ? precision + 1 : Math.min(precision, 7)));
  }

  /** Any number of digits, with all nines and powers of ten more often than chance gives them. */
  private static BigDecimal value(Decimal type, Random random) {
    BigInteger limit =
        BigInteger.TEN.pow(
            random.nextInt(4) == 0 ? type.precision() : 1 + random.nextInt(type.precision()));
    BigInteger unscaled =
        switch (random.nextInt(6)) {
          case 0 -> limit.subtract(BigInteger.ONE);
          case 1 -> limit.divide(BigInteger.TEN);
          default -> new BigInteger(160, random).mod(limit);
        };
    return new BigDecimal(random.nextBoolean() ? unscaled : unscaled.negate(), type.scale());
  }

  private static BigDecimal compute(char operator, Row row, int scale) {
    return switch (operator) {
      case '+' -> row.a().add(row.b()).setScale(scale, RoundingMode.HALF_UP);
      case '-' -> row.a().subtract(row.b()).setScale(scale, RoundingMode.HALF_UP);
      case '*' -> row.a().multiply(row.b()).setScale(scale, RoundingMode.HALF_UP);
      case '/' -> row.a().divide(row.b(), scale, RoundingMode.DOWN);
      default -> row.a().remainder(row.b()).setScale(scale);
    };
  }

  /** The table in Microsoft's "Precision, scale, and length". */
  private static Decimal resultType(char operator, Decimal a, Decimal b) {
    int widerScale = Math.max(a.scale(), b.scale());
    if (operator == '%') {
      return new Decimal(Math.min(a.whole(), b.whole()) + widerScale, widerScale);
    }
    if (operator == '+' || operator == '-') {
      int whole = Math.max(a.whole(), b.whole());
      return new Decimal(Math.min(38, widerScale + whole + 1), Math.min(widerScale, 38 - whole));
    }
    int scale =
        operator == '*' ? a.scale() + b.scale() : Math.max(6, a.scale() + b.precision() + 1);
    int precision =
        operator == '*' ? a.precision() + b.precision() + 1 : a.whole() + b.scale() + scale;
    if (precision <= 38) {
      return new Decimal(precision, scale);
    }
    int whole = precision - scale;
    return new Decimal(38, Math.min(scale, whole < 32 ? 38 - whole : 6));
  }
}
