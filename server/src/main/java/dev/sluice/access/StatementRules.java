package dev.sluice.access;

import static dev.sluice.sql.ast.Permission.ADMINISTER_DATABASE_BULK_OPERATIONS;
import static dev.sluice.sql.ast.Permission.ALTER;
import static dev.sluice.sql.ast.Permission.ALTER_ANY_EXTERNAL_DATA_SOURCE;
import static dev.sluice.sql.ast.Permission.ALTER_ANY_EXTERNAL_FILE_FORMAT;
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
import java.util.Optional;

/**
 * What each kind of statement needs before it starts. A kind without a rule is for sysadmins only.
 * The tables, columns, places and credentials in it are checked later, as they are resolved. A name
 * that leads nowhere is left for the statement to report.
 */
public final class StatementRules {
  private final Guard guard;
  private final Catalog catalog;
  private final Scope scope;
  private final ObjectChecks objects;

  public StatementRules(Guard guard, Scope scope) {
    this.guard = guard;
    this.catalog = guard.catalog();
    this.scope = scope;
    this.objects = new ObjectChecks(guard, scope);
  }

  /** Whether the statement needs nothing of its own, not even a current database. */
  public static boolean isOpenToAll(Statement statement) {
    return statement instanceof Statement.Query
        || statement instanceof Statement.Insert
        || statement instanceof Modification
        || statement instanceof Control.DescribeResult
        || statement instanceof Statement.Use
        // Like OPENROWSET, these two are checked where their source is found.
        || statement instanceof Statement.ListFiles
        || statement instanceof Statement.DraftTable
        || statement instanceof Statement.TransactionControl
        // Checked where its securable is found: see requireGrantor.
        || statement instanceof Definition.SetPermissions;
  }

  public void check(Statement statement) {
    if (statement instanceof Statement.Explain explain) {
      objects.onDatabase(SHOWPLAN);
      check(explain.statement());
    } else if (statement instanceof Statement.Backup
        || statement instanceof Definition.RegenerateServiceKey) {
      guard.requireSysadmin("back up the gateway or change its key");
    } else if (statement instanceof Statement.Kill) {
      // It ends only the caller's own work, unless they are a sysadmin: not for an author to
      // decide.
      if (guard.runsUsersProcedure()) {
        guard.requireSysadmin("put KILL in a procedure");
      }
    } else if (statement instanceof Statement.Dbcc command) {
      dbcc(command);
    } else if (statement instanceof Statement.SetIdentityInsert set) {
      objects.onRelation(set.table(), ALTER);
    } else if (statement instanceof Statement.CreateTableAs create) {
      objects.newTable(create.table());
    } else if (statement instanceof Statement.Export export) {
      guard.require(ADMINISTER_DATABASE_BULK_OPERATIONS, objects.databaseOf(export.table()));
      newExternalTable(export.table());
    } else if (statement instanceof CopyInto copy) {
      objects.onRelation(copy.table(), INSERT);
      if (objects.relation(copy.table()).isEmpty()) {
        objects.newTable(copy.table());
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
      objects.onDatabase(VIEW_DATABASE_STATE);
    } else if (command == Statement.Dbcc.DROPRESULTSETCACHE) {
      objects.onDatabase(CONTROL);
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
      objects.onRelation(rename.object(), ALTER, SELECT);
    } else if (definition instanceof Definition.DefineView view) {
      objects.module(view.mode(), view.name(), CREATE_VIEW, objects::relation);
    } else if (definition instanceof Definition.DefineProcedure procedure) {
      objects.module(
          procedure.mode(), procedure.name(), CREATE_PROCEDURE, objects.inSchema(Procedure.class));
    } else if (definition instanceof Definition.DropProcedures drop) {
      objects.dropFromSchema(drop.names(), objects.inSchema(Procedure.class));
    } else if (definition instanceof Definition.DefineFunction function) {
      objects.module(
          function.mode(),
          function.name(),
          CREATE_FUNCTION,
          objects.inSchema(InlineFunction.class));
    } else if (definition instanceof Definition.DropFunctions drop) {
      objects.dropFromSchema(drop.names(), objects.inSchema(InlineFunction.class));
    } else if (definition instanceof Definition.DefinePolicy policy) {
      guard.require(ALTER_ANY_SECURITY_POLICY, objects.databaseOf(policy.name()));
      objects.module(
          policy.creates() ? Mode.CREATE : Mode.ALTER,
          policy.name(),
          ALTER_ANY_SECURITY_POLICY,
          objects.inSchema(SecurityPolicy.class));
    } else if (definition instanceof Definition.DropPolicies drop) {
      drop.names()
          .forEach(name -> guard.require(ALTER_ANY_SECURITY_POLICY, objects.databaseOf(name)));
      objects.dropFromSchema(drop.names(), objects.inSchema(SecurityPolicy.class));
    } else if (definition instanceof Definition.CreateMaterializedView create) {
      objects.newObject(create.view().name(), CREATE_VIEW);
    } else if (definition instanceof Definition.AlterMaterializedView alter) {
      objects.onRelation(alter.name(), ALTER);
    } else if (definition instanceof Definition.RefreshSchema refresh) {
      objects.onDatabase(ALTER_ANY_EXTERNAL_DATA_SOURCE);
      objects.named(Schema.class, refresh.name()).ifPresent(schema -> guard.require(ALTER, schema));
    } else if (definition instanceof Definition.CreateStatistics create) {
      objects.onRelation(create.table(), ALTER);
    } else if (definition instanceof Definition.UpdateStatistics update) {
      objects.onRelation(update.table(), ALTER);
    } else if (definition instanceof Definition.DropStatistics drop) {
      drop.targets().forEach(target -> objects.onRelation(target.table(), ALTER));
    } else if (definition instanceof Definition.OfPrincipal principal) {
      new PrincipalRules(guard, scope.databaseId()).check(principal);
    } else if (definition instanceof Definition.MasterKeyCommand) {
      objects.onDatabase(CONTROL);
    } else {
      return false;
    }
    return true;
  }

  private boolean create(Definition.Create create) {
    switch (create.kind()) {
      case SCHEMA -> objects.onDatabase(CREATE_SCHEMA);
      case EXTERNAL_SCHEMA ->
          objects.onDatabase(CREATE_SCHEMA, CREATE_TABLE, ALTER_ANY_EXTERNAL_DATA_SOURCE);
      case TABLE -> {
        objects.newTable(create.name());
        foreignKeys(create.constraints());
      }
      case EXTERNAL_TABLE -> newExternalTable(create.name());
      case EXTERNAL_FILE_FORMAT -> objects.onDatabase(ALTER_ANY_EXTERNAL_FILE_FORMAT);
      case DATABASE_SCOPED_CREDENTIAL, EXTERNAL_DATA_SOURCE -> objects.onDatabase(CONTROL);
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
                  ? Optional.of(objects.database())
                  : catalog.findDatabase(name.name()))
              .ifPresent(database -> guard.require(ALTER, database));
      case DATABASE_SCOPED_CREDENTIAL ->
          objects
              .named(Credential.class, name)
              .ifPresent(credential -> guard.require(ALTER, credential));
      case EXTERNAL_DATA_SOURCE -> objects.onDatabase(ALTER_ANY_EXTERNAL_DATA_SOURCE);
      case EXTERNAL_FILE_FORMAT -> objects.onDatabase(ALTER_ANY_EXTERNAL_FILE_FORMAT);
      case EXTERNAL_TABLE -> objects.relation(name).ifPresent(this::alterExternalTable);
      default -> {
        return false;
      }
    }
    return true;
  }

