package dev.sluice.conformance.tpcds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.io.Resources;
import dev.sluice.conformance.tpch.Answer;
import dev.sluice.conformance.tpch.TpchQuery;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Long, because the schema has 2.6 million rows at any small scale. */
@Tag("long")
class TpcdsTest {
  private static TestGateway gateway;
  private static Connection sluice;
  private static Connection duckDb;

  @BeforeAll
  static void start() throws Exception {
    TpcdsFiles files = TpcdsFiles.generate(Path.of("target/tpcds"));
    gateway =
        TestGateway.start(settings -> settings.withAllowedDirectories(List.of(files.folder())));
    sluice = gateway.connect();
    files.declareIn(sluice);
    duckDb = files.openInDuckDb();
  }

  @AfterAll
  static void stop() throws Exception {
    duckDb.close();
    sluice.close();
    gateway.close();
  }

  @TestFactory
  Stream<DynamicTest> everyColumnOfEveryTable() {
    return TpcdsFiles.tables().stream()
        .map(
            table ->
                "SELECT * FROM %s ORDER BY %s LIMIT 200"
                    .formatted(
                        TpcdsFiles.nameOf(table),
                        Stream.of(table.getColumns())
                            .map(TpcdsFiles::nameOf)
                            .collect(joining(", "))))
        .map(sql -> dynamicTest(sql, () -> compare(sql, sql)));
  }

  @TestFactory
  Stream<DynamicTest> queries() throws IOException {
    String text = Resources.toString(Resources.getResource("tpcds/queries.sql"), UTF_8);
    return Stream.of(text.split("(?m)^-- Query: "))
        .skip(1)
        .map(query -> query.split("\n", 2))
        .map(
            query -> {
              String[] forms = query[1].split("-- In DuckDB:");
              return dynamicTest(query[0], () -> compare(forms[0], forms[forms.length - 1]));
            });
  }

  private static void compare(String ours, String theirs) throws SQLException {
    List<List<Object>> expected = withoutPadding(Answer.of(duckDb, theirs)).rows();

    assertThat(expected).as(theirs).isNotEmpty();
    assertThat(
            withoutPadding(Answer.of(sluice, ours))
                .difference(expected, column -> tolerance(expected, column)))
        .as(ours)
        .isEmpty();
  }

  /** DuckDB divides in floating point, where T-SQL keeps at least six decimals. */
  private static BigDecimal tolerance(List<List<Object>> expected, int column) {
    boolean floats = expected.stream().anyMatch(row -> row.get(column) instanceof Double);
    return floats ? TpchQuery.QUOTIENT_PLACE : BigDecimal.ZERO;
  }

  /** DuckDB does not pad char(n). */
  private static Answer withoutPadding(Answer answer) {
    answer
        .rows()
        .forEach(
            row -> row.replaceAll(value -> value instanceof String s ? s.stripTrailing() : value));
    return answer;
  }
}
