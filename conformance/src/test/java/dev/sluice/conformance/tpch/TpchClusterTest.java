package dev.sluice.conformance.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import dev.sluice.testing.Trino;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The 22 queries, forced onto a coordinator and a worker. */
@Tag("system")
class TpchClusterTest {
  private static TestGateway gateway;

  @BeforeAll
  static void start() throws Exception {
    Trino trino = Trino.shared();
    TpchFiles files = TpchAnswers.files();
    gateway =
        TestGateway.start(settings -> settings.withAllowedDirectories(List.of(files.folder())));
    try (Connection connection = gateway.connect()) {
      Placement lake = ParquetPlacement.inCluster(connection, files, trino);
      Placement.placeAll(connection, table -> lake);
    }
  }

  @AfterAll
  static void stop() throws Exception {
    if (gateway != null) {
      gateway.close();
    }
  }

  @ParameterizedTest
  @MethodSource("dev.sluice.conformance.tpch.TpchQuery#all")
  void givesTheReferenceAnswerFromNoMoreRowsThanItHas(TpchQuery query) throws SQLException {
    String sql = query.sql() + " OPTION (FORCE EXTERNALPUSHDOWN, LABEL = '" + query + "')";
    try (Connection connection = gateway.connect()) {
      assertThat(
              Answer.of(connection, sql).difference(query.reference(), query::referenceTolerance))
          .isEmpty();
      assertThat(
              Sql.rows(
                  connection,
                  "SELECT engine, source_rows FROM sys.dm_pdw_exec_requests WHERE label = '%s'"
                      .formatted(query)))
          .as(() -> plan(sql))
          .containsExactly("trino|" + query.reference().size());
    }
  }

  private static String plan(String sql) {
    try {
      return String.join("\n", gateway.rows("EXPLAIN " + sql));
    } catch (SQLException e) {
      return e.toString();
    }
  }
}
