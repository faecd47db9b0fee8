package dev.sluice.sqltests.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.testing.GatewayProcess;
import dev.sluice.testing.Http;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Metrics, the log and the audit trail. */
class MonitoringTest {
  private static final String PASSWORD = "Audit-ana-77b1";

  @Test
  void metricsCountRequestsAndNameNothing() throws Exception {
    try (TestGateway gateway = TestGateway.start();
        Connection admin = gateway.connect()) {
      Sql.execute(
          admin, "CREATE TABLE payroll (a int)", "SELECT a FROM payroll", "SELECT a FROM payroll");
      assertThatThrownBy(() -> Sql.rows(admin, "SELECT * FROM mergers"))
          .hasMessageContaining("mergers");
      assertThatThrownBy(() -> gateway.connectAs("intruder", "x"))
          .hasMessageContaining("Login failed");
      assertThat(Http.get(gateway.url("/metrics")).body())
          .contains(
              "sluice_requests_total{status=\"completed\"} 3.0",
              "sluice_errors_total{number=\"208\"} 1.0",
              "sluice_accelerated_requests_total{by=\"result_cache\"} 1.0",
              "sluice_logins_total{outcome=\"refused\"} 1.0",
              "sluice_request_duration_seconds_count 4",
              "sluice_sessions 1.0",
              "jvm_memory_used_bytes")
          .doesNotContain("payroll", "mergers", "intruder", "admin", "SELECT");
    }
  }

  @Test
  void theTrailShowsLoginsAndStatementsToASysadminOnly() throws Exception {
    try (TestGateway gateway = TestGateway.start()) {
      gateway.execute(
          "CREATE USER ana WITH PASSWORD = '%s'; ALTER ROLE db_owner ADD MEMBER ana"
              .formatted(PASSWORD));
      for (String user : List.of("ana", PASSWORD)) {
        assertThatThrownBy(() -> gateway.connectAs(user, "wrong"))
            .hasMessageContaining("Login failed");
      }
      try (Connection ana = gateway.connectAs("ana", PASSWORD)) {
        assertThat(Sql.rows(ana, "SELECT * FROM sys.audit_trail")).isEmpty();
        assertThatThrownBy(() -> Sql.rows(ana, "SELECT 1 / 0")).hasMessageContaining("zero");
      }
      gateway.restart();
      assertThat(
              gateway.rows(
                  "SELECT event, login_name, client_address, database_name, command, status, error_number FROM sys.audit_trail"))
          .containsSubsequence(
              "login|ana|127.0.0.1|NULL|NULL|Failed|18456",
              "login|NULL|127.0.0.1|NULL|NULL|Failed|18456",
              "login|ana|127.0.0.1|NULL|NULL|Completed|NULL",
              "request|ana|NULL|sluice|SELECT 1 / 0|Failed|8134")
          .anyMatch(row -> row.contains("CREATE USER ana"))
          .noneMatch(row -> row.contains(PASSWORD));
      assertThat(gateway.rows("SELECT request_id FROM sys.audit_trail WHERE event = 'request'"))
          .hasSize(6)
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void theLogNamesRequestsAndTheTrailOutlastsAKill(@TempDir Path data) throws Exception {
    List<String> quickStart = List.of("-XX:TieredStopAtLevel=1");
    List<JsonNode> log = new ArrayList<>();
    try (GatewayProcess server =
        GatewayProcess.start(data, quickStart, "--log-level", "info", "--log-format", "json")) {
      Connection admin = server.connect();
      Sql.rows(admin, "SELECT 'private text'");
      Statement unfinished = admin.createStatement();
      unfinished.executeQuery("SELECT value FROM GENERATE_SERIES(1, 100000000)");
      server.kill();
      assertThat(server.log()).doesNotContain("private text");
      for (String line : server.log().lines().filter(each -> each.startsWith("{")).toList()) {
        log.add(new ObjectMapper().readTree(line));
      }
    }
    assertThat(log)
        .extracting(
            line ->
                line.path("message").asText()
                    + "|"
                    + line.path("request").asText()
                    + "|"
                    + line.path("login").asText())
        .containsExactly("Logged in||admin", "Request ended|QID1|admin");
    try (GatewayProcess server = GatewayProcess.start(data, quickStart);
        Connection admin = server.connect()) {
      assertThat(
              Sql.rows(
                  admin, "SELECT request_id, status FROM sys.audit_trail WHERE event = 'request'"))
          .containsExactly("QID1|Completed", "QID2|Unfinished", "QID3|Unfinished");
    }
  }
}
