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
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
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
  private final Map<List<Integer>, List<Grant>> grantsByPlace = new HashMap<>();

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
    List<Grant> relevant =
        levels.stream()
            .flatMap(level -> grants(level, databaseId).stream())
            .filter(grant -> including.contains(grant.permission()))
            .toList();
    if (relevant.stream().anyMatch(grant -> grant.column() == null && grant.denies())) {
      return false;
    }
    boolean granted =
        relevant.stream().anyMatch(grant -> grant.column() == null)
            || (!onServer && byFixedRole(standing, including));
    Map<String, Boolean> byColumn = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Grant grant : relevant) {
      if (grant.column() != null) {
        byColumn.merge(grant.column(), !grant.denies(), Boolean::logicalAnd);
      }
    }
    if (byColumn.isEmpty() || !(object instanceof Relation relation)) {
      return granted;
    }
    Predicate<String> onColumn = name -> byColumn.getOrDefault(name, granted);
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
   * The caller's grants on one object. An open transaction still reads a table or column that has
   * since been dropped or renamed, and has taken its DENY along. So for a changed object, the
   * transaction's own denials count too.
   */
  private List<Grant> grants(CatalogObject securable, int databaseId) {
    return grantsByPlace.computeIfAbsent(
        List.of(securable.id(), databaseId),
        place -> {
          boolean unchanged =
              latest
                  .find(CatalogObject.class, securable.id())
                  .filter(securable::equals)
                  .isPresent();
          return Stream.concat(
                  grantsIn(latest, securable, databaseId),
                  unchanged
                      ? Stream.empty()
                      : grantsIn(catalog, securable, databaseId).filter(Grant::denies))
              .toList();
        });
  }

  private Stream<Grant> grantsIn(Catalog source, CatalogObject securable, int databaseId) {
    Set<Integer> principals = in(databaseId).principals().keySet();
    if (securable instanceof Relation) {
      return source.dependents(Grant.class, securable.id()).stream()
          .filter(grant -> principals.contains(grant.granteeId()));
    }
    // By name, since a schema's dependents are all its tables.
    return principals.stream()
        .flatMap(
            id ->
                Coverage.on(securable).stream()
                    .map(permission -> Grant.nameOf(databaseId, id, permission, null)))
        .flatMap(name -> source.find(Grant.class, securable.id(), name).stream());
  }
}
