package dev.sluice.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.catalog.Ciphertext;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.MasterKey;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyringTest {
  private static final Header KEY = new Header(3, 1, MasterKey.NAME, Instant.EPOCH, Instant.EPOCH);
  private static final Header OWNER = new Header(4, 1, "lake_key", Instant.EPOCH, Instant.EPOCH);

  @TempDir static Path keyFolders;
  @TempDir Path folder;
  private final Keyring keyring = quickKeyring();
  private final OpenKeys session = new OpenKeys();

  private static Keyring quickKeyring() {
    return Keyring.open(keyFolders.resolve(UUID.randomUUID().toString()), 10);
  }

  private static void assertRefused(String message, Runnable action) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            SluiceException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.MASTER_KEY))
        .hasMessageContaining(message);
  }

  /** These bytes were made with Python's hashlib and cryptography, from the documented layout. */
  @Test
  void opensSecretsOfFormatVersion1() throws IOException {
    Files.writeString(
        folder.resolve("service-key"),
        "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f\n");
    MasterKey key =
        new MasterKey(
            KEY,
            new UUID(1, 2),
            new Ciphertext(
                "AAECAwQFBgcICQoLI2ewfK2MqHDhLPnkwZgKHvej8UOIAiUHRBqb+p3ogjE9m9Kjz0fafug4/5djZQ5l"),
            List.of(
                new MasterKey.PasswordCopy(
                    "AAECAwQFBgcICQoLDA0ODw==",
                    1000,
                    new Ciphertext(
                        "AAECAwQFBgcICQoLtgFCAzo8uvg4HvAVRy+AS9Szxv8plEDYODOzZqKpY2YMrPHqy00q8mHJgNQOa8PO"))));
    Ciphertext secret = new Ciphertext("AAECAwQFBgcICQoL7GiRL88otdOPxl2zWGRMrhcJe6/91wQ=");

    assertThat(Keyring.open(folder, 10).decrypt(key, session, OWNER, secret)).isEqualTo("sécret");
    keyring.openWithPassword(key, "pässword", session);
    assertThat(keyring.decrypt(key, session, OWNER, secret)).isEqualTo("sécret");
  }

  @Test
  void theServiceKeySurvivesARestart() {
    Keyring first = Keyring.open(folder, 10);
    MasterKey key = first.create(KEY, null);
    Ciphertext secret = first.encrypt(key, session, OWNER, "s3cret");
    assertThat(Keyring.open(folder, 10).decrypt(key, session, OWNER, secret)).isEqualTo("s3cret");
  }

  @Test
  void aDamagedServiceKeyIsReportedAndLeftAlone() throws IOException {
    Path file = Files.writeString(folder.resolve("service-key"), "0011");
    assertThatThrownBy(() -> Keyring.open(folder, 10)).hasMessageContaining("is damaged");
    assertThat(file).hasContent("0011");
  }

  @Test
  void aSecretOpensOnlyForItsOwnerAndNeverLooksTheSame() {
    MasterKey key = keyring.create(KEY, null);
    Ciphertext secret = keyring.encrypt(key, session, OWNER, "s3cret");
    assertThat(keyring.encrypt(key, session, OWNER, "s3cret")).isNotEqualTo(secret);
    assertRefused("is damaged", () -> keyring.decrypt(key, session, KEY, secret));
  }

  @Test
  void aPasswordRecoversAKeyWhoseServiceKeyIsLost() {
    MasterKey key = keyring.create(KEY, "p");
    Ciphertext secret = keyring.encrypt(key, session, OWNER, "s3cret");
    Keyring moved = quickKeyring();

    assertRefused("another service key", () -> moved.decrypt(key, session, OWNER, secret));
    assertRefused("Nothing else opens", () -> moved.dropPassword(key, KEY, "p"));
    assertRefused("not encrypted by this", () -> moved.openWithPassword(key, "q", session));
    moved.openWithPassword(key, "p", session);
    MasterKey repaired = moved.addServiceKey(key, KEY, session);
    assertThat(moved.decrypt(repaired, new OpenKeys(), OWNER, secret)).isEqualTo("s3cret");
  }

  @Test
  void theLastWayToOpenAKeyCannotBeDropped() {
    MasterKey key = keyring.create(KEY, null);
    assertRefused("Nothing else opens", () -> keyring.dropServiceKey(key, KEY));
    MasterKey guarded = keyring.dropServiceKey(keyring.addPassword(key, KEY, "p", session), KEY);
    assertRefused("Nothing else opens", () -> keyring.dropPassword(guarded, KEY, "p"));
  }

  @Test
  void aKeyOpenedBeforeItWasRegeneratedIsClosed() {
    MasterKey key = keyring.dropServiceKey(keyring.create(KEY, "p"), KEY);
    keyring.openWithPassword(key, "p", session);
    MasterKey next = keyring.regenerate(key, KEY, "q", new OpenKeys());
    assertRefused("is closed", () -> keyring.encrypt(next, session, OWNER, "s3cret"));
  }
}
