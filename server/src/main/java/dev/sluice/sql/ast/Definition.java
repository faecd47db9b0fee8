package dev.sluice.sql.ast;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** A statement that changes the catalog and has no query to run. */
public sealed interface Definition extends Statement {

  /**
   * CREATE of anything but a view, statistics or the master key. A database's COLLATE clause, a
   * schema's AUTHORIZATION and a credential's IDENTITY and SECRET arrive as options.
   *
   * @param columns empty when not given
   */
  record Create(
      ObjectKind kind,
      ObjectName name,
      List<ColumnDefinition> columns,
      List<Option> options,
      List<Constraint> constraints)
      implements Definition {
    public Create(
        ObjectKind kind, ObjectName name, List<ColumnDefinition> columns, List<Option> options) {
      this(kind, name, columns, options, List.of());
    }
  }

  /** ALTER TABLE, TRUNCATE TABLE, and the statements about an index. */
  record AlterTable(ObjectName table, Alteration alteration) implements Definition {}

  /** RENAME OBJECT. */
  record Rename(ObjectName object, Identifier newName) implements Definition {}

  /** {@code ALTER kind name {SET | WITH | MODIFY} options}, and ALTER DATABASE ... COLLATE. */
  record Alter(ObjectKind kind, ObjectName name, List<Option> options) implements Definition {
    /** The name in {@code ALTER DATABASE CURRENT}. */
    public static final String CURRENT_DATABASE = "CURRENT";
  }

  record Drop(ObjectKind kind, List<ObjectName> names, boolean ifExists) implements Definition {}

  /** {@code ALTER EXTERNAL SCHEMA name REFRESH}. */
  record RefreshSchema(ObjectName name) implements Definition {}

  record CreateStatistics(Identifier name, ObjectName table, List<Identifier> columns)
      implements Definition {}

  /** UPDATE STATISTICS. Without names, it means all of the table's. */
  record UpdateStatistics(ObjectName table, List<Identifier> names) implements Definition {}

  record DropStatistics(List<Target> targets) implements Definition {
    /** {@code table.name}. */
    public record Target(ObjectName table, Identifier name) {}
  }

  /** CREATE VIEW, ALTER VIEW or CREATE OR ALTER VIEW. */
  record DefineView(
      Mode mode, ObjectName name, List<Identifier> columns, SqlNode query, String queryText)
      implements Definition {
    public enum Mode {
      CREATE,
      ALTER,
      CREATE_OR_ALTER
    }
  }

  /**
   * CREATE, ALTER or CREATE OR ALTER PROCEDURE.
   *
   * @param text the whole statement, with any secrets in it
   */
  record DefineProcedure(DefineView.Mode mode, ObjectName name, Routine routine, String text)
      implements Definition {
    @Override
    public String toString() {
      return mode + " PROCEDURE " + name;
    }
  }

  /**
   * CREATE, ALTER or CREATE OR ALTER FUNCTION, of an inline table-valued one.
   *
   * @param text the whole statement
   */
  record DefineFunction(
      DefineView.Mode mode,
      ObjectName name,
      List<Variable> parameters,
      boolean schemaBound,
      SqlNode query,
      String text)
      implements Definition {
    @Override
    public String toString() {
      return mode + " FUNCTION " + name;
    }
  }

  record DropFunctions(List<ObjectName> names, boolean ifExists) implements Definition {}

  /** CREATE SECURITY POLICY, or else ALTER. */
  record DefinePolicy(boolean creates, ObjectName name, List<Change> changes, List<Option> options)
      implements Definition {
    /**
     * ADD, ALTER or DROP FILTER PREDICATE.
     *
     * @param adds whether the table has no predicate yet
     * @param function null for DROP
     * @param arguments the text between the call's parentheses
     */
    public record Change(
        boolean adds, @Nullable ObjectName function, String arguments, ObjectName table) {}
  }

  record DropPolicies(List<ObjectName> names, boolean ifExists) implements Definition {}

  record CreateMaterializedView(DefineView view, List<Option> options) implements Definition {}

  /** ALTER MATERIALIZED VIEW with DISABLE, or else with REBUILD. */
  record AlterMaterializedView(ObjectName name, boolean disables) implements Definition {}

  record DropProcedures(List<ObjectName> names, boolean ifExists) implements Definition {}

  /** ALTER SERVICE MASTER KEY REGENERATE. */
  record RegenerateServiceKey() implements Definition {}

  enum PrincipalKind {
    LOGIN,
    USER,
    ROLE
  }

  /** A statement about logins, users or roles. */
  sealed interface OfPrincipal extends Definition {
    Identifier name();
  }

  /**
   * CREATE LOGIN, USER or ROLE. A password arrives as an option.
   *
   * @param login the one after FOR LOGIN
   */
  record CreatePrincipal(
      PrincipalKind kind,
      Identifier name,
      Source source,
      @Nullable Identifier login,
      List<Option> options)
      implements OfPrincipal {
    public enum Source {
      UNSTATED,
      LOGIN,
      NO_LOGIN,
      EXTERNAL_PROVIDER
    }
  }

  /** ENABLE and DISABLE arrive as options. */
  record AlterPrincipal(PrincipalKind kind, Identifier name, List<Option> options)
      implements OfPrincipal {}

  record DropPrincipal(PrincipalKind kind, Identifier name, boolean ifExists)
      implements OfPrincipal {}

  /** {@code ALTER [SERVER] ROLE name {ADD | DROP} MEMBER member}, and sp_addrolemember's kin. */
  record ChangeMember(boolean server, Identifier name, Identifier member, boolean adds)
      implements OfPrincipal {}

  /**
   * GRANT, DENY or REVOKE.
   *
   * @param securable null for the current database
   */
  record SetPermissions(
      Verb verb, List<Item> permissions, @Nullable Securable securable, List<Identifier> grantees)
      implements Definition {
    public enum Verb {
      GRANT,
      DENY,
      REVOKE
    }

    public record Item(Permission permission, List<Identifier> columns) {}

    /** The kind TABLE stands for any object in a schema. */
    public record Securable(ObjectKind kind, ObjectName name, List<Identifier> columns) {}
  }

  /** Any statement about the master key. */
  record MasterKeyCommand(Action action, @Nullable String password) implements Definition {
    public enum Action {
      CREATE,
      REGENERATE,
      FORCE_REGENERATE,
      ADD_PASSWORD,
      DROP_PASSWORD,
      ADD_SERVICE_KEY,
      DROP_SERVICE_KEY,
      OPEN,
      CLOSE,
      DROP
    }

    @Override
    public String toString() {
      return action + " MASTER KEY";
    }
  }
}
