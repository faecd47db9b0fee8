package dev.sluice.store;

import static dev.sluice.testing.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.storage.blob.models.PublicAccessType;
import dev.sluice.error.ErrorCode;
import dev.sluice.testing.Azurite;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class AzureStoreTest extends ObjectStoreContract {
  private static final StoreLocation.Azure ACCOUNT = new StoreLocation.Azure(Azurite.HOST, "");
  private static Azurite azurite;
  private static AzureClients clients;

  private final String container = "c" + UUID.randomUUID();

  @BeforeAll
  static void start() {
    azurite = Azurite.start();
    clients = new AzureClients(Map.of("acct.dfs.core.windows.net", azurite.endpoint()), 2);
  }

  @AfterAll
  static void stop() {
    if (azurite != null) {
      azurite.close();
    }
  }

  private static ObjectStore open(@Nullable StoreCredential credential) {
    return clients.open(ACCOUNT, credential, bytes -> {});
  }

  @Override
  ObjectStore store() {
    return open(new StoreCredential.AccountKey(azurite.key()));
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
    assertFails(ErrorCode.SOURCE_DENIED, () -> open(null).checkAccess(root()), "CREDENTIAL");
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
  void aMissingContainerIsNamed() {
    assertFails(
        ErrorCode.SOURCE_NOT_FOUND, () -> store().checkAccess("absent/t"), "container", "/absent/");
  }
}
