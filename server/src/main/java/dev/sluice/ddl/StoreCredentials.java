package dev.sluice.ddl;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Ciphertext;
import dev.sluice.catalog.Credential;
import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.MasterKey;
import dev.sluice.catalog.ServerCredential;
import dev.sluice.error.SluiceException;
import dev.sluice.security.Keyring;
import dev.sluice.security.OpenKeys;
import dev.sluice.store.Keys;
import dev.sluice.store.StoreCredential;
import dev.sluice.store.StoreLocation;
import dev.sluice.store.StoreUrl;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Chooses and decrypts the credential for a place in a store. Thread-safe. */
public final class StoreCredentials {
  /**
   * The outcome.
   *
   * @param credential null for anonymous access, and for local files
   * @param credentialId of the catalog object that it came from, if any
   */
  public record Choice(@Nullable StoreCredential credential, @Nullable Integer credentialId) {
    static final Choice NONE = new Choice(null, null);
  }

  private final Keyring keyring;

  StoreCredentials(Keyring keyring) {
    this.keyring = keyring;
  }

  /** For a path under a source of files: the source's own credential, or else the server's. */
  public Choice forSource(DataSource source, String path, Catalog catalog, OpenKeys session) {
    StoreLocation root = StoreLocation.parse(source.location());
    Integer credentialId = source.credentialId();
    if (credentialId == null || root instanceof StoreLocation.Local) {
      return ofServer(root, path, catalog);
    }
    Credential own = catalog.get(Credential.class, credentialId);
    return choice(own, own.identity(), secret(own, catalog, session), root);
  }

  /** For a full URL: the SAS token in it, or else the server's credential. */
  public Choice forUrl(StoreUrl url, Catalog catalog) {
    return url.signature() != null
        ? new Choice(url.signature(), null)
        : ofServer(url.root(), url.path(), catalog);
  }

  @Nullable String secret(Credential credential, Catalog catalog, OpenKeys session) {
    MasterKey key = catalog.get(MasterKey.class, credential.masterKeyId());
    Ciphertext encrypted = credential.secret();
    return encrypted == null ? null : keyring.decrypt(key, session, credential.header(), encrypted);
  }

  private Choice ofServer(StoreLocation root, String path, Catalog catalog) {
    StoreLocation place = root.at(Keys.join(root.path(), Keys.normalize(path)));
    return ServerCredentials.all(catalog).stream()
        .filter(candidate -> ServerCredentials.placeOf(candidate).contains(place))
        .max(Comparator.comparing(found -> ServerCredentials.placeOf(found).path().length()))
        .map(found -> choice(found, found.identity(), secret(found), root))
        .orElse(Choice.NONE);
  }

  private @Nullable String secret(ServerCredential credential) {
    Ciphertext encrypted = credential.secret();
    return encrypted == null ? null : keyring.decryptForServer(credential.header(), encrypted);
  }

  private static Choice choice(
      CatalogObject owner, String identity, @Nullable String secret, StoreLocation root) {
    try {
      StoreCredential credential = StoreCredential.of(identity, secret);
      credential.requireFits(root);
      return new Choice(credential, owner.id());
    } catch (SluiceException e) {
      throw new SluiceException(
          e.code(), "Cannot use credential %s. %s".formatted(owner.name(), e.problem()));
    }
  }
}
