package dev.sluice.conformance.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;

/** One of the 22 queries, as the generator's jar has it. */
public record TpchQuery(int number) {
  /** The scale at which {@link #reference} holds. */
  public static final double REFERENCE_SCALE = 0.01;

  /** The last place that T-SQL keeps of a quotient or an average of these decimals. */
  public static final BigDecimal QUOTIENT_PLACE = new BigDecimal("0.000001");

  public TpchQuery {
    if (number < 1 || number > 22) {
      throw new IllegalArgumentException("TPC-H has queries 1 to 22, not " + number + ".");
    }
  }

  public static List<TpchQuery> all() {
    return IntStream.rangeClosed(1, 22).mapToObj(TpchQuery::new).toList();
  }

  /** The text, without the forms that only Presto knows, and with Q15's view as a CTE. */
  public String sql() {
    return resource("sql")
        .replaceFirst("^--.*\\R", "")
        .replaceAll("decimal '([\\d.]+)'", "$1")
        .replaceAll("date\\(('[\\d-]+')\\)", "DATE $1")
        .replace("substr(", "substring(")
        .replaceFirst("CREATE OR REPLACE VIEW (\\w+) AS([^;]+);", "WITH $1 AS ($2)")
        .replace(";", "")
        .strip();
  }

  /** The rows that the query must give, as text. */
  public List<List<String>> reference() {
    return resource("result")
        .lines()
        .filter(line -> !line.startsWith("--") && !line.isBlank())
        .map(line -> List.of(line.split("\\|")))
        .toList();
  }

  /** How far a value may be from the reference: zero, unless the reference is itself rounded. */
  public BigDecimal referenceTolerance(int column) {
    if (number == 1 && column >= 6 && column <= 8) {
      return new BigDecimal("0.005"); // Averages, given to two places.
    }
    return number == 14 ? QUOTIENT_PLACE : BigDecimal.ZERO; // A quotient, given as a double.
  }

  private String resource(String extension) {
    String name = "io/trino/tpch/queries/q" + number + "." + extension;
    try {
      return Resources.toString(Resources.getResource(name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return "Q" + number;
  }
}
