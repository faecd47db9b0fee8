package dev.sluice.sqltests.cluster;

import static dev.sluice.sqltests.cluster.ClusterGateway.DISABLE;
import static dev.sluice.sqltests.cluster.ClusterGateway.FORCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.sqltests.cluster.ClusterGateway.Run;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.Sql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A cluster that does not answer. None has to be installed. */
class ClusterDownTest {
  private static final String TOTAL = "SELECT SUM(n) FROM numbers";

  private FaultProxy cluster;
  private ClusterGateway lake;

  @BeforeEach
  void start() throws Exception {
    cluster = FaultProxy.withoutStore();
    cluster.always(FaultProxy.reply(500, "out of order"));
    lake = new ClusterGateway("trino://" + cluster.endpoint().getAuthority() + "/lake");
    lake.setOnSource("RESOURCE_MANAGER_THRESHOLD", "1KB");
    lake.declareNumbers(10_000);
  }

  @AfterEach
  void stop() throws IOException {
    lake.close();
    cluster.close();
  }

  @Test
  void theQueryRunsHereWithAWarningThatTheCacheDoesNotRepeat() throws Exception {
    cluster.close();
    lake.gateway.execute("ALTER DATABASE CURRENT SET RESULT_SET_CACHING ON");
    Run run = lake.run(TOTAL);
    assertThat(run.rows()).containsExactly("49995000");
    assertThat(run.engine()).isEqualTo("local");
    assertThat(run.warnings())
        .singleElement()
        .asString()
        .contains("ran in the gateway", "trino://");
    assertThat(lake.run(TOTAL)).isEqualTo(new Run(run.rows(), "local", 0, List.of()));
  }

  @Test
  void forceFailsAndSaysWhatToDo() {
    assertThatThrownBy(() -> lake.run(TOTAL, FORCE))
        .hasMessageContainingAll("cluster could not be used", "Without FORCE", "out of order")
        .isInstanceOfSatisfying(
            SQLException.class, failure -> assertThat(failure.getSQLState()).isEqualTo("HV00N"));
  }

  @Test
  void explainAndDisableDoNotContactIt() throws Exception {
    assertThat(lake.explain(TOTAL + " WHERE k = 3", FORCE))
        .contains("Query lake (Trino)", "SUM(", "\"k\" = 3", "\"$path\" IN ('file:///");
    assertThat(lake.run(TOTAL, DISABLE).warnings()).isEmpty();
    assertThat(cluster.requests).isEmpty();
  }

  @Test
  void namingAClusterTakesControlOfTheDatabase() throws Exception {
    lake.gateway.execute(
        "CREATE USER ana WITH PASSWORD = 'Ana-password-41'",
        "GRANT ALTER ANY EXTERNAL DATA SOURCE TO ana");
    try (Connection ana = lake.gateway.connectAs("ana", "Ana-password-41")) {
      String alter = "ALTER EXTERNAL DATA SOURCE lake SET RESOURCE_MANAGER_";
      Sql.execute(ana, alter + "THRESHOLD = '5GB'");
      assertThatThrownBy(() -> Sql.execute(ana, alter + "LOCATION = 'trino://127.0.0.1:1/other'"))
          .hasMessageContaining("CONTROL");
    }
  }
}
