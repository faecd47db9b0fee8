package dev.sluice.access;

import static dev.sluice.sql.ast.Permission.ADMINISTER_BULK_OPERATIONS;
import static dev.sluice.sql.ast.Permission.ALTER;
import static dev.sluice.sql.ast.Permission.ALTER_ANY_SCHEMA;
import static dev.sluice.sql.ast.Permission.CONTROL;
import static dev.sluice.sql.ast.Permission.CREATE_FUNCTION;
import static dev.sluice.sql.ast.Permission.CREATE_PROCEDURE;
import static dev.sluice.sql.ast.Permission.CREATE_TABLE;
import static dev.sluice.sql.ast.Permission.CREATE_VIEW;
import static dev.sluice.sql.ast.Permission.DELETE;
import static dev.sluice.sql.ast.Permission.EXECUTE;
import static dev.sluice.sql.ast.Permission.INSERT;
import static dev.sluice.sql.ast.Permission.REFERENCES;
import static dev.sluice.sql.ast.Permission.SELECT;
import static dev.sluice.sql.ast.Permission.UPDATE;
import static dev.sluice.sql.ast.Permission.VIEW_DEFINITION;

import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.FixedRole;
import dev.sluice.catalog.InlineFunction;
import dev.sluice.catalog.Procedure;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.ServerCredential;
import dev.sluice.sql.ast.Permission;
import java.util.EnumSet;
import java.util.Set;

/** Which permissions there are on what, which include others, and which the fixed roles hold. */
public final class Coverage {
  private Coverage() {}

  /** The permissions that can be granted on the object. */
  public static Set<Permission> on(CatalogObject securable) {
    if (securable instanceof Database) {
      return EnumSet.allOf(Permission.class);
    }
    if (securable instanceof ServerCredential) {
      return EnumSet.of(REFERENCES);
    }
    Set<Permission> all = EnumSet.of(CONTROL, ALTER, VIEW_DEFINITION, REFERENCES);
    if (securable instanceof Schema || securable instanceof Procedure) {
      all.add(EXECUTE);
    }
    if (securable instanceof InlineFunction) {
      all.add(SELECT);
    } else if (securable instanceof Schema || securable instanceof Relation) {
      all.addAll(EnumSet.of(SELECT, INSERT, UPDATE, DELETE));
    }
    return all;
  }

  /**
   * The permissions that, on an object or on what holds it, include this one.
   *
   * @param inSchema whether the object is a schema or lies in one
   */
  static Set<Permission> including(Permission permission, boolean inSchema) {
    Set<Permission> all = EnumSet.of(permission, CONTROL);
    all.addAll(
        switch (permission) {
          case ALTER -> inSchema ? Set.of(ALTER_ANY_SCHEMA) : Set.of();
          case CREATE_SCHEMA -> Set.of(ALTER, ALTER_ANY_SCHEMA);
          case CREATE_TABLE,
              CREATE_VIEW,
              CREATE_PROCEDURE,
              CREATE_FUNCTION,
              ALTER_ANY_SCHEMA,
              ALTER_ANY_EXTERNAL_DATA_SOURCE,
              ALTER_ANY_EXTERNAL_FILE_FORMAT ->
              Set.of(ALTER);
          case ADMINISTER_DATABASE_BULK_OPERATIONS -> Set.of(ADMINISTER_BULK_OPERATIONS);
          default -> Set.of();
        });
    return all;
  }

  /** What a role holds on its database. */
  static Set<Permission> of(FixedRole role) {
    return switch (role) {
      case SYSADMIN, DB_OWNER -> Set.of(CONTROL);
      case DB_SECURITYADMIN -> Set.of(VIEW_DEFINITION);
      case DB_DDLADMIN ->
          Set.of(ALTER_ANY_SCHEMA, CREATE_TABLE, CREATE_VIEW, CREATE_PROCEDURE, CREATE_FUNCTION);
      case DB_DATAREADER -> Set.of(SELECT);
      case DB_DATAWRITER -> Set.of(INSERT, UPDATE, DELETE);
      case PUBLIC -> Set.of();
    };
  }
}
