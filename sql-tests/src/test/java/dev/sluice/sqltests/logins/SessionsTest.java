package dev.sluice.sqltests.logins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.gateway.Gateway;
import dev.sluice.gateway.GatewaySettings;
import dev.sluice.protocol.Transport;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What belongs to a login, on both protocols, and how admin gets back in. */
class SessionsTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final String MANY = "SELECT value FROM GENERATE_SERIES(1, 5000000)";

  private static TestGateway gateway;

  @BeforeAll
  static void start() throws IOException, SQLException {
    gateway =
        TestGateway.start(
            settings ->
                settings.withProtection(
                    new GatewaySettings.Protection(new Transport(null, true), null, false)));
    for (String name : new String[] {"ana", "bo", "cy", "di"}) {
      gateway.execute("CREATE USER %s WITH PASSWORD = 'right'".formatted(name));
    }
  }

  @AfterAll
  static void stop() throws IOException {
    gateway.close();
  }

  /** Sends one of Avatica's requests. The header is only text: every request goes over loopback. */
  private static JsonNode avatica(
      String forwardedFor, String request, String id, Map<String, ?> fields)
      throws IOException, InterruptedException {
    Map<String, Object> body = new HashMap<>(fields);
    body.putAll(Map.of("request", request, "connectionId", id));
    HttpRequest post =
        HttpRequest.newBuilder(URI.create(gateway.jdbcUrl().replace("jdbc:sluice", "http") + "/"))
            .header("X-Forwarded-For", forwardedFor)
            .POST(HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)))
            .build();
    return JSON.readTree(HTTP.send(post, HttpResponse.BodyHandlers.ofString()).body());
  }

  private static JsonNode avatica(String request, String id, Map<String, ?> fields)
      throws IOException, InterruptedException {
    return avatica("127.0.0.1", request, id, fields);
  }

  /** The error, or the empty string. */
  private static String open(String forwardedFor, String id, String user, String password)
      throws IOException, InterruptedException {
    return error(
        avatica(
            forwardedFor,
            "openConnection",
            id,
            Map.of("info", Map.of("user", user, "password", password))));
  }

  private static String open(String user) throws IOException, InterruptedException {
    String id = newId();
    assertThat(open("127.0.0.1", id, user, "right")).isEmpty();
    return id;
  }

  private static String newId() {
    return UUID.randomUUID().toString();
  }

  private static String error(JsonNode reply) {
    return reply.path("errorMessage").asText();
  }

  /** Leaves a cursor open after one row, and gives the request for the next. */
  private static Map<String, ?> startReading(String id) throws IOException, InterruptedException {
    int statement = avatica("createStatement", id, Map.of()).path("statementId").asInt();
    assertThat(
            error(
                avatica(
                    "prepareAndExecute",
                    id,
                    Map.of(
                        "statementId",
                        statement,
                        "sql",
                        MANY,
                        "maxRowCount",
                        -1,
                        "maxRowsInFirstFrame",
                        1))))
        .isEmpty();
    return Map.of("statementId", statement, "offset", 1, "fetchMaxRowCount", 1);
  }

  @Test
  void anAvaticaConnectionAndItsCursorsAreOneLogins() throws IOException, InterruptedException {
    String ana = open("ana");
    String bo = open("bo");
    Map<String, ?> next = startReading(ana);

    assertThat(open("127.0.0.1", ana, "bo", "right")).contains("in use");
    assertThat(open("127.0.0.1", "1", "bo", "right")).contains("unguessable");
    assertThat(error(avatica("fetch", bo, next))).contains("result was closed");
    assertThat(error(avatica("fetch", newId(), next))).contains("no longer knows");
    assertThat(error(avatica("closeStatement", bo, Map.of("statementId", next.get("statementId")))))
        .isEmpty();

    assertThat(avatica("fetch", ana, next).at("/frame/rows/0/0").asInt()).isEqualTo(2);
    assertThat(error(avatica("closeConnection", ana, Map.of()))).isEmpty();
  }

  @Test
  void cursorsEndWithTheirLogin() throws IOException, InterruptedException, SQLException {
    String id = open("cy");
    Map<String, ?> next = startReading(id);
    try (Connection cy = gateway.connectAs("cy", "right");
        Statement statement = cy.createStatement();
        ResultSet rows = statement.executeQuery(MANY)) {
      assertThat(rows.next()).isTrue();

      gateway.execute("DROP USER cy");

      assertThatThrownBy(() -> Sql.rows(rows)).hasMessageContaining("dropped or disabled");
      assertThat(error(avatica("fetch", id, next))).contains("dropped or disabled");
    }
  }

  @Test
  void aDisabledLoginCannotCommit() throws SQLException {
    gateway.execute(
        "CREATE TABLE notes (n int)",
        "CREATE LOGIN flo WITH PASSWORD = 'right'",
        "ALTER SERVER ROLE sysadmin ADD MEMBER flo");
    try (Connection flo = gateway.connectAs("flo", "right")) {
      flo.setAutoCommit(false);
      Sql.execute(flo, "INSERT notes VALUES (1)");

      gateway.execute("ALTER LOGIN flo DISABLE");

      assertThatThrownBy(flo::commit).hasMessageContaining("dropped or disabled");
    }
    assertThat(gateway.rows("SELECT n FROM notes")).isEmpty();
  }

  @Test
  void behindAProxyFailuresCountAgainstTheAddressThatItAdded()
      throws IOException, InterruptedException {
    String next = "";
    for (int guess = 0; guess < 30 && !next.contains("Too many"); guess++) {
      next =
          open(
              "127.1.0.%s, 127.0.0.9:%s".formatted(guess, 5000 + guess),
              newId(),
              "di",
              "guess" + guess);
    }
    assertThat(next).contains("Too many failed logins");
    assertThat(open("127.0.0.9, 127.0.0.8", newId(), "di", "right")).isEmpty();
  }

  @Test
  void aTokenIsRefusedWithoutAnIssuer() throws IOException, InterruptedException {
    assertThat(
            error(
                avatica("openConnection", newId(), Map.of("info", Map.of("accessToken", "a.b.c")))))
        .contains("takes no access tokens");
  }

  @Test
  void adminsPasswordChangesOnlyWhenAsked(@TempDir Path folder) throws IOException, SQLException {
    GatewaySettings settings =
        GatewaySettings.of(folder).withQuickHashing().withAddress("127.0.0.1", 0);
    Path file = folder.resolve("admin-password");
    assertThatThrownBy(() -> Gateway.start(settings.withAdminPassword("")))
        .hasMessageContaining("password is empty");
    try (Gateway first = Gateway.start(settings);
        Connection admin =
            DriverManager.getConnection(first.jdbcUrl(), "admin", Files.readString(file).strip())) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
      Sql.execute(admin, "ALTER LOGIN admin WITH PASSWORD = 'forgotten'");
      assertThat(file).doesNotExist();
    }
    GatewaySettings withAnother = settings.withAdminPassword("another");
    try (Gateway second = Gateway.start(withAnother)) {
      DriverManager.getConnection(second.jdbcUrl(), "admin", "forgotten").close();
    }
    try (Gateway reset =
        Gateway.start(
            withAnother.withProtection(
                new GatewaySettings.Protection(Transport.PLAIN, null, true)))) {
      DriverManager.getConnection(reset.jdbcUrl(), "admin", "another").close();
      assertThatThrownBy(() -> DriverManager.getConnection(reset.jdbcUrl(), "admin", "forgotten"))
          .hasMessageContaining("Login failed");
    }
  }
}
