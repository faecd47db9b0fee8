package dev.sluice.console;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.protocol.Failures;
import dev.sluice.protocol.HttpReply;
import dev.sluice.protocol.Site;
import dev.sluice.security.Claim;
import dev.sluice.session.SessionFactory;
import dev.sluice.wire.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.http.HttpStatus;

/**
 * Serves the page, logs its users in and finds each call's session.
 *
 * <p>A session's token travels in a header and never in a cookie, so another site has nothing that
 * a browser would send along for it. Nor may it post JSON without asking, which is never granted.
 */
public final class Console implements Site {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String JSON_TYPE = "application/json";
  private static final String API = "/api/";
  private static final String BEARER = "Bearer ";
  private static final int TOKEN_BYTES = 24;
  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
          "X-Content-Type-Options",
          "nosniff",
          "Cross-Origin-Opener-Policy",
          "same-origin",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "Referrer-Policy",
          "no-referrer",
          "Cache-Control",
          "no-store");

  private final SessionFactory factory;
  private final InstantSource clock;
  private final SecureRandom random = new SecureRandom();
  private final Map<String, Tab> tabs = new ConcurrentHashMap<>();

  public Console(SessionFactory factory, InstantSource clock) {
    this.factory = factory;
    this.clock = clock;
  }

  @Override
  public CompletableFuture<HttpReply> serve(Call call) {
    if (call.path().isEmpty()) {
      // The page names its files relative to itself, so that a proxy may serve it under any path.
      return CompletableFuture.completedFuture(
          HttpReply.text(HttpStatus.FOUND_302, "See ui/").withHeaders(Map.of("Location", "ui/")));
    }
    return CompletableFuture.completedFuture(call)
        .thenComposeAsync(this::answer, call.workers())
        .exceptionally(Console::refusal)
        .thenApply(reply -> reply.withHeaders(HEADERS));
  }

  private CompletableFuture<HttpReply> answer(Call call) {
    if (!call.path().startsWith(API)) {
      return CompletableFuture.completedFuture(Assets.get(call.path()));
    }
    String action = call.path().substring(API.length());
    JsonNode body = body(call);
    CompletableFuture<ObjectNode> answer =
        action.equals("login")
            ? CompletableFuture.completedFuture(logIn(body, call.client()))
            : act(action, body, call);
    return answer.thenApply(json -> reply(HttpStatus.OK_200, json));
  }

  private static JsonNode body(Call call) {
    if (call.method().equals("POST") && JSON_TYPE.equals(call.header().apply("Content-Type"))) {
      try {
        return JSON.readTree(call.body());
      } catch (IOException e) {
        // The parser's message would quote the body, which may hold a password.
        throw new SluiceException(ErrorCode.BAD_REQUEST, "The request is not JSON.");
      }
    }
    throw new SluiceException(
        ErrorCode.BAD_REQUEST, "The console takes only POSTs of " + JSON_TYPE + ".");
  }

  private ObjectNode logIn(JsonNode body, String client) {
    Claim claim = new Claim(client, body.path("user").asText(), body.path("secret").asText());
    Tab tab = new Tab(factory.open(claim, null), clock);
    byte[] secret = new byte[TOKEN_BYTES];
    random.nextBytes(secret);
    String token = HexFormat.of().formatHex(secret);
    tabs.put(token, tab);
    return tab.state().put("token", token);
  }

  private CompletableFuture<ObjectNode> act(String action, JsonNode body, Call call) {
    String credentials = Strings.nullToEmpty(call.header().apply("Authorization"));
    String token = credentials.startsWith(BEARER) ? credentials.substring(BEARER.length()) : "";
    Tab tab = tabs.get(token);
    if (tab == null) {
      throw new SluiceException(ErrorCode.LOGIN_ENDED, "The session has ended. Sign in again.");
    }
    Optional<SluiceException> lapse = tab.lapse();
    if (lapse.isPresent()) {
      end(token);
      throw new SluiceException(ErrorCode.LOGIN_ENDED, lapse.get().problem());
    }
    if (action.equals("logout")) {
      end(token);
      return CompletableFuture.completedFuture(JsonNodeFactory.instance.objectNode());
    }
    return tab.act(action, body, call.workers());
  }

  private static HttpReply refusal(Throwable thrown) {
    Failure failure =
        Failures.of(
            thrown instanceof CompletionException && thrown.getCause() != null
                ? thrown.getCause()
                : thrown);
    boolean needsLogin =
        failure.number == ErrorCode.LOGIN_ENDED.number()
            || failure.number == ErrorCode.LOGIN_FAILED.number();
    return reply(
        needsLogin ? HttpStatus.UNAUTHORIZED_401 : HttpStatus.BAD_REQUEST_400,
        JsonNodeFactory.instance.objectNode().put("message", failure.message));
  }

  private static HttpReply reply(int status, ObjectNode json) {
    try {
      return new HttpReply(status, JSON_TYPE, ByteBuffer.wrap(JSON.writeValueAsBytes(json)));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void end(String token) {
    Optional.ofNullable(tabs.remove(token)).ifPresent(Failures::logged);
  }

  @Override
  public void reapIdle() {
    tabs.forEach(
        (token, tab) -> {
          if (tab.isAbandoned()) {
            end(token);
          }
        });
  }

  @Override
  public void close() {
    tabs.keySet().forEach(this::end);
  }
}
