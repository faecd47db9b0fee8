package dev.sluice.access;

import static dev.sluice.sql.ast.Permission.ALTER;
import static dev.sluice.sql.ast.Permission.ALTER_ANY_SCHEMA;
import static dev.sluice.sql.ast.Permission.CONTROL;
import static dev.sluice.sql.ast.Permission.CREATE_TABLE;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.Scope;
import dev.sluice.sql.ast.Definition.DefineView.Mode;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.ast.Permission;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Finds the objects that a statement names as the statement will, and checks rights on them. */
final class ObjectChecks {
  private final Guard guard;
  private final Catalog catalog;
  private final Scope scope;

  ObjectChecks(Guard guard, Scope scope) {
    this.guard = guard;
    this.catalog = guard.catalog();
    this.scope = scope;
  }

  void dropFromSchema(List<ObjectName> names, Function<ObjectName, Optional<CatalogObject>> find) {
    names.forEach(name -> dropFromSchema(name, names, find));
  }

  void dropFromSchema(
      ObjectName name, List<ObjectName> all, Function<ObjectName, Optional<CatalogObject>> find) {
    find.apply(name).ifPresent(this::dropFromParent);
    // Once an earlier name of the list is gone, this one may lead to dbo.
    if (name.schema() == null
        && all.stream().filter(other -> other.name().equalsIgnoreCase(name.name())).count() > 1) {
      find.apply(in(Schema.DEFAULT, name)).ifPresent(this::dropFromParent);
    }
  }

  void dropFromParent(CatalogObject object) {
    guard.require(ALTER, object);
    if (!guard.permits(guard.need(CONTROL, object, null))) {
      guard.require(
          object instanceof Schema ? ALTER_ANY_SCHEMA : ALTER, catalog.lineage(object).get(1));
    }
  }

  void module(
      Mode mode,
      ObjectName name,
      Permission create,
      Function<ObjectName, Optional<CatalogObject>> find) {
    Optional<CatalogObject> own = find.apply(inOwnSchema(name));
    if (mode == Mode.ALTER || (mode == Mode.CREATE_OR_ALTER && own.isPresent())) {
      own.or(() -> find.apply(name)).ifPresent(found -> guard.require(ALTER, found));
    } else {
      newObject(name, create);
    }
  }

  void newTable(ObjectName name) {
    if (!Schema.isTemporary(name.name())) {
      newObject(name, CREATE_TABLE);
    }
  }

  void newObject(ObjectName name, Permission create) {
    Database database = databaseOf(name);
    guard.require(create, database);
    catalog
        .find(Schema.class, database.id(), schemaOf(name))
        .ifPresentOrElse(
            schema -> guard.require(ALTER, schema),
            () -> guard.require(ALTER_ANY_SCHEMA, database));
  }

  void onRelation(ObjectName name, Permission... permissions) {
    relation(name).ifPresent(found -> List.of(permissions).forEach(p -> guard.require(p, found)));
  }

  void onDatabase(Permission... permissions) {
    List.of(permissions).forEach(permission -> guard.require(permission, database()));
  }

  Database database() {
    return catalog.get(Database.class, scope.databaseId());
  }

  Database databaseOf(ObjectName name) {
    return Optional.ofNullable(name.database())
        .flatMap(catalog::findDatabase)
        .orElseGet(this::database);
  }

  private String schemaOf(ObjectName name) {
    return Objects.requireNonNullElse(name.schema(), scope.schema());
  }

  private ObjectName inOwnSchema(ObjectName name) {
    return in(schemaOf(name), name);
  }

  private static ObjectName in(String schema, ObjectName name) {
    return new ObjectName(name.database(), schema, name.name(), name.position());
  }

  <T extends CatalogObject> Optional<T> named(Class<T> kind, ObjectName name) {
    return catalog.find(kind, scope.databaseId(), name.name());
  }

  Optional<CatalogObject> relation(ObjectName name) {
    return catalog.findRelation(name, scope).map(found -> found);
  }

  Function<ObjectName, Optional<CatalogObject>> inSchema(Class<? extends CatalogObject> kind) {
    return name -> catalog.findInSchema(kind, name, scope).map(found -> found);
  }
}
