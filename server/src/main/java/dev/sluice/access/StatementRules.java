package dev.sluice.access;

import static dev.sluice.sql.ast.Permission.ADMINISTER_DATABASE_BULK_OPERATIONS;
import static dev.sluice.sql.ast.Permission.ALTER;
import static dev.sluice.sql.ast.Permission.ALTER_ANY_EXTERNAL_DATA_SOURCE;
import static dev.sluice.sql.ast.Permission.ALTER_ANY_EXTERNAL_FILE_FORMAT;
import static dev.sluice.sql.ast.Permission.ALTER_ANY_SCHEMA;
import static dev.sluice.sql.ast.Permission.ALTER_ANY_SECURITY_POLICY;
import static dev.sluice.sql.ast.Permission.CONTROL;
import static dev.sluice.sql.ast.Permission.CREATE_FUNCTION;
import static dev.sluice.sql.ast.Permission.CREATE_PROCEDURE;
import static dev.sluice.sql.ast.Permission.CREATE_SCHEMA;
import static dev.sluice.sql.ast.Permission.CREATE_TABLE;
import static dev.sluice.sql.ast.Permission.CREATE_VIEW;
import static dev.sluice.sql.ast.Permission.INSERT;
import static dev.sluice.sql.ast.Permission.REFERENCES;
import static dev.sluice.sql.ast.Permission.SELECT;
import static dev.sluice.sql.ast.Permission.SHOWPLAN;
import static dev.sluice.sql.ast.Permission.VIEW_DATABASE_STATE;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Credential;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.FixedRole;
import dev.sluice.catalog.InlineFunction;
import dev.sluice.catalog.Procedure;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.Scope;
import dev.sluice.catalog.SecurityPolicy;
import dev.sluice.catalog.ServerCredential;
import dev.sluice.sql.ast.Alteration;
import dev.sluice.sql.ast.Constraint;
import dev.sluice.sql.ast.Control;
import dev.sluice.sql.ast.CopyInto;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Definition.DefineView.Mode;
import dev.sluice.sql.ast.Modification;
import dev.sluice.sql.ast.ObjectKind;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.ast.Permission;
import dev.sluice.sql.ast.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * What each kind of statement needs before it starts. A kind without a rule is for sysadmins only.
 * The tables, columns, places and credentials in it are checked later, as they are resolved. A name
 * that leads nowhere is left for the statement to report.
 */
public final class StatementRules {
  private final Guard guard;
  private final Catalog catalog;
  private final Scope scope;

  public StatementRules(Guard guard, Scope scope) {
    this.guard = guard;
    this.catalog = guard.catalog();
    this.scope = scope;
  }

  /** Whether the statement needs nothing of its own, not even a current database. */
  public static boolean isOpenToAll(Statement statement) {
    return statement instanceof Statement.Query
        || statement instanceof Statement.Insert
        || statement instanceof Modification
        || statement instanceof Control.DescribeResult
        || statement instanceof Statement.Kill
        || statement instanceof Statement.Use
        || statement instanceof Statement.TransactionControl
        // Checked where its securable is found: see requireGrantor.
        || statement instanceof Definition.SetPermissions;
  }

  public void check(Statement statement) {
    if (statement instanceof Statement.Explain explain) {
      onDatabase(SHOWPLAN);
      check(explain.statement());
    } else if (statement instanceof Statement.Backup
        || statement instanceof Definition.RegenerateServiceKey) {
      guard.requireSysadmin("back up the gateway or change its key");
    } else if (statement instanceof Statement.Dbcc command) {
      dbcc(command);
    } else if (statement instanceof Statement.SetIdentityInsert set) {
      onRelation(set.table(), ALTER);
    } else if (statement instanceof Statement.CreateTableAs create) {
      newTable(create.table());
    } else if (statement instanceof Statement.Export export) {
      guard.require(ADMINISTER_DATABASE_BULK_OPERATIONS, databaseOf(export.table()));
      newExternalTable(export.table());
    } else if (statement instanceof CopyInto copy) {
      onRelation(copy.table(), INSERT);
      if (relation(copy.table()).isEmpty()) {
        newTable(copy.table());
      }
    } else if (!isOpenToAll(statement) && !(statement instanceof Definition each && define(each))) {
      guard.requireSysadmin("run this statement");
    }
  }

  /** Nobody may hand out, or take a DENY off, what they do not hold themselves. */
  public static void requireGrantor(Guard guard, Permission permission, CatalogObject securable) {
    if (securable instanceof ServerCredential) {
      guard.requireSysadmin("set permissions on a server's credential");
    } else if (!guard.isIn(guard.catalog().databaseIdOf(securable), FixedRole.DB_SECURITYADMIN)) {
      guard.require(CONTROL, securable);
      guard.require(permission, securable);
    }
  }

