package dev.sluice.sqltests.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.testing.Http;
import dev.sluice.testing.TestGateway;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What the console's server side refuses and bounds, whatever the page does. */
class ConsoleApiTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String PASSWORD = "Console-ana-31d8";
  private static final String LOGIN =
      "{\"user\": \"admin\", \"secret\": \"" + TestGateway.PASSWORD + "\"}";

  private static TestGateway gateway;

  @BeforeAll
  static void start() throws Exception {
    gateway = TestGateway.start();
  }

  @AfterAll
  static void stop() throws Exception {
    gateway.close();
  }

  @Test
  void otherSitesCanNeitherCallNorFrameIt() throws Exception {
    HttpResponse<String> own =
        Http.post(
            gateway.url("api/login"),
            LOGIN,
            "Content-Type",
            "application/json",
            "Sec-Fetch-Site",
            "same-origin");
    assertThat(own.statusCode()).isEqualTo(200);
    assertThat(own.headers().map().keySet())
        .noneMatch(name -> name.matches("(?i)set-cookie|access-control.*"));
    assertThat(
            Http.post(gateway.url("api/login"), LOGIN, "Content-Type", "text/plain").statusCode())
        .isEqualTo(400);
    for (String path : List.of("api/login", "/")) {
      for (String site : List.of("cross-site", "same-site")) {
        assertThat(
                Http.post(
                        gateway.url(path),
                        LOGIN,
                        "Content-Type",
                        "application/json",
                        "Sec-Fetch-Site",
                        site)
                    .statusCode())
            .isEqualTo(403);
      }
    }
    assertThat(
            Http.get(gateway.url("/ui/"))
                .headers()
                .firstValue("Content-Security-Policy")
                .orElseThrow())
        .contains("default-src 'none'", "frame-ancestors 'none'")
        .doesNotContain("unsafe", "http");
  }

  @Test
  void onlyThePagesOwnFilesAreServed() throws Exception {
    assertThat(Http.get(gateway.url("editor/ace.js")).statusCode()).isEqualTo(200);
    for (String path : List.of("Console.class", "editor/", "%2e%2e/Console.class", "missing.js")) {
      assertThat(Http.get(gateway.url(path)).statusCode()).as(path).isIn(400, 404);
    }
  }

  @Test
  void aSessionEndsWithItsLoginAndRollsBackAtSignOut() throws Exception {
    assertThat(call("made-up", "state", Map.of()).statusCode()).isEqualTo(401);
    gateway.execute("CREATE USER ana WITH PASSWORD = '" + PASSWORD + "'; CREATE TABLE t (a int)");
    String ana = signIn("ana", PASSWORD);
    assertThat(run(ana, "SELECT * FROM t", 9).at("/error/number").asInt()).isEqualTo(229);
    gateway.execute("ALTER LOGIN ana DISABLE");
    assertThat(call(ana, "requests", Map.of()).statusCode()).isEqualTo(401);

    String admin = signIn("admin", TestGateway.PASSWORD);
    assertThat(run(admin, "BEGIN TRAN; INSERT t VALUES (1)", 9).toString())
        .contains("1 row changed");
    call(admin, "logout", Map.of());
    assertThat(call(admin, "state", Map.of()).statusCode()).isEqualTo(401);
    gateway.execute("INSERT t VALUES (2)");
    assertThat(gateway.rows("SELECT a FROM t")).containsExactly("2");
  }

  @Test
  void aResultThatIsCutSaysSo() throws Exception {
    String admin = signIn("admin", TestGateway.PASSWORD);
    JsonNode results =
        run(
                admin,
                "SELECT * FROM GENERATE_SERIES(1, 3)\nGO\nSELECT * FROM GENERATE_SERIES(1, 4)",
                3)
            .get("results");
    assertThat(results.findValuesAsText("cut")).containsExactly("false", "true");
    assertThat(results.at("/1/rows").toString()).isEqualTo("[[\"1\"],[\"2\"],[\"3\"]]");

    JsonNode large =
        run(
                admin,
                "SELECT REPLICATE(CAST('x' AS varchar(max)), 1000000) FROM GENERATE_SERIES(1, 40)",
                99)
            .at("/results/0");
    assertThat(large.get("cut").asBoolean()).isTrue();
    assertThat(large.get("rows"))
        .isNotEmpty()
        .allMatch(row -> row.get(0).asText().length() == 1_000_000);
  }

  @Test
  void aMalformedCallIsRefusedWithoutBeingQuoted() throws Exception {
    HttpResponse<String> reply =
        Http.post(
            gateway.url("api/login"), "{\"secret\": hunter2}", "Content-Type", "application/json");
    assertThat(reply.statusCode()).isEqualTo(400);
    assertThat(reply.body()).contains("not JSON").doesNotContain("hunter2");
  }

  private static String signIn(String user, String secret) throws Exception {
    return JSON.readTree(call("", "login", Map.of("user", user, "secret", secret)).body())
        .get("token")
        .asText();
  }

  private static JsonNode run(String token, String sql, int rows) throws Exception {
    JsonNode reply =
        JSON.readTree(call(token, "run", Map.of("id", "1", "sql", sql, "rows", rows)).body());
    while (reply.has("running")) {
      reply = JSON.readTree(call(token, "poll", Map.of("id", "1")).body());
    }
    return reply;
  }

  private static HttpResponse<String> call(String token, String action, Map<String, Object> body)
      throws Exception {
    return Http.post(
        gateway.url("api/" + action),
        JSON.writeValueAsString(body),
        "Content-Type",
        "application/json",
        "Authorization",
        "Bearer " + token);
  }
}
