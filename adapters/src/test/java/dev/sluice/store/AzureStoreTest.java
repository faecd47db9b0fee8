package dev.sluice.store;

import static dev.sluice.testing.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.storage.blob.models.PublicAccessType;
import dev.sluice.error.ErrorCode;
import dev.sluice.testing.Azurite;
import dev.sluice.testing.FaultProxy;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AzureStoreTest extends RemoteStoreContract {
  private static final StoreLocation.Azure ACCOUNT = new StoreLocation.Azure(Azurite.HOST, "");
  private static Azurite azurite;

  private final String container = "c" + UUID.randomUUID();

  @BeforeAll
  static void start() {
    azurite = Azurite.start();
  }

  @AfterAll
  static void stop() {
    if (azurite != null) {
      azurite.close();
    }
  }

  @Override
  URI endpoint() {
    return azurite.endpoint();
  }

  @Override
  String endpointHost() {
    return "acct.dfs.core.windows.net";
  }

  @Override
  StoreLocation location() {
    return ACCOUNT;
  }

  @Override
  StoreCredential credential() {
    return new StoreCredential.AccountKey(azurite.key());
  }

  @BeforeEach
  void createContainer() {
    azurite.container(container);
  }

  @Override
  String root() {
    return container + "/t";
  }

  @Override
  void write(String path, String text) {
    azurite.upload(container, "t/" + path, text);
  }

  @Override
  void delete(String path) {
    azurite.container(container).getBlobClient("t/" + path).delete();
  }

  @Test
  void directoryMarkersAreFolders() {
    write("a", "x");
    write("empty", "");
    write("slash/", "");
    azurite
        .container(container)
        .getBlobClient("t/empty")
        .setMetadata(Map.of("hdi_isfolder", "true"));
    assertThat(list(EVERYTHING)).containsExactly("a");
    assertThat(store().find(root() + "/empty")).isEmpty();
    assertThat(store().list(root() + "/empty", EVERYTHING)).contains(List.of());
  }

  @Test
  void aSignatureOrPublicAccessLetsIn() throws IOException {
    write("a", "x");
    assertReadable(
        open(StoreCredential.of("SHARED ACCESS SIGNATURE", "?" + azurite.sas(container))));
    azurite.container(container).setAccessPolicy(PublicAccessType.CONTAINER, null);
    assertReadable(open(null));
  }

  private void assertReadable(ObjectStore store) throws IOException {
    ObjectStore.Entry file = store.list(root(), EVERYTHING).orElseThrow().get(0);
    assertThat(new EntryStream(store, file).readAllBytes()).asString(UTF_8).isEqualTo("x");
    assertThat(store.scope()).isNotEqualTo(store().scope());
  }

  @Test
  void refusalsShowNoSecret() {
    write("a", "x");
    for (StoreCredential wrong :
        List.of(
            new StoreCredential.AccountKey("hushhush"),
            new StoreCredential.AccountKey("sig=hush&"),
            new StoreCredential.Signature("sig=hush hush"),
            new StoreCredential.Signature(azurite.sas(container).replace("sig=", "sig=hush")))) {
      assertFails(ErrorCode.SOURCE_DENIED, () -> open(wrong).checkAccess(root()))
          .hasMessageNotContaining("hush")
          .hasNoCause();
    }
  }

  @Test
  void aStoreThatHangsUpFailsWithoutTheSignature() {
    proxy.always(FaultProxy.HANG_UP);
    ObjectStore store = open(new StoreCredential.Signature("sig=hush"));
    assertFails(ErrorCode.SOURCE_UNAVAILABLE, () -> store.find("raw/a"), "/raw/a")
        .hasMessageNotContaining("hush")
        .hasNoCause();
  }
}
