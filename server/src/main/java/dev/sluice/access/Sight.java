package dev.sluice.access;

import static dev.sluice.sql.ast.Permission.ADMINISTER_DATABASE_BULK_OPERATIONS;
import static dev.sluice.sql.ast.Permission.ALTER_ANY_EXTERNAL_DATA_SOURCE;
import static dev.sluice.sql.ast.Permission.ALTER_ANY_EXTERNAL_FILE_FORMAT;
import static dev.sluice.sql.ast.Permission.CONTROL;
import static dev.sluice.sql.ast.Permission.REFERENCES;
import static dev.sluice.sql.ast.Permission.SELECT;
import static dev.sluice.sql.ast.Permission.VIEW_DEFINITION;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Credential;
import dev.sluice.catalog.DataSource;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.DatabasePrincipal;
import dev.sluice.catalog.FileFormat;
import dev.sluice.catalog.Grant;
import dev.sluice.catalog.InlineFunction;
import dev.sluice.catalog.Login;
import dev.sluice.catalog.MasterKey;
import dev.sluice.catalog.Membership;
import dev.sluice.catalog.Principals;
import dev.sluice.catalog.Procedure;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.SecurityPolicy;
import dev.sluice.catalog.ServerCredential;
import dev.sluice.catalog.Statistics;
import dev.sluice.catalog.User;
import dev.sluice.sql.ast.Permission;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a statement may show of a catalog: what its caller holds some permission on, and so does the
 * author of each running procedure, who could otherwise have it copied out. Not thread-safe.
 */
public final class Sight {
  /** Without sysadmins. */
  private final List<Rights> viewers;

  private final Catalog whole;
  private @Nullable Catalog visible;

  Sight(List<Rights> viewers, Catalog whole) {
    this.viewers = viewers;
    this.whole = whole;
  }

  /** The visible objects, with all that holds them. What they refer to may be missing. */
  public Catalog catalog() {
    if (visible == null) {
      visible =
          isSysadmin()
              ? whole
              : new Catalog(
                  whole.all(CatalogObject.class).stream()
                      .filter(this::sees)
                      .flatMap(object -> whole.lineage(object).stream())
                      .distinct()
                      .toList());
    }
    return visible;
  }

  public boolean isSysadmin() {
    return viewers.isEmpty();
  }

  public boolean holds(Permission permission, CatalogObject object) {
    return holds(permission, object, null);
  }

  /** The column is as in a {@link Requirement}. */
  public boolean holds(Permission permission, CatalogObject object, @Nullable String column) {
    return all(rights -> rights.holds(permission, object, column));
  }

  public boolean holdsOnDatabase(Permission permission, int databaseId) {
    return isSysadmin()
        || whole.find(Database.class, databaseId).filter(db -> holds(permission, db)).isPresent();
  }

  /** Whether something was the caller's doing. A name may have been another login's before. */
  public boolean isOwn(String loginName, Instant time) {
    return all(
        rights ->
            rights.caller().name().equals(loginName)
                && Stream.ofNullable(rights.caller().loginId())
                    .flatMap(id -> whole.find(Login.class, id).stream())
                    .noneMatch(login -> time.isBefore(login.header().created())));
  }

  /** Whoever sees a user learns how it logs in, though its login is not listed for them. */
  public Optional<Login> loginOf(User user) {
    return new Principals(whole).loginOf(user);
  }

  /** Whether the text of a view, procedure or function may be shown. */
  public boolean seesDefinition(CatalogObject object) {
    return all(rights -> rights.seesDefinition(object));
  }

  public boolean seesColumn(CatalogObject table, String column) {
    return Coverage.on(table).stream()
        .anyMatch(each -> each != Permission.DELETE && holds(each, table, column));
  }

  public boolean sees(CatalogObject object) {
    if (isSysadmin()) {
      return true;
    }
    int databaseId = whole.databaseIdOf(object);
    if (object instanceof Database) {
      return object.name().equals(Database.MASTER) || isUserOf(databaseId);
    }
    if (object instanceof Login) {
      return all(rights -> rights.caller().logins(whole).contains(object));
    }
    if (object instanceof ServerCredential) {
      return whole.all(Database.class).stream()
          .anyMatch(
              database -> all(rights -> rights.holds(REFERENCES, object, null, database.id())));
    }
    if (object instanceof DatabasePrincipal) {
      return isSelf(object.id(), databaseId) || holdsOnDatabase(VIEW_DEFINITION, databaseId);
    }
    if (object instanceof Membership) {
      return sees(parentOf(object));
    }
    if (object instanceof Grant grant) {
      return seesGrant(grant);
    }
    if (object instanceof Statistics) {
      // Its counts are withheld only from one who sees that there is a policy.
      return holds(SELECT, parentOf(object))
          && SecurityPolicy.filtering(object.header().parentId(), whole).stream()
              .allMatch(this::sees);
    }
    if (object instanceof SecurityPolicy policy) {
      return seesDefinition(policy)
          && policy.predicates().stream()
              .allMatch(each -> sees(whole.get(InlineFunction.class, each.functionId())));
    }
    if (object instanceof MasterKey) {
      return holdsOnDatabase(CONTROL, databaseId);
    }
    if (object instanceof DataSource || object instanceof FileFormat) {
      return Stream.of(
              VIEW_DEFINITION,
              ADMINISTER_DATABASE_BULK_OPERATIONS,
              object instanceof DataSource
                  ? ALTER_ANY_EXTERNAL_DATA_SOURCE
                  : ALTER_ANY_EXTERNAL_FILE_FORMAT)
          .anyMatch(each -> holdsOnDatabase(each, databaseId));
    }
    if (object instanceof Schema && object.name().equals(Schema.DEFAULT)) {
      return isUserOf(databaseId);
    }
    return isSecurable(object)
        && Coverage.on(object).stream()
            .anyMatch(each -> holds(each, object, Requirement.ANY_COLUMN));
  }

  private static boolean isSecurable(CatalogObject object) {
    return List.of(
            Schema.class, Credential.class, Relation.class, Procedure.class, InlineFunction.class)
        .stream()
        .anyMatch(kind -> kind.isInstance(object));
  }

  private boolean seesGrant(Grant grant) {
    CatalogObject securable = parentOf(grant);
    String column = grant.column();
    return sees(securable)
        && (column == null || seesColumn(securable, column))
        && (isSelf(grant.granteeId(), grant.databaseId())
            || holdsOnDatabase(VIEW_DEFINITION, grant.databaseId()));
  }

  private boolean isSelf(int principalId, int databaseId) {
    return all(rights -> rights.in(databaseId).principals().containsKey(principalId));
  }

  private boolean isUserOf(int databaseId) {
    return all(rights -> rights.in(databaseId).user() != null);
  }

  private boolean all(Predicate<Rights> test) {
    return viewers.stream().allMatch(test);
  }

  private CatalogObject parentOf(CatalogObject object) {
    return whole.get(CatalogObject.class, object.header().parentId());
  }
}
