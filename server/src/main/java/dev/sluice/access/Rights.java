package dev.sluice.access;

import dev.sluice.catalog.Caller;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.FixedRole;
import dev.sluice.catalog.Grant;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.ServerCredential;
import dev.sluice.catalog.Standing;
import dev.sluice.sql.ast.Permission;
import dev.sluice.type.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one caller holds. A permission is held if something grants it and nothing denies it, at any
 * level and to any of their roles. Not thread-safe.
 */
final class Rights {
  private final Caller caller;
  private final Catalog catalog;
  private final Catalog latest;
  private final boolean sysadmin;
  private final Map<Integer, Standing> standings = new HashMap<>();

  /** Objects are those of the statement's catalog, and grants those of the latest committed. */
  Rights(Caller caller, Catalog catalog, Catalog latest) {
    this.caller = caller;
    this.catalog = catalog;
    this.latest = latest;
    this.sysadmin = caller.isSysadmin(latest);
  }

  Caller caller() {
    return caller;
  }

  boolean isSysadmin() {
    return sysadmin;
  }

  Standing in(int databaseId) {
    return standings.computeIfAbsent(databaseId, id -> caller.in(latest, id));
  }

  boolean holds(Permission permission, CatalogObject object) {
    return holds(permission, object, null);
  }

  /** The column is as in a {@link Requirement}. */
  boolean holds(Permission permission, CatalogObject object, @Nullable String column) {
    return holds(permission, object, column, catalog.databaseIdOf(object));
  }

  boolean holds(
      Permission permission, CatalogObject object, @Nullable String column, int databaseId) {
    // A name leads only to the session's own #tables.
    if (sysadmin || (object instanceof Relation && Schema.isTemporary(object.name()))) {
      return true;
    }
    Standing standing = in(databaseId);
    boolean onServer = object instanceof ServerCredential;
    List<CatalogObject> levels = onServer ? List.of(object) : catalog.lineage(object);
    Set<Permission> including =
        Coverage.including(permission, levels.stream().anyMatch(Schema.class::isInstance));
    List<Grant> above = new ArrayList<>();
    for (CatalogObject level : levels) {
      for (int grantee : standing.principals().keySet()) {
        for (Permission each : including) {
          above.addAll(grants(level, Grant.nameOf(databaseId, grantee, each, null)));
        }
      }
    }
    if (above.stream().anyMatch(Grant::denies)) {
      return false;
    }
    boolean granted = !above.isEmpty() || (!onServer && byFixedRole(standing, including));
    if (!(object instanceof Relation relation) || !permission.fitsColumns()) {
      return granted;
    }
    Predicate<String> onColumn =
        name -> {
          List<Grant> own =
              standing.principals().keySet().stream()
                  .map(grantee -> Grant.nameOf(databaseId, grantee, permission, name))
                  .flatMap(key -> grants(relation, key).stream())
                  .toList();
          return own.isEmpty() ? granted : own.stream().noneMatch(Grant::denies);
        };
    Stream<String> names = relation.columns().stream().map(Column::name);
    if (column == null) {
      return names.allMatch(onColumn);
    }
    return column.equals(Requirement.ANY_COLUMN) ? names.anyMatch(onColumn) : onColumn.test(column);
  }

  boolean seesDefinition(CatalogObject object) {
    return holds(Permission.VIEW_DEFINITION, object) || holds(Permission.ALTER, object);
  }

  private static boolean byFixedRole(Standing standing, Set<Permission> including) {
    return FixedRole.ofDatabase()
        .anyMatch(
            role -> standing.isIn(role) && !Collections.disjoint(Coverage.of(role), including));
  }

  /**
   * An open transaction still reads a table or column that has since been dropped or renamed, and
   * has taken its DENY along. So for a changed object, the transaction's own denials count too.
   */
  private List<Grant> grants(CatalogObject securable, String name) {
    return Stream.concat(
            latest.find(Grant.class, securable.id(), name).stream(),
            catalog
                .find(Grant.class, securable.id(), name)
                .filter(Grant::denies)
                .filter(
                    denial ->
                        !securable.equals(
                            latest.find(CatalogObject.class, securable.id()).orElse(null)))
                .stream())
        .toList();
  }
}
