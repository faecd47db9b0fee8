package dev.sluice.ddl;

import static java.util.Objects.requireNonNull;

import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Ciphertext;
import dev.sluice.catalog.Credential;
import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.MasterKey;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.error.Warning;
import dev.sluice.security.Keyring;
import dev.sluice.security.OpenKeys;
import dev.sluice.sql.ast.Definition.MasterKeyCommand;
import dev.sluice.sql.ast.Definition.MasterKeyCommand.Action;
import java.util.Objects;
import java.util.Optional;

/** The statements about a database's master key. */
final class MasterKeys {
  private final Keyring keyring;

  MasterKeys(Keyring keyring) {
    this.keyring = keyring;
  }

  static MasterKey require(DefinitionContext context) {
    Database database = new Names(context).database();
    return context
        .edit()
        .current()
        .find(MasterKey.class, database.id(), MasterKey.NAME)
        .orElseThrow(
            () ->
                new SluiceException(
                    ErrorCode.MASTER_KEY,
                    "Database %s has no master key. First run CREATE MASTER KEY."
                        .formatted(database.name())));
  }

  /** The old key stays usable until the next start, so a rollback or a crash loses nothing. */
  void regenerateServiceKey(DefinitionContext context) {
    keyring.serviceKeys().addNew();
    ServiceSecrets.renew(context.edit(), keyring.serviceKeys());
  }

  void run(MasterKeyCommand command, DefinitionContext context) {
    CatalogEdit edit = context.edit();
    if (command.action() == Action.CREATE) {
      Header header = edit.newHeader(new Names(context).database().id(), MasterKey.NAME);
      edit.put(keyring.create(header, command.password()));
      return;
    }
    MasterKey key = require(context);
    Header header = edit.modifiedHeader(key);
    OpenKeys session = context.openKeys();
    String password = Objects.requireNonNullElse(command.password(), "");
    switch (command.action()) {
      case OPEN -> keyring.openWithPassword(key, password, session);
      case CLOSE -> session.close(key);
      case DROP -> edit.remove(key);
      case ADD_PASSWORD -> edit.put(keyring.addPassword(key, header, password, session));
      case DROP_PASSWORD -> edit.put(keyring.dropPassword(key, header, password));
      case ADD_SERVICE_KEY -> edit.put(keyring.addServiceKey(key, header, session));
      case DROP_SERVICE_KEY -> edit.put(keyring.dropServiceKey(key, header));
      case REGENERATE, FORCE_REGENERATE -> {
        boolean force = command.action() == Action.FORCE_REGENERATE;
        if (!force) {
          keyring.requireOpen(key, session);
        }
        MasterKey next = keyring.regenerate(key, header, password, session);
        edit.put(next);
        new Rotation(keyring, context, key, next, force).moveSecrets();
      }
      case CREATE -> throw new IllegalStateException("handled above");
    }
  }

  /** Encrypts every secret of an old key under a new one. */
  private record Rotation(
      Keyring keyring, DefinitionContext context, MasterKey old, MasterKey next, boolean force) {

    void moveSecrets() {
      CatalogEdit edit = context.edit();
      for (Credential credential : edit.current().dependents(Credential.class, old.id())) {
        Ciphertext secret = credential.secret();
        if (secret != null) {
          edit.put(credential.withSecret(move(credential, secret).orElse(null)));
        }
      }
      for (DataSource source : edit.current().dependents(DataSource.class, old.id())) {
        Ciphertext options = requireNonNull(source.connectionOptions()).text();
        edit.put(
            source.withConnectionOptions(
                move(source, options)
                    .map(text -> new DataSource.ConnectionOptions(next.id(), text))
                    .orElse(null)));
      }
    }

    /** Empty if the secret is lost, which FORCE allows. */
    private Optional<Ciphertext> move(CatalogObject owner, Ciphertext secret) {
      OpenKeys session = context.openKeys();
      Optional<String> clear =
          force
              ? keyring.tryDecrypt(old, session, owner.header(), secret)
              : Optional.of(keyring.decrypt(old, session, owner.header(), secret));
      if (clear.isEmpty()) {
        String message =
            "The secret of %s could not be decrypted and is gone. Set it again with ALTER."
                .formatted(context.edit().current().describe(owner));
        context.scanContext().warn(new Warning("01000", message));
      }
      return clear.map(text -> keyring.encrypt(next, session, owner.header(), text));
    }
  }
}
