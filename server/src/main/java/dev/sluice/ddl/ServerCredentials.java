package dev.sluice.ddl;

import static dev.sluice.ddl.Credentials.IDENTITY;
import static dev.sluice.ddl.Credentials.LONGEST_SECRET;
import static dev.sluice.ddl.Credentials.SECRET;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.ServerCredential;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.security.Keyring;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Option;
import dev.sluice.store.StoreCredential;
import dev.sluice.store.StoreLocation;
import java.util.List;
import java.util.Optional;

/** CREATE and ALTER CREDENTIAL. Neither contacts the store. */
final class ServerCredentials {
  private final Keyring keyring;

  ServerCredentials(Keyring keyring) {
    this.keyring = keyring;
  }

  static List<ServerCredential> all(Catalog catalog) {
    return catalog
        .findDatabase(Database.MASTER)
        .map(master -> catalog.dependents(ServerCredential.class, master.id()))
        .orElse(List.of());
  }

  /** The credential for just that place, in whichever spelling. */
  static Optional<ServerCredential> find(String name, Catalog catalog) {
    StoreLocation place = placeNamed(name);
    return all(catalog).stream().filter(other -> placeOf(other).equals(place)).findFirst();
  }

  static StoreLocation placeOf(ServerCredential credential) {
    return placeNamed(credential.name());
  }

  /** The place that a credential of this name serves. Errors do not quote the name. */
  private static StoreLocation placeNamed(String name) {
    String advice = "";
    try {
      StoreLocation place = StoreLocation.parse(name);
      if (!(place instanceof StoreLocation.Local) && !place.path().contains("*")) {
        return place;
      }
    } catch (SluiceException e) {
      advice = name.contains("://") ? " " + e.problem() : "";
    }
    throw new SluiceException(
        ErrorCode.INVALID_OPTION,
        "A server's credential is named by the Azure or S3 URL that it serves, without wildcards,"
            + " as in [https://account.blob.core.windows.net/container]."
            + " For one with a plain name, write DATABASE SCOPED CREDENTIAL."
            + advice);
  }

  void create(Definition.Create create, DefinitionContext context) {
    Optional<ServerCredential> other = find(create.name().name(), context.edit().current());
    if (other.isPresent()) {
      throw new SluiceException(
          ErrorCode.OBJECT_EXISTS,
          "Credential [%s] already serves that place. Alter it or drop it."
              .formatted(other.get().name()));
    }
    define(new Names(context).newHeader(create.kind(), create.name()), create.options(), context);
  }

  void alter(Definition.Alter alter, DefinitionContext context) {
    CatalogObject old = new Names(context).require(alter.kind(), alter.name());
    define(context.edit().modifiedHeader(old), alter.options(), context);
  }

  private void define(Header header, List<Option> given, DefinitionContext context) {
    Options options = new Options("CREDENTIAL", given, List.of(IDENTITY, SECRET));
    String identity = options.string(IDENTITY).orElseThrow(options.missing(IDENTITY));
    String secret = options.string(SECRET, LONGEST_SECRET).orElse(null);
    options
        .checking(IDENTITY, () -> StoreCredential.of(identity, secret))
        .requireFits(placeNamed(header.name()));
    context
        .edit()
        .put(
            new ServerCredential(
                header,
                identity,
                secret == null ? null : keyring.encryptForServer(header, secret)));
  }
}
