package dev.sluice.sqltests.cluster;

import static dev.sluice.sqltests.cluster.ClusterGateway.DISABLE;
import static dev.sluice.sqltests.cluster.ClusterGateway.FORCE;
import static dev.sluice.sqltests.cluster.ClusterGateway.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.sqltests.cluster.ClusterGateway.Run;
import dev.sluice.testing.Sql;
import dev.sluice.testing.Trino;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** When a cluster is used, and what it is left with. */
class ClusterUseTest extends WithCluster {
  private static final String TOTAL = "SELECT SUM(n) FROM numbers";

  @Test
  void theBytesLeftAfterPruningDecideUnlessAHintDoes() throws Exception {
    lake.write(
        "numbers/a.parquet",
        "SELECT n::int n, (n % 10)::int k FROM range(100000) r(n)",
        "ROW_GROUP_SIZE 10000");
    lake.declare("numbers", "numbers/");
    assertThat(lake.run(TOTAL).engine()).isEqualTo("local");
    lake.setOnSource("RESOURCE_MANAGER_THRESHOLD", "200KB");

    assertThat(lake.run(TOTAL)).isEqualTo(new Run(List.of("4999950000"), "trino", 1, List.of()));
    assertThat(lake.run(TOTAL, DISABLE))
        .isEqualTo(new Run(List.of("4999950000"), "local", 0, List.of()));
    assertThat(lake.run(TOTAL + " WHERE n < 10").engine()).as("one row group").isEqualTo("local");
    assertThat(lake.run("SELECT SUM(k) FROM numbers").engine())
        .as("a small column")
        .isEqualTo("local");
    assertThat(lake.run("SELECT TOP 5 * FROM numbers").engine()).as("a preview").isEqualTo("local");
    assertThat(lake.inCluster(TOTAL + " WHERE n < 10")).containsExactly("45");

    lake.gateway.execute("ALTER EXTERNAL DATA SOURCE lake SET PUSHDOWN = OFF");
    assertThat(lake.run(TOTAL).engine()).isEqualTo("local");
    assertThatThrownBy(() -> lake.run(TOTAL, FORCE)).hasMessageContaining("needs PUSHDOWN = ON");
  }

  @Test
  void aTableIsRegisteredWhenItIsReadAndGoesWithoutItsFiles() throws Exception {
    Path file = lake.declareNumbers(10);
    Path inFolder = lake.write("parts/k=1/a.parquet", "SELECT 5 AS n");
    lake.declare("parts", "parts/");
    List<Path> before = filesInLake();
    assertThat(lake.explain(TOTAL, FORCE)).contains("Query lake (Trino)", "SUM(", file.toString());
    assertThat(registered()).isEmpty();

    lake.inCluster(TOTAL);
    lake.inCluster("SELECT MAX(k) FROM numbers");
    lake.inCluster("SELECT SUM(n) FROM parts");
    assertThat(registered()).hasSize(2);
    lake.gateway.execute("DROP EXTERNAL TABLE parts");
    await(() -> registered().size() == 1);
    assertThat(lake.inCluster(TOTAL)).containsExactly("45");
    lake.gateway.execute("DROP EXTERNAL TABLE numbers");
    await(() -> !trino.run("SHOW SCHEMAS FROM lake").contains(schema()));
    assertThat(filesInLake()).isEqualTo(before).contains(file, inFolder);
  }

  @Test
  void registrationsThatWereLostOrLeftBehindAreMadeGood() throws Exception {
    lake.declareNumbers(10);
    lake.inCluster(TOTAL);
    trino.run("DROP TABLE lake." + schema() + "." + registered().get(0));
    assertThat(lake.inCluster(TOTAL)).containsExactly("45");

    List<String> earlier = registered();
    lake.gateway.restart();
    lake.inCluster(TOTAL);
    await(() -> registered().size() == 1 && !registered().equals(earlier));

    lake.setOnSource("RESOURCE_MANAGER_LOCATION", "");
    await(() -> registered().isEmpty());
    assertThat(lake.run(TOTAL, FORCE).engine()).isEqualTo("local");
  }