  public void alterExternalTable(CatalogObject table) {
    guard.require(ALTER, table);
    guard.require(
        ALTER_ANY_EXTERNAL_DATA_SOURCE, catalog.get(Database.class, catalog.databaseIdOf(table)));
  }

  private void dbcc(Statement.Dbcc command) {
    if (command == Statement.Dbcc.SHOWRESULTCACHESPACEUSED) {
      onDatabase(VIEW_DATABASE_STATE);
    } else if (command == Statement.Dbcc.DROPRESULTSETCACHE) {
      onDatabase(CONTROL);
    } else {
      guard.requireSysadmin("run DBCC " + command);
    }
  }

  /** False if there is no rule. */
  private boolean define(Definition definition) {
    if (definition instanceof Definition.Create create) {
      return create(create);
    } else if (definition instanceof Definition.Alter alter) {
      return alter(alter);
    } else if (definition instanceof Definition.Drop drop) {
      return drop.names().stream().allMatch(name -> drop(drop.kind(), name, drop.names()));
    } else if (definition instanceof Definition.AlterTable alter) {
      alterTable(alter);
    } else if (definition instanceof Definition.Rename rename) {
      // A view that names the new name would then read it.
      onRelation(rename.object(), ALTER, SELECT);
    } else if (definition instanceof Definition.DefineView view) {
      module(view.mode(), view.name(), CREATE_VIEW, this::relation);
    } else if (definition instanceof Definition.DefineProcedure procedure) {
      module(procedure.mode(), procedure.name(), CREATE_PROCEDURE, inSchema(Procedure.class));
    } else if (definition instanceof Definition.DropProcedures drop) {
      dropFromSchema(drop.names(), inSchema(Procedure.class));
    } else if (definition instanceof Definition.DefineFunction function) {
      module(function.mode(), function.name(), CREATE_FUNCTION, inSchema(InlineFunction.class));
    } else if (definition instanceof Definition.DropFunctions drop) {
      dropFromSchema(drop.names(), inSchema(InlineFunction.class));
    } else if (definition instanceof Definition.DefinePolicy policy) {
      guard.require(ALTER_ANY_SECURITY_POLICY, databaseOf(policy.name()));
      module(
          policy.creates() ? Mode.CREATE : Mode.ALTER,
          policy.name(),
          ALTER_ANY_SECURITY_POLICY,
          inSchema(SecurityPolicy.class));
    } else if (definition instanceof Definition.DropPolicies drop) {
      drop.names().forEach(name -> guard.require(ALTER_ANY_SECURITY_POLICY, databaseOf(name)));
      dropFromSchema(drop.names(), inSchema(SecurityPolicy.class));
    } else if (definition instanceof Definition.CreateMaterializedView create) {
      newObject(create.view().name(), CREATE_VIEW);
    } else if (definition instanceof Definition.AlterMaterializedView alter) {
      onRelation(alter.name(), ALTER);
    } else if (definition instanceof Definition.RefreshSchema refresh) {
      onDatabase(ALTER_ANY_EXTERNAL_DATA_SOURCE);
      named(Schema.class, refresh.name()).ifPresent(schema -> guard.require(ALTER, schema));
    } else if (definition instanceof Definition.CreateStatistics create) {
      onRelation(create.table(), ALTER);
    } else if (definition instanceof Definition.UpdateStatistics update) {
      onRelation(update.table(), ALTER);
    } else if (definition instanceof Definition.DropStatistics drop) {
      drop.targets().forEach(target -> onRelation(target.table(), ALTER));
    } else if (definition instanceof Definition.OfPrincipal principal) {
      new PrincipalRules(guard, scope.databaseId()).check(principal);
    } else if (definition instanceof Definition.MasterKeyCommand) {
      onDatabase(CONTROL);
    } else {
      return false;
    }
    return true;
  }

  private boolean create(Definition.Create create) {
    switch (create.kind()) {
      case SCHEMA -> onDatabase(CREATE_SCHEMA);
      case EXTERNAL_SCHEMA ->
          onDatabase(CREATE_SCHEMA, CREATE_TABLE, ALTER_ANY_EXTERNAL_DATA_SOURCE);
      case TABLE -> {
        newTable(create.name());
        foreignKeys(create.constraints());
      }
      case EXTERNAL_TABLE -> newExternalTable(create.name());
      case EXTERNAL_FILE_FORMAT -> onDatabase(ALTER_ANY_EXTERNAL_FILE_FORMAT);
      case DATABASE_SCOPED_CREDENTIAL, EXTERNAL_DATA_SOURCE -> onDatabase(CONTROL);
      default -> {
        return false;
      }
    }
    return true;
  }

