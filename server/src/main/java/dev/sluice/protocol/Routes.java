package dev.sluice.protocol;

import dev.sluice.wire.Protocol;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Hands each HTTP request to its protocol. No thread of Jetty's waits for a statement. */
final class Routes extends Handler.Abstract {
  private final Transport transport;
  private final DriverProtocol driver;
  private final AvaticaProtocol avatica;
  private final Map<String, Site> sites;
  private final Executor workers;
  private volatile boolean stopping;

  Routes(
      Transport transport,
      DriverProtocol driver,
      AvaticaProtocol avatica,
      Map<String, Site> sites,
      Executor workers) {
    this.sites = sites;
    this.workers = workers;
    this.transport = transport;
    this.driver = driver;
    this.avatica = avatica;
  }

  /** Only the health check says 503: a stock client would resend on it without end. */
  void announceStop() {
    stopping = true;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The callback hears of both outcomes.
  public boolean handle(Request request, Response response, Callback callback) throws IOException {
    request.addIdleTimeoutListener(timeout -> false);
    readAndRoute(request)
        .whenComplete(
            (reply, failure) -> {
              if (failure == null) {
                send(reply, response, callback);
              } else {
                send(
                    HttpReply.text(
                        HttpStatus.INTERNAL_SERVER_ERROR_500, Failures.of(failure).message),
                    response,
                    callback);
              }
            });
    return true;
  }

  /**
   * Reads the body even of a request that will be refused. Jetty drops a connection with a body
   * unread, which would fail the client's next request on it.
   */
  private CompletableFuture<HttpReply> readAndRoute(Request request) throws IOException {
    if (request.getLength() <= Protocol.MAX_REQUEST_BYTES) {
      // A chunked body declares no length.
      int limit =
          request.getLength() < 0 ? Protocol.MAX_REQUEST_BYTES + 1 : (int) request.getLength() + 1;
      byte[] body = Content.Source.asInputStream(request).readNBytes(limit);
      if (body.length <= Protocol.MAX_REQUEST_BYTES) {
        return route(request, body);
      }
    }
    return text(
            HttpStatus.PAYLOAD_TOO_LARGE_413,
            "A request may have at most " + Protocol.MAX_REQUEST_BYTES + " bytes.")
        .thenApply(reply -> reply.withHeaders(Map.of("Connection", "close")));
  }

  private CompletableFuture<HttpReply> route(Request request, byte[] body) {
    String path = request.getHttpURI().getPath();
    if (request.getMethod().equals("POST") && isFromAnotherSite(request)) {
      return text(HttpStatus.FORBIDDEN_403, "Pages of other sites may not use this gateway.");
    }
    for (Map.Entry<String, Site> site : sites.entrySet()) {
      if ((path + "/").startsWith(site.getKey() + "/")) {
        return site.getValue().serve(call(request, path.substring(site.getKey().length()), body));
      }
    }
    return switch (request.getMethod() + " " + path) {
      case "GET /health", "HEAD /health" ->
          stopping
              ? text(HttpStatus.SERVICE_UNAVAILABLE_503, "stopping")
              : text(HttpStatus.OK_200, "ok");
      case "POST " + Protocol.PATH -> driver.serve(body, transport.clientOf(request));
      case "POST /" -> avatica.serve(body, transport.clientOf(request));
      default ->
          text(
              HttpStatus.NOT_FOUND_404,
              "This is a Sluice gateway. Connect with JDBC, to jdbc:sluice://host:port, or open /ui.");
    };
  }

  /**
   * Only browsers send this header. Such a page could not log in, but could get a login throttled.
   */
  private static boolean isFromAnotherSite(Request request) {
    String origin = request.getHeaders().get("Sec-Fetch-Site");
    return origin != null && !origin.equals("same-origin");
  }

  private Site.Call call(Request request, String path, byte[] body) {
    return new Site.Call(
        request.getMethod(),
        path,
        request.getHeaders()::get,
        body,
        transport.clientOf(request),
        workers);
  }

  private static CompletableFuture<HttpReply> text(int status, String message) {
    return CompletableFuture.completedFuture(HttpReply.text(status, message));
  }

  private static void send(HttpReply reply, Response response, Callback callback) {
    response.setStatus(reply.status());
    reply.headers().forEach(response.getHeaders()::put);
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, reply.contentType());
    response.getHeaders().put(HttpHeader.CONTENT_LENGTH, reply.body().remaining());
    response.write(true, reply.body(), callback);
  }
}
