package dev.sluice.ddl;

import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Ciphertext;
import dev.sluice.catalog.Credential;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.MasterKey;
import dev.sluice.security.Keyring;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Option;
import dev.sluice.store.StoreCredential;
import java.util.List;
import java.util.Optional;

/** CREATE and ALTER DATABASE SCOPED CREDENTIAL. */
final class Credentials {
  static final String IDENTITY = "IDENTITY";
  static final String SECRET = "SECRET";
  static final int LONGEST_SECRET = 65_536;

  private final Keyring keyring;

  Credentials(Keyring keyring) {
    this.keyring = keyring;
  }

  void create(Definition.Create create, DefinitionContext context) {
    define(new Names(context).newHeader(create.kind(), create.name()), create.options(), context);
  }

  /** Replaces both parts: as in SQL Server, leaving out SECRET removes it. */
  void alter(Definition.Alter alter, DefinitionContext context) {
    CatalogObject old = new Names(context).require(alter.kind(), alter.name());
    define(context.edit().modifiedHeader(old), alter.options(), context);
  }

  private void define(Header header, List<Option> given, DefinitionContext context) {
    Options options = new Options("DATABASE SCOPED CREDENTIAL", given, List.of(IDENTITY, SECRET));
    String identity = options.string(IDENTITY).orElseThrow(options.missing(IDENTITY));
    if (StoreCredential.isManaged(identity)) {
      Reach.requireManagedIdentity(context.guard());
    }
    Optional<String> secret = options.string(SECRET, LONGEST_SECRET);
    MasterKey key = MasterKeys.require(context);
    Optional<Ciphertext> encrypted =
        secret.map(text -> keyring.encrypt(key, context.openKeys(), header, text));
    context.edit().put(new Credential(header, key.id(), identity, encrypted.orElse(null)));
  }
}