  private boolean drop(ObjectKind kind, ObjectName name, List<ObjectName> all) {
    switch (kind) {
      case TABLE, VIEW, EXTERNAL_TABLE -> objects.dropFromSchema(name, all, objects::relation);
      case SCHEMA, EXTERNAL_SCHEMA ->
          objects.named(Schema.class, name).ifPresent(objects::dropFromParent);
      case DATABASE ->
          catalog.findDatabase(name.name()).ifPresent(found -> guard.require(CONTROL, found));
      default -> {
        return alter(new Definition.Alter(kind, name, List.of()));
      }
    }
    return true;
  }

  /** A new rule or type tells of the rows by failing, and a new name moves a column under views. */
  private void alterTable(Definition.AlterTable alter) {
    Alteration change = alter.alteration();
    objects.onRelation(alter.table(), ALTER);
    if (change instanceof Alteration.Add add) {
      foreignKeys(add.constraints());
    }
    if ((change instanceof Alteration.Add add && !add.constraints().isEmpty())
        || change instanceof Alteration.ReplaceIndex
        || change instanceof Alteration.AlterColumn
        || change instanceof Alteration.RenameColumn) {
      objects.onRelation(alter.table(), SELECT);
    }
  }

  private void foreignKeys(List<Constraint> constraints) {
    for (Constraint constraint : constraints) {
      if (constraint instanceof Constraint.Foreign key) {
        objects.onRelation(key.target(), REFERENCES);
      }
    }
  }

  private void newExternalTable(ObjectName name) {
    objects.newObject(name, CREATE_TABLE);
    List.of(ALTER_ANY_EXTERNAL_DATA_SOURCE, ALTER_ANY_EXTERNAL_FILE_FORMAT)
        .forEach(permission -> guard.require(permission, objects.databaseOf(name)));
  }
}
