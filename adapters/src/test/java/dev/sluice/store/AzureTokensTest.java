package dev.sluice.store;

import static dev.sluice.testing.Failures.assertFails;
import static dev.sluice.testing.FaultProxy.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import dev.sluice.testing.Azurite;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.RecordingContext;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every host is led to one mock on loopback. */
class AzureTokensTest {
  private static final String LOGIN = "login.microsoftonline.com";
  private static final StoreCredential MACHINE = StoreCredential.of("Managed Identity", null);

  private final List<String> asked = new CopyOnWriteArrayList<>();
  private FaultProxy mock;
  private Endpoints endpoints;
  private AzureTokens tokens;
  private Instant now = Instant.EPOCH;

  @BeforeEach
  void start() throws IOException {
    mock = FaultProxy.withoutStore();
    mock.always(
        (request, store) -> {
          asked.add(request);
          // Only the second version of Entra's endpoint writes the seconds as a number.
          String body =
              "{\"access_token\": \"t%s\", \"expires_in\": %s}"
                  .formatted(asked.size(), request.contains("v2.0") ? "3600" : "\"3600\"");
          return reply(200, body).answer(request, store);
        });
    URI url = mock.endpoint();
    endpoints = new Endpoints(Map.of(LOGIN, url, "managed-identity", url, Azurite.HOST, url));
    tokens = new AzureTokens(endpoints, RemoteStoreContract.LIMITS, () -> now);
  }

  @AfterEach
  void stop() throws IOException {
    mock.close();
  }

  private static StoreCredential principal(String path, String secret) {
    return StoreCredential.of("app@https://" + LOGIN + "/tenant/oauth2/" + path, secret);
  }

  @Test
  void aTokenIsKeptForItsOwnSecretAndRenewedBeforeItExpires() {
    StoreCredential app = principal("v2.0/token", "a&b +");
    assertThat(tokens.get(app)).isEqualTo("t1");
    now = now.plusSeconds(3299);
    assertThat(tokens.get(app)).isEqualTo("t1");
    assertThat(tokens.get(principal("v2.0/token", "other"))).isEqualTo("t2");
    now = now.plusSeconds(1);
    assertThat(tokens.get(app)).isEqualTo("t3");
    assertThat(asked.get(0))
        .startsWith("POST /tenant/oauth2/v2.0/token ")
        .endsWith(
            "grant_type=client_credentials&client_id=app&client_secret=a%26b+%2B"
                + "&scope=https%3A%2F%2Fstorage.azure.com%2F.default");
  }

  @Test
  void theOlderEndpointAndTheMachineAreAskedForAResource() {
    String resource = "resource=https%3A%2F%2Fstorage.azure.com%2F";
    assertThat(tokens.get(principal("token", "s"))).isEqualTo("t1");
    assertThat(tokens.get(MACHINE)).isEqualTo("t2");
    assertThat(asked.get(0)).endsWith(resource);
    assertThat(asked.get(1))
        .startsWith("GET /metadata/identity/oauth2/token?api-version=2018-02-01&" + resource)
        .contains("Metadata: true");
  }

  @Test
  void refusalsAndOddAnswersShowNoSecret() {
    for (FaultProxy.Behaviour answer :
        List.of(
            reply(401, "{\"error\": \"invalid_client\", \"error_description\": \"hush\"}"),
            reply(200, "<html>hush"),
            reply(200, ""),
            reply(200, "{\"access_token\": \"hush\\r\\nX: y\", \"expires_in\": 60}"),
            reply(307, "", "Location: " + mock.endpoint() + "/elsewhere"))) {
      mock.next(answer);
      assertFails(
              ErrorCode.SOURCE_DENIED,
              () -> tokens.get(principal("token", "hush")),
              "service principal")
          .hasMessageNotContaining("hush")
          .hasNoCause();
    }
    assertThat(asked).isEmpty();
  }

  @Test
  void aThrottledTokenServiceIsAskedAgain() {
    mock.next(
        reply(429, ""),
        reply(200, "{\"access_token\": \"t\", \"expires_in\": 60}"),
        reply(404, ""));
    ObjectStore store =
        new Stores(new LocalStore(List.of(), List.of()), endpoints, RemoteStoreContract.LIMITS)
            .open(new StoreLocation.Azure(Azurite.HOST, ""), MACHINE, new RecordingContext());
    assertThat(store.find("raw/a")).isEmpty();
    assertThat(mock.requests).hasSize(3).last().asString().contains("HEAD /raw/a", "Bearer t\r");
  }

  @Test
  void theMachinesIdentityIsOffUnlessOffered() {
    AzureTokens unoffered =
        new AzureTokens(new Endpoints(Map.of()), RemoteStoreContract.LIMITS, () -> now);
    assertFails(
        ErrorCode.SOURCE_DENIED, () -> unoffered.get(MACHINE), "--endpoint managed-identity=");
  }
}
