package dev.sluice.ddl;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Ciphertext;
import dev.sluice.catalog.MasterKey;
import dev.sluice.catalog.Procedure;
import dev.sluice.catalog.ServerCredential;
import dev.sluice.security.Keyring;
import dev.sluice.security.ServiceKeys;
import dev.sluice.sql.parse.TSqlParser;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** All that is encrypted directly by the service key. */
public final class ServiceSecrets {
  private ServiceSecrets() {}

  public static boolean existIn(Catalog catalog) {
    return catalog.all(CatalogObject.class).stream()
        .anyMatch(object -> changed(object, secret -> secret).isPresent());
  }

  /** Encrypts it all anew, under the current key. */
  static void renew(CatalogEdit edit, ServiceKeys keys) {
    for (CatalogObject object : edit.current().all(CatalogObject.class)) {
      changed(object, secret -> keys.renew(object.id(), secret)).ifPresent(edit::put);
    }
  }

  /**
   * At the start. Format 1 kept procedures' secrets in clear, and a transaction beside a rotation
   * may have committed a secret under a retired key.
   */
  public static void bringUpToDate(CatalogEdit edit, Keyring keyring) {
    for (Procedure stored : edit.current().all(Procedure.class)) {
      Procedure sealed = stored.sealed() == null ? seal(stored, keyring) : stored;
      if (!sealed.equals(stored)) {
        edit.put(sealed);
      }
    }
    if (keyring.serviceKeys().hasRetired()) {
      renew(edit, keyring.serviceKeys());
    }
  }

  static Procedure seal(Procedure written, Keyring keyring) {
    String masked = TSqlParser.redactProcedure(written.definition());
    return masked.equals(written.definition())
        ? written
        : new Procedure(
            written.header(),
            masked,
            keyring.encryptForServer(written.header(), written.definition()));
  }

  /** Empty if the object holds no such secret. */
  private static Optional<CatalogObject> changed(
      CatalogObject object, UnaryOperator<Ciphertext> change) {
    if (object instanceof MasterKey key) {
      return Optional.ofNullable(key.serviceCopy())
          .map(
              copy ->
                  new MasterKey(
                      key.header(), key.guid(), change.apply(copy), key.passwordCopies()));
    }
    if (object instanceof ServerCredential credential) {
      return Optional.ofNullable(credential.secret())
          .map(
              secret ->
                  new ServerCredential(
                      credential.header(), credential.identity(), change.apply(secret)));
    }
    if (object instanceof Procedure procedure) {
      return Optional.ofNullable(procedure.sealed())
          .map(
              text ->
                  new Procedure(procedure.header(), procedure.definition(), change.apply(text)));
    }
    return Optional.empty();
  }
}
