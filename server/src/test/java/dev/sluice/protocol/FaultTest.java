package dev.sluice.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.error.SluiceException;
import dev.sluice.wire.Protocol;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultTest extends EndpointFixture {
  @Test
  void aRestartIsALostConnectionAndNotAShortResult() throws SQLException {
    Connection pooled = connect();
    ResultSet rows = connect().createStatement().executeQuery("numbers 10000000");
    int port = endpoint.port();
    endpoint.close();
    assertThat(sessions.openSessions).hasValue(0);
    assertState("08001", () -> connect(port));
    endpoint = HttpEndpoint.start(sessions, Map.of(), "127.0.0.1", port, Transport.PLAIN);
    assertState("08003", () -> readNumbers(rows));
    assertThat(pooled.isValid(0)).isFalse();
  }

  @Test
  void aPortInUseIsAClearError() {
    assertThatThrownBy(
            () ->
                HttpEndpoint.start(
                    sessions, Map.of(), "127.0.0.1", endpoint.port(), Transport.PLAIN))
        .isInstanceOf(SluiceException.class)
        .hasMessageStartingWith("Cannot listen on 127.0.0.1:" + endpoint.port());
  }

  @Test
  void answersHealthChecksAndRefusesNonsense() throws Exception {
    assertThat(send(request("/health").GET()).statusCode()).isEqualTo(200);
    assertThat(send(request("/other").GET()).statusCode()).isEqualTo(404);
    assertThat(post(Protocol.PATH, "\1\4\177")).contains("malformed");
    assertThat(post(Protocol.PATH, "\77")).contains("protocol 63");
    assertThat(post("/", "{\"hunter2"))
        .contains("not in Avatica's protocol")
        .doesNotContain("hunter2", "Exception");
    assertThat(post("/", "{\"request\":\"openConnection\",\"connectionId\":\"1\"}"))
        .contains("unguessable");
  }

  @Test
  void refusesAnOversizedBodyBeforeReadingIt() throws IOException {
    try (Socket socket = new Socket("127.0.0.1", endpoint.port())) {
      socket
          .getOutputStream()
          .write(
              "POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 999999999\r\n\r\n".getBytes(US_ASCII));
      assertThat(new String(socket.getInputStream().readAllBytes(), US_ASCII))
          .startsWith("HTTP/1.1 413")
          .contains("Connection: close");
    }
  }

  @ParameterizedTest
  @CsvSource({"/, cross-site, 403", "/other, same-origin, 404"})
  void aRefusalOfALateBodyLeavesTheConnectionUsable(String path, String site, int status)
      throws IOException {
    try (Socket socket = new Socket("127.0.0.1", endpoint.port())) {
      String head =
          "POST %s HTTP/1.1\r\nHost: x\r\nSec-Fetch-Site: %s\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n";
      socket.getOutputStream().write(head.formatted(path, site).getBytes(US_ASCII));
      assertThat(new String(socket.getInputStream().readNBytes(12), US_ASCII))
          .isEqualTo("HTTP/1.1 100");
      socket
          .getOutputStream()
          .write(
              "{}GET /health HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n".getBytes(US_ASCII));
      assertThat(new String(socket.getInputStream().readAllBytes(), US_ASCII))
          .containsSubsequence("HTTP/1.1 " + status, "HTTP/1.1 200");
    }
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + endpoint.port() + path));
  }

  private String post(String path, String body) throws Exception {
    return send(request(path).POST(HttpRequest.BodyPublishers.ofString(body))).body();
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
