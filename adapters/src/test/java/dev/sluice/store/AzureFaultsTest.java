package dev.sluice.store;

import static dev.sluice.testing.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.error.ErrorCode;
import dev.sluice.testing.Azurite;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Faults that Azurite cannot produce, from a mock on loopback. */
class AzureFaultsTest {
  private static final ObjectStore.Entry FILE = new ObjectStore.Entry("raw/a", 10, "v1");

  private final AtomicInteger requests = new AtomicInteger();
  private HttpServer server;

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private String readFrom(HttpHandler handler) throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          try (exchange) {
            handler.handle(exchange);
          }
        });
    server.start();
    ByteBuffer bytes = ByteBuffer.allocate(10);
    new AzureClients(
            Map.of(Azurite.HOST, URI.create("http://127.0.0.1:" + server.getAddress().getPort())))
        .open(
            new StoreLocation.Azure(Azurite.HOST, ""),
            new StoreCredential.Signature("sig=hush"),
            count -> {})
        .read(FILE, 0, bytes);
    return new String(bytes.array(), UTF_8);
  }

  /** Promises the range that was asked for, and sends at most {@code most} bytes of it. */
  private static void send(HttpExchange exchange, int most) throws IOException {
    int from =
        Integer.parseInt(
            exchange.getRequestHeaders().getFirst("x-ms-range").replaceAll("bytes=|-.*", ""));
    exchange.getResponseHeaders().add("ETag", "\"v1\"");
    exchange.getResponseHeaders().add("Content-Range", "bytes " + from + "-9/10");
    exchange.sendResponseHeaders(206, 10 - from);
    exchange.getResponseBody().write("0123456789".getBytes(UTF_8), from, Math.min(most, 10 - from));
    exchange.getResponseBody().flush();
  }

  @Test
  void throttlingIsRetriedAFewTimes() {
    assertFails(
        ErrorCode.SOURCE_UNAVAILABLE,
        () -> readFrom(exchange -> exchange.sendResponseHeaders(503, -1)),
        "503");
    assertThat(requests).hasValue(3);
  }

  @Test
  void aCutDownloadIsCompleted() throws IOException {
    assertThat(readFrom(exchange -> send(exchange, requests.get() == 1 ? 4 : 10)))
        .isEqualTo("0123456789");
  }

  @Test
  void aStoreThatHangsUpFailsWithoutTheSignature() {
    assertFails(ErrorCode.SOURCE_UNAVAILABLE, () -> readFrom(exchange -> {}), "/raw/a")
        .hasMessageNotContaining("hush")
        .hasNoCause();
  }
}
