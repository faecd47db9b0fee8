package dev.sluice.conformance.tpch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;

/** The 22 queries against their reference answers, wherever the tables have been placed. */
final class TpchAnswers {
  private TpchAnswers() {}

  /** The data for which the reference answers hold. */
  static TpchFiles files() throws IOException, SQLException {
    return TpchFiles.generate(Path.of("target/tpch"), TpchQuery.REFERENCE_SCALE);
  }

  static List<DynamicTest> tests(TestGateway gateway) {
    return TpchQuery.all().stream()
        .map(query -> dynamicTest(query.toString(), () -> check(query, gateway)))
        .toList();
  }

  private static void check(TpchQuery query, TestGateway gateway) throws SQLException {
    try (Connection connection = gateway.connect()) {
      Answer answer = Answer.of(connection, query.sql());
      assertThat(answer.difference(query.reference(), query::referenceTolerance))
          .as("%s", query)
          .isEmpty();
    }
  }
}
