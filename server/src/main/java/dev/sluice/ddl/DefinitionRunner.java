package dev.sluice.ddl;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.Ciphertext;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Procedure;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.security.Keyring;
import dev.sluice.security.Passwords;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.ObjectKind;
import dev.sluice.sql.ast.ObjectName;

/** Applies a definition to the session's catalog edit, wholly or not at all. Thread-safe. */
public final class DefinitionRunner {
  private final Keyring keyring;
  private final PrincipalDefinitions principals;
  private final MasterKeys masterKeys;
  private final Credentials credentials;
  private final ServerCredentials serverCredentials;
  private final DataSources dataSources;
  private final ExternalTableDefinitions externalTables;
  private final ExternalSchemas externalSchemas;

  public DefinitionRunner(Keyring keyring, Passwords passwords, ExternalTables externalTables) {
    this.principals = new PrincipalDefinitions(passwords);
    this.keyring = keyring;
    this.masterKeys = new MasterKeys(keyring);
    this.credentials = new Credentials(keyring);
    this.serverCredentials = new ServerCredentials(keyring);
    this.dataSources = new DataSources(keyring, externalTables);
    this.externalSchemas = new ExternalSchemas(externalTables);
    this.externalTables = new ExternalTableDefinitions(externalTables);
  }

  public void run(Definition definition, DefinitionContext context) {
    Catalog before = context.edit().current();
    context
        .edit()
        .atomically(
            () -> {
              Grants.following(definition, context, () -> apply(definition, context));
              SchemaBinding.requireKept(before, context.edit());
            });
  }

  /** The statement that defined a procedure, with its secrets. */
  public String textOf(Procedure procedure) {
    Ciphertext sealed = procedure.sealed();
    return sealed == null
        ? procedure.definition()
        : keyring.decryptForServer(procedure.header(), sealed);
  }

  private void apply(Definition definition, DefinitionContext context) {
    if (definition instanceof Definition.Create create) {
      at(create.name(), () -> create(create, context));
    } else if (definition instanceof Definition.Alter alter) {
      at(alter.name(), () -> alter(alter, context));
    } else if (definition instanceof Definition.AlterTable alter) {
      at(alter.table(), () -> TableAlterations.run(alter, context));
    } else if (definition instanceof Definition.OfPrincipal principal) {
      principals.run(principal, context);
    } else if (definition instanceof Definition.SetPermissions permissions) {
      Grants.run(permissions, context);
    } else if (definition instanceof Definition.Rename rename) {
      at(rename.object(), () -> Renames.run(rename, context));
    } else if (definition instanceof Definition.DefineView view) {
      at(view.name(), () -> Views.define(view, context));
    } else if (definition instanceof Definition.CreateMaterializedView create) {
      at(create.view().name(), () -> MaterializedViews.create(create, context));
    } else if (definition instanceof Definition.AlterMaterializedView alter) {
      at(alter.name(), () -> MaterializedViews.alter(alter, context));
    } else if (definition instanceof Definition.DefineProcedure procedure) {
      at(procedure.name(), () -> Procedures.define(procedure, context, keyring));
    } else if (definition instanceof Definition.DefineFunction function) {
      at(function.name(), () -> Functions.define(function, context));
    } else if (definition instanceof Definition.DropFunctions drop) {
      Functions.drop(drop, context);
    } else if (definition instanceof Definition.DefinePolicy policy) {
      at(policy.name(), () -> SecurityPolicies.define(policy, context));
    } else if (definition instanceof Definition.DropPolicies drop) {
      SecurityPolicies.drop(drop, context);
    } else if (definition instanceof Definition.DropProcedures drop) {
      Procedures.drop(drop, context);
    } else if (definition instanceof Definition.Drop drop) {
      drop.names().forEach(name -> at(name, () -> drop(drop, name, context)));
    } else if (definition instanceof Definition.RefreshSchema refresh) {
      at(refresh.name(), () -> externalSchemas.refresh(refresh, context));
    } else if (definition instanceof Definition.CreateStatistics create) {
      at(create.table(), () -> TableStatistics.create(create, context));
    } else if (definition instanceof Definition.UpdateStatistics update) {
      at(update.table(), () -> TableStatistics.update(update, context));
    } else if (definition instanceof Definition.RegenerateServiceKey) {
      masterKeys.regenerateServiceKey(context);
    } else if (definition instanceof Definition.DropStatistics drop) {
      TableStatistics.drop(drop, context);
    } else {
      masterKeys.run((Definition.MasterKeyCommand) definition, context);
    }
  }

  private void create(Definition.Create create, DefinitionContext context) {
    switch (create.kind()) {
      case DATABASE -> Databases.create(create, context);
      case SCHEMA -> Schemas.create(create, context);
      case TABLE -> LocalTables.create(create, context);
      case CREDENTIAL -> serverCredentials.create(create, context);
      case DATABASE_SCOPED_CREDENTIAL -> credentials.create(create, context);
      case EXTERNAL_DATA_SOURCE -> dataSources.create(create, context);
      case EXTERNAL_FILE_FORMAT -> FileFormats.create(create, context);
      case EXTERNAL_TABLE -> externalTables.create(create, context);
      case EXTERNAL_SCHEMA -> externalSchemas.create(create, context);
      case VIEW -> throw unsupported("CREATE", create.kind());
    }
  }

  private void alter(Definition.Alter alter, DefinitionContext context) {
    switch (alter.kind()) {
      case DATABASE -> Databases.alter(alter, context);
      case CREDENTIAL -> serverCredentials.alter(alter, context);
      case DATABASE_SCOPED_CREDENTIAL -> credentials.alter(alter, context);
      case EXTERNAL_DATA_SOURCE -> dataSources.alter(alter, context);
      case EXTERNAL_FILE_FORMAT -> FileFormats.alter(alter, context);
      case EXTERNAL_TABLE -> externalTables.alter(alter, context);
      case SCHEMA, TABLE, VIEW, EXTERNAL_SCHEMA -> throw unsupported("ALTER", alter.kind());
    }
  }

  private static void drop(Definition.Drop drop, ObjectName name, DefinitionContext context) {
    Names names = new Names(context);
    if (drop.ifExists() && names.find(drop.kind(), name).isEmpty()) {
      return;
    }
    CatalogObject object = names.require(drop.kind(), name);
    if (object instanceof Database database) {
      Databases.drop(database, context);
    } else if (object instanceof Schema schema && schema.mount() != null) {
      ExternalSchemas.drop(schema, context.edit());
    } else if (object instanceof Schema schema) {
      Schemas.drop(schema, context);
    } else if (object instanceof Relation relation) {
      TableStatistics.dropWithTable(relation, context.edit());
    } else {
      context.edit().remove(object);
    }
  }

  /** A failure without a place of its own is placed at the object's name. */
  private static void at(ObjectName name, Runnable step) {
    try {
      step.run();
    } catch (SluiceException e) {
      throw e.at(name.position());
    }
  }

  private static SluiceException unsupported(String verb, ObjectKind kind) {
    return new SluiceException(
        ErrorCode.NOT_SUPPORTED, "%s %s is not supported.".formatted(verb, kind.sql()));
  }
}
