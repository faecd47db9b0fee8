package dev.sluice.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.json.JsonProviders;
import com.azure.json.JsonReader;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Longs;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.store.StoreCredential.ServicePrincipal;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Gets Entra's tokens for Azure Storage, and keeps each until shortly before it expires. */
final class AzureTokens {
  /** The name that {@code --endpoint} gives the machine's identity service. */
  static final String MANAGED_IDENTITY = "managed-identity";

  private static final String STORAGE = "https://storage.azure.com/";
  private static final Duration RENEW_EARLY = Duration.ofMinutes(5);
  private static final Pattern BEARER = Pattern.compile("[\\w.~+/=-]+");
  private static final int KEPT_TOKENS = 256;

  private final Endpoints endpoints;
  private final StoreLimits limits;
  private final Supplier<Instant> clock;
  private final HttpClient http;
  private final Cache<StoreCredential, AtomicReference<Token>> tokens =
      CacheBuilder.newBuilder().maximumSize(KEPT_TOKENS).build();

  private record Token(String value, Instant renewAt) {
    static final Token NONE = new Token("", Instant.MIN);

    @Override
    public String toString() {
      return "token";
    }
  }

  AzureTokens(Endpoints endpoints, StoreLimits limits, Supplier<Instant> clock) {
    this.endpoints = endpoints;
    this.limits = limits;
    this.clock = clock;
    this.http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(limits.connectTimeout())
            .followRedirects(HttpClient.Redirect.NEVER)
            .build();
  }

  /** Tries once, so a failure that may pass is a {@link StoreFault}. */
  String get(StoreCredential identity) {
    AtomicReference<Token> kept =
        tokens.asMap().computeIfAbsent(identity, key -> new AtomicReference<>(Token.NONE));
    // Parallel reads share one request.
    synchronized (kept) {
      Token token = Objects.requireNonNull(kept.get());
      if (!clock.get().isBefore(token.renewAt())) {
        token = fetch(identity);
        kept.set(token);
      }
      return token.value();
    }
  }

  private Token fetch(StoreCredential identity) {
    HttpRequest.Builder request =
        identity instanceof ServicePrincipal principal ? signIn(principal) : askMachine();
    Instant asked = clock.get();
    HttpResponse<String> reply = send(request.timeout(limits.silenceTimeout()).build(), identity);
    Map<?, ?> fields = fields(reply.body());
    Long seconds = Longs.tryParse(String.valueOf(fields.get("expires_in")));
    if (reply.statusCode() == HttpURLConnection.HTTP_OK
        && seconds != null
        && fields.get("access_token") instanceof String value
        && BEARER.matcher(value).matches()) {
      long early = Math.min(RENEW_EARLY.toSeconds(), seconds / 2);
      return new Token(value, asked.plusSeconds(seconds - early));
    }
    StoreFault fault =
        new StoreFault(
            reply.statusCode(),
            "asking for a token, " + Objects.toString(fields.get("error"), "none given"),
            reply.headers().firstValue("Retry-After").orElse(null));
    if (fault.mayPass()) {
      throw fault;
    }
    throw new SluiceException(
        ErrorCode.SOURCE_DENIED,
        "The %s was refused (%s). %s"
            .formatted(
                identity,
                fault.getMessage(),
                identity instanceof ServicePrincipal
                    ? "Check its client id, its tenant, and that its SECRET has not expired."
                    : "Check that the server's machine has exactly one, or a system-assigned one."));
  }

  private HttpRequest.Builder signIn(ServicePrincipal principal) {
    URI named = principal.tokenEndpoint();
    String audience =
        named.getPath().contains("/v2.0/")
            ? "scope=" + encode(STORAGE + ".default")
            : "resource=" + encode(STORAGE);
    return HttpRequest.newBuilder(URI.create(endpoints.urlOf(named.getHost()) + named.getPath()))
        .header("Content-Type", "application/x-www-form-urlencoded")
        .POST(
            HttpRequest.BodyPublishers.ofString(
                "grant_type=client_credentials&client_id=%s&client_secret=%s&%s"
                    .formatted(
                        encode(principal.clientId()), encode(principal.secret()), audience)));
  }

  /** Any login could borrow the machine's rights, so the operator has to offer them. */
  private HttpRequest.Builder askMachine() {
    String service =
        endpoints
            .given(MANAGED_IDENTITY)
            .orElseThrow(
                () ->
                    new SluiceException(
                        ErrorCode.SOURCE_DENIED,
                        "The server does not lend its machine's Managed Identity. On an Azure machine, start it with --endpoint %s=http://169.254.169.254."
                            .formatted(MANAGED_IDENTITY)));
    return HttpRequest.newBuilder(
            URI.create(
                "%s/metadata/identity/oauth2/token?api-version=2018-02-01&resource=%s"
                    .formatted(service, encode(STORAGE))))
        .header("Metadata", "true");
  }

  private HttpResponse<String> send(HttpRequest request, StoreCredential identity) {
    try {
      return http.send(request, HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new StoreFault(
          StoreFault.NO_ANSWER, "the token service of the " + identity + " is silent", null);
    } catch (InterruptedException e) {
      throw Parallel.interrupted();
    }
  }

  /** Empty unless the body is a JSON object. */
  private static Map<?, ?> fields(String body) {
    try (JsonReader json = JsonProviders.createReader(body)) {
      return json.readUntyped() instanceof Map<?, ?> object ? object : Map.of();
    } catch (IOException | IllegalStateException e) {
      return Map.of();
    }
  }

  private static String encode(String value) {
    return URLEncoder.encode(value, UTF_8);
  }
}