  @Test
  void resultsAreCachedAndViewsAreBuiltAndUsed() throws Exception {
    lake.declareNumbers(10_000);
    lake.setOnSource("RESOURCE_MANAGER_THRESHOLD", "1KB");
    lake.gateway.execute("ALTER DATABASE CURRENT SET RESULT_SET_CACHING ON");
    assertThat(lake.run(TOTAL).engine()).isEqualTo("trino");
    assertThat(lake.run(TOTAL)).isEqualTo(new Run(List.of("49995000"), "local", 0, List.of()));
    lake.write("numbers/b.parquet", "SELECT 5000 AS n, 0 AS k");
    assertThat(lake.run(TOTAL)).isEqualTo(new Run(List.of("50000000"), "trino", 1, List.of()));

    lake.gateway.execute(
        "CREATE MATERIALIZED VIEW by_k AS SELECT k, SUM(n) AS total FROM numbers GROUP BY k",
        "CREATE TABLE tops AS SELECT k, MAX(n) AS n FROM numbers GROUP BY k");
    assertThat(lake.run(TOTAL + " WHERE k = 0"))
        .isEqualTo(new Run(List.of("5000000"), "local", 0, List.of()));
    assertThat(lake.gateway.rows("SELECT MIN(n) FROM tops")).containsExactly("9990");
    assertThat(
            lake.gateway.rows(
                "SELECT engine, source_rows FROM sys.dm_pdw_exec_requests WHERE command LIKE 'CREATE % numbers GROUP%'"))
        .containsExactly("trino|10", "trino|10");
  }

  @Test
  void rowPoliciesHoldAndNothingTellsOfHiddenRows() throws Exception {
    lake.write("pay/owner=ana/a.parquet", "SELECT 10 AS amount, 1e0 AS f");
    lake.write("pay/owner=hidden/a.parquet", "SELECT 0 AS amount, 'NaN'::double AS f");
    lake.write("pay/owner=hidden/b.parquet", "SELECT 777 AS amount, 1e0 AS f");
    lake.declare("pay (amount int, f float, owner varchar(9))", "pay/");
    lake.gateway.execute(
        "CREATE USER ana WITH PASSWORD = 'Ana-password-41'",
        "GRANT SELECT ON pay TO ana; GRANT SHOWPLAN TO ana",
        "CREATE FUNCTION own(@owner varchar(9)) RETURNS TABLE AS RETURN SELECT 1 AS ok WHERE REVERSE(@owner) = USER_NAME()",
        "CREATE SECURITY POLICY own_rows ADD FILTER PREDICATE dbo.own(owner) ON dbo.pay");
    try (Connection ana = lake.gateway.connectAs("ana", "Ana-password-41")) {
      assertThat(ClusterGateway.run(ana, "SELECT SUM(100 / amount) FROM pay", FORCE))
          .isEqualTo(new Run(List.of("10"), "trino", 0, List.of()));
      for (String guess : List.of("amount = 777", "amount = 778", "amount = 0 AND f > 1")) {
        String query = "SELECT amount FROM pay WHERE " + guess;
        assertThat(ClusterGateway.run(ana, query, FORCE))
            .as(guess)
            .isEqualTo(new Run(List.of(), "trino", 0, List.of()));
        for (String explain : List.of("EXPLAIN ", "EXPLAIN ANALYZE ")) {
          assertThat(String.join("\n", Sql.rows(ana, explain + query + " OPTION (" + FORCE + ")")))
              .contains("read by a cluster")
              .doesNotContain(".parquet", "Trino");
        }
      }
    }
    assertThat(registered()).hasSize(1);
  }

  @Test
  void aDataSourceAtTheClustersAddressLendsItsLogin() throws Exception {
    lake.declareNumbers(10);
    lake.gateway.execute(
        "CREATE MASTER KEY",
        "CREATE DATABASE SCOPED CREDENTIAL analyst WITH IDENTITY = 'analyst'",
        "CREATE EXTERNAL DATA SOURCE trino WITH (LOCATION = %s, CREDENTIAL = analyst)"
            .formatted(Sql.literal(trino.location(Trino.LAKE))));
    lake.inCluster(TOTAL);
    assertThat(
            trino.run(
                "SELECT DISTINCT \"user\" FROM system.runtime.queries WHERE source = 'Sluice' AND query LIKE '%"
                    + schema()
                    + "%'"))
        .containsExactly("analyst");
  }

  private List<Path> filesInLake() throws IOException {
    try (Stream<Path> files = Files.walk(lake.gateway.lake())) {
      return files.sorted().toList();
    }
  }

  private String schema() throws IOException {
    return "sluice_" + Files.readString(lake.gateway.dataFolder().resolve("gateway-id")).strip();
  }

  private List<String> registered() throws IOException, SQLException {
    return trino.run(
        "SELECT table_name FROM lake.information_schema.tables WHERE table_schema = "
            + Sql.literal(schema()));
  }
}
