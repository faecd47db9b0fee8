package dev.sluice.ddl;

import static dev.sluice.sql.ast.Permission.ADMINISTER_BULK_OPERATIONS;
import static dev.sluice.sql.ast.Permission.ADMINISTER_DATABASE_BULK_OPERATIONS;
import static dev.sluice.sql.ast.Permission.REFERENCES;

import dev.sluice.access.Guard;
import dev.sluice.access.Requirement;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.ServerCredential;
import dev.sluice.database.DatabaseLocation;
import dev.sluice.store.Keys;
import dev.sluice.store.StoreCredential;
import dev.sluice.store.StoreLocation;
import java.util.List;
import java.util.Optional;

/** Who may name a place outside the gateway, and who may use a credential to open it. */
final class Reach {
  private final Guard guard;
  private final Catalog catalog;
  private final Database database;

  Reach(Guard guard, int databaseId) {
    this.guard = guard;
    this.catalog = guard.catalog();
    this.database = catalog.get(Database.class, databaseId);
  }

  static void requireSource(int sourceId, DefinitionContext context) {
    requireCredential(context.edit().current().get(DataSource.class, sourceId), context);
  }

  /** For a definition that keeps using the source, with whichever credential serves it. */
  static void requireCredential(DataSource source, DefinitionContext context) {
    Reach reach = new Reach(context.guard(), source.header().parentId());
    if (source.credentialId() != null) {
      reach.credential(source.credentialId());
    } else if (!DatabaseLocation.isDatabase(source.location())) {
      StoreLocation root = StoreLocation.parse(source.location());
      for (ServerCredential credential : ServerCredentials.all(reach.catalog)) {
        StoreLocation served = ServerCredentials.placeOf(credential);
        if (served.contains(root) || root.contains(served)) {
          reach.credential(credential.id());
        }
      }
    }
  }

  /** The machine's identity opens whatever its operator gave it, in every database. */
  static void requireManagedIdentity(Guard guard) {
    guard.requireSysadmin("name the gateway's Managed Identity");
  }

  void requireBulk() {
    guard.require(ADMINISTER_DATABASE_BULK_OPERATIONS, database);
  }

  /** The paths, if their credential may be used. */
  BulkPaths underSource(BulkPaths paths) {
    Optional.ofNullable(paths.access().credentialId()).ifPresent(this::credential);
    return paths;
  }

  /** URLs or local paths, if they may be named. */
  BulkPaths byName(BulkPaths paths) {
    requirePlaces(paths);
    return paths;
  }

  /** A place is new unless a credential or a data source has named it. */
  private void requirePlaces(BulkPaths paths) {
    Integer credentialId = paths.access().credentialId();
    if (credentialId != null) {
      credential(credentialId);
      StoreLocation served =
          ServerCredentials.placeOf(catalog.get(ServerCredential.class, credentialId));
      if (!places(paths).stream().allMatch(served::contains)) {
        guard.requireSysadmin("use a server's credential outside the URL that it is named for");
      }
      return;
    }
    if (paths.access().credential() instanceof StoreCredential.ManagedIdentity) {
      requireManagedIdentity(guard);
    }
    // A local path is bound to no source's root, so a link could lead it out of one.
    if (paths.root() instanceof StoreLocation.Local
        || !places(paths).stream().allMatch(this::isUnderSource)) {
      guard.require(ADMINISTER_BULK_OPERATIONS, database);
    }
  }

  private static List<StoreLocation> places(BulkPaths paths) {
    StoreLocation root = paths.root();
    return paths.locations().stream()
        .map(path -> root.at(Keys.join(root.path(), Keys.normalize(path))))
        .toList();
  }

  private boolean isUnderSource(StoreLocation place) {
    return catalog.dependents(DataSource.class, database.id()).stream()
        .map(DataSource::location)
        .filter(location -> !DatabaseLocation.isDatabase(location))
        .anyMatch(location -> StoreLocation.parse(location).contains(place));
  }

  private void credential(int id) {
    guard.require(new Requirement(REFERENCES, id, null, database.id(), guard.moduleId()));
  }
}