  private boolean alter(Definition.Alter alter) {
    ObjectName name = alter.name();
    switch (alter.kind()) {
      case DATABASE ->
          (name.name().equals(Definition.Alter.CURRENT_DATABASE)
                  ? Optional.of(database())
                  : catalog.findDatabase(name.name()))
              .ifPresent(database -> guard.require(ALTER, database));
      case DATABASE_SCOPED_CREDENTIAL ->
          named(Credential.class, name).ifPresent(credential -> guard.require(ALTER, credential));
      case EXTERNAL_DATA_SOURCE -> onDatabase(ALTER_ANY_EXTERNAL_DATA_SOURCE);
      case EXTERNAL_FILE_FORMAT -> onDatabase(ALTER_ANY_EXTERNAL_FILE_FORMAT);
      case EXTERNAL_TABLE -> relation(name).ifPresent(this::alterExternalTable);
      default -> {
        return false;
      }
    }
    return true;
  }

  private boolean drop(ObjectKind kind, ObjectName name, List<ObjectName> all) {
    switch (kind) {
      case TABLE, VIEW, EXTERNAL_TABLE -> dropFromSchema(name, all, this::relation);
      case SCHEMA, EXTERNAL_SCHEMA -> named(Schema.class, name).ifPresent(this::dropFromParent);
      case DATABASE ->
          catalog.findDatabase(name.name()).ifPresent(found -> guard.require(CONTROL, found));
      default -> {
        return alter(new Definition.Alter(kind, name, List.of()));
      }
    }
    return true;
  }

  private void dropFromSchema(
      List<ObjectName> names, Function<ObjectName, Optional<CatalogObject>> find) {
    names.forEach(name -> dropFromSchema(name, names, find));
  }

  private void dropFromSchema(
      ObjectName name, List<ObjectName> all, Function<ObjectName, Optional<CatalogObject>> find) {
    find.apply(name).ifPresent(this::dropFromParent);
    // Once an earlier name of the list is gone, this one may lead to dbo.
    if (name.schema() == null
        && all.stream().filter(other -> other.name().equalsIgnoreCase(name.name())).count() > 1) {
      find.apply(in(Schema.DEFAULT, name)).ifPresent(this::dropFromParent);
    }
  }

  private void dropFromParent(CatalogObject object) {
    guard.require(ALTER, object);
    if (!guard.permits(guard.need(CONTROL, object, null))) {
      guard.require(
          object instanceof Schema ? ALTER_ANY_SCHEMA : ALTER, catalog.lineage(object).get(1));
    }
  }

  /** A new rule or type tells of the rows by failing, and a new name moves a column under views. */
  private void alterTable(Definition.AlterTable alter) {
    Alteration change = alter.alteration();
    onRelation(alter.table(), ALTER);
    if (change instanceof Alteration.Add add) {
      foreignKeys(add.constraints());
    }
    if ((change instanceof Alteration.Add add && !add.constraints().isEmpty())
        || change instanceof Alteration.ReplaceIndex
        || change instanceof Alteration.AlterColumn
        || change instanceof Alteration.RenameColumn) {
      onRelation(alter.table(), SELECT);
    }
  }

  private void foreignKeys(List<Constraint> constraints) {
    for (Constraint constraint : constraints) {
      if (constraint instanceof Constraint.Foreign key) {
        onRelation(key.target(), REFERENCES);
      }
    }
  }

  private void module(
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

  private void newTable(ObjectName name) {
    if (!Schema.isTemporary(name.name())) {
      newObject(name, CREATE_TABLE);
    }
  }

  private void newExternalTable(ObjectName name) {
    newObject(name, CREATE_TABLE);
    List.of(ALTER_ANY_EXTERNAL_DATA_SOURCE, ALTER_ANY_EXTERNAL_FILE_FORMAT)
        .forEach(permission -> guard.require(permission, databaseOf(name)));
  }

  private void newObject(ObjectName name, Permission create) {
    Database database = databaseOf(name);
    guard.require(create, database);
    catalog
        .find(Schema.class, database.id(), schemaOf(name))
        .ifPresentOrElse(
            schema -> guard.require(ALTER, schema),
            () -> guard.require(ALTER_ANY_SCHEMA, database));
  }

  private void onRelation(ObjectName name, Permission... permissions) {
    relation(name).ifPresent(found -> List.of(permissions).forEach(p -> guard.require(p, found)));
  }

  private void onDatabase(Permission... permissions) {
    List.of(permissions).forEach(permission -> guard.require(permission, database()));
  }

  private Database database() {
    return catalog.get(Database.class, scope.databaseId());
  }

  private Database databaseOf(ObjectName name) {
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

  private <T extends CatalogObject> Optional<T> named(Class<T> kind, ObjectName name) {
    return catalog.find(kind, scope.databaseId(), name.name());
  }

  private Optional<CatalogObject> relation(ObjectName name) {
    return catalog.findRelation(name, scope).map(found -> found);
  }

  private Function<ObjectName, Optional<CatalogObject>> inSchema(
      Class<? extends CatalogObject> kind) {
    return name -> catalog.findInSchema(kind, name, scope).map(found -> found);
  }
}
