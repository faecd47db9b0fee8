package dev.sluice.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.base.Suppliers;
import dev.sluice.error.ErrorCode;
import dev.sluice.session.SessionFactory;
import dev.sluice.wire.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.apache.calcite.avatica.AvaticaSeverity;
import org.apache.calcite.avatica.metrics.noop.NoopMetricsSystem;
import org.apache.calcite.avatica.remote.Handler.HandlerResponse;
import org.apache.calcite.avatica.remote.JsonHandler;
import org.apache.calcite.avatica.remote.JsonService;
import org.apache.calcite.avatica.remote.ProtobufHandler;
import org.apache.calcite.avatica.remote.ProtobufTranslation;
import org.apache.calcite.avatica.remote.ProtobufTranslationImpl;
import org.apache.calcite.avatica.remote.Service;
import org.eclipse.jetty.http.HttpStatus;

/** Serves stock Avatica clients, over protobuf or JSON. */
final class AvaticaProtocol implements AutoCloseable {
  /** The tag of a protobuf message's first field, with which every request begins. */
  private static final byte PROTOBUF_START = 0x0a;

  private final Executor workers;
  private final AvaticaService service;

  // Made at first use, since they take long to load and most gateways never need them.
  private final Supplier<JsonHandler> json = Suppliers.memoize(this::jsonHandler);
  private final Supplier<ProtobufHandler> protobuf = Suppliers.memoize(this::protobufHandler);

  AvaticaProtocol(SessionFactory sessions, Executor workers, InstantSource clock) {
    this.workers = workers;
    service = new AvaticaService(sessions, workers, clock);
  }

  /** Avatica's own error replies carry the stack trace and every cause's message. */
  private JsonHandler jsonHandler() {
    return new JsonHandler(service, NoopMetricsSystem.getInstance()) {
      @Override
      public HandlerResponse<String> convertToErrorResponse(Exception e) {
        try {
          return failed(JsonService.MAPPER.writeValueAsString(errorOf(e)));
        } catch (JsonProcessingException unwritable) {
          throw new UncheckedIOException(unwritable);
        }
      }
    };
  }

  private ProtobufHandler protobufHandler() {
    ProtobufTranslation translation = new ProtobufTranslationImpl();
    return new ProtobufHandler(service, translation, NoopMetricsSystem.getInstance()) {
      @Override
      public HandlerResponse<byte[]> convertToErrorResponse(Exception e) {
        try {
          return failed(translation.serializeResponse(errorOf(e)));
        } catch (IOException unwritable) {
          throw new UncheckedIOException(unwritable);
        }
      }
    };
  }

  /** Goes by the body, since Avatica's Java client labels both forms as octet streams. */
  CompletableFuture<HttpReply> serve(byte[] body, String client) {
    boolean isProtobuf = body.length > 0 && body[0] == PROTOBUF_START;
    return CompletableFuture.supplyAsync(
        () -> service.forClient(client, () -> isProtobuf ? serveProtobuf(body) : serveJson(body)),
        workers);
  }

  private HttpReply serveProtobuf(byte[] body) {
    HandlerResponse<byte[]> reply = protobuf.get().apply(body);
    return new HttpReply(
        reply.getStatusCode(), "application/octet-stream", ByteBuffer.wrap(reply.getResponse()));
  }

  private HttpReply serveJson(byte[] body) {
    HandlerResponse<String> reply = json.get().apply(new String(body, UTF_8));
    return new HttpReply(
        reply.getStatusCode(),
        "application/json; charset=utf-8",
        UTF_8.encode(reply.getResponse()));
  }

  /** Never 503, on which the client would resend without limit. */
  private static <T> HandlerResponse<T> failed(T body) {
    return new HandlerResponse<>(body, HttpStatus.INTERNAL_SERVER_ERROR_500);
  }

  /** The service reports all of its failures, so anything else arose in decoding the request. */
  private static Service.ErrorResponse errorOf(Exception thrown) {
    Failure failure =
        thrown instanceof AvaticaService.Refusal refusal
            ? refusal.failure()
            : Failures.of(ErrorCode.BAD_REQUEST, "The request is not in Avatica's protocol.");
    return new Service.ErrorResponse(
        List.of(), failure.message, failure.number, failure.sqlState, AvaticaSeverity.ERROR, null);
  }

  void reapIdle() {
    service.reapIdle();
  }

  @Override
  public void close() {
    service.close();
  }
}
