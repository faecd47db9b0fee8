package dev.sluice.ddl;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import dev.sluice.access.Coverage;
import dev.sluice.access.StatementRules;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.CatalogObject;
import dev.sluice.catalog.FixedRole;
import dev.sluice.catalog.Grant;
import dev.sluice.catalog.InlineFunction;
import dev.sluice.catalog.Principals;
import dev.sluice.catalog.Relation;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.ServerCredential;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Alteration;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Definition.SetPermissions;
import dev.sluice.sql.ast.Identifier;
import dev.sluice.sql.ast.ObjectKind;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.ast.Permission;
import dev.sluice.type.Column;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** GRANT, DENY and REVOKE on one securable. */
final class Grants {
  private final CatalogEdit edit;
  private final CatalogObject securable;
  private final int databaseId;

  private Grants(CatalogObject securable, DefinitionContext context) {
    this.edit = context.edit();
    this.securable = securable;
    this.databaseId =
        securable instanceof ServerCredential
            ? context.scope().databaseId()
            : edit.current().databaseIdOf(securable);
  }

  static void run(SetPermissions statement, DefinitionContext context) {
    SetPermissions.Securable on = statement.securable();
    CatalogObject securable = on == null ? new Names(context).database() : find(on, context);
    Grants grants = new Grants(securable, context);
    for (SetPermissions.Item item : statement.permissions()) {
      StatementRules.requireGrantor(context.guard(), item.permission(), securable);
      List<Identifier> listed =
          Stream.concat(item.columns().stream(), on == null ? Stream.of() : on.columns().stream())
              .toList();
      List<String> columns = grants.columns(item.permission(), listed);
      for (Identifier grantee : statement.grantees()) {
        grants.apply(statement.verb(), grants.granteeId(grantee), item.permission(), columns);
      }
    }
  }

  /** Runs a step that may rename or drop the columns of tables and views. */
  static void following(Definition definition, DefinitionContext context, Runnable step) {
    Catalog before = context.edit().current();
    step.run();
    for (CatalogObject altered :
        Iterables.concat(context.edit().added(), context.edit().altered())) {
      Relation old = before.find(Relation.class, altered.id()).orElse(null);
      if (altered instanceof Relation now && old != null && !old.columns().equals(now.columns())) {
        if (definition instanceof Definition.AlterTable alter
            && alter.alteration() instanceof Alteration.RenameColumn) {
          followRename(old, now, context);
        } else {
          dropOrphans(now, context);
        }
      }
    }
  }

  private static void followRename(Relation before, Relation after, DefinitionContext context) {
    List<String> names = before.columns().stream().map(Column::name).toList();
    Grants grants = new Grants(after, context);
    for (Grant grant : grants.onColumns()) {
      int index = names.indexOf(grant.column());
      if (index >= 0 && !after.columns().get(index).name().equals(grant.column())) {
        context.edit().remove(grant);
        grants.set(
            grant.granteeId(),
            grant.permission(),
            after.columns().get(index).name(),
            grant.denies());
      }
    }
  }

  /** A later column of the same name must not inherit a GRANT. A DENY does no harm, and stays. */
  private static void dropOrphans(Relation relation, DefinitionContext context) {
    new Grants(relation, context)
        .onColumns().stream()
            .filter(grant -> !grant.denies())
            .filter(
                grant ->
                    relation.columns().stream()
                        .noneMatch(column -> column.name().equalsIgnoreCase(grant.column())))
            .forEach(context.edit()::remove);
  }

  private void set(int granteeId, Permission permission, @Nullable String column, boolean denies) {
    find(granteeId, permission, column).ifPresent(edit::remove);
    String name = Grant.nameOf(databaseId, granteeId, permission, column);
    edit.put(
        new Grant(
            edit.newHeader(securable.id(), name),
            databaseId,
            granteeId,
            permission,
            column,
            denies));
  }

  private void apply(
      SetPermissions.Verb verb, int granteeId, Permission permission, List<String> columns) {
    boolean denies = verb == SetPermissions.Verb.DENY;
    if (verb == SetPermissions.Verb.REVOKE) {
      revoke(granteeId, permission, columns);
    } else if (columns.isEmpty()) {
      set(granteeId, permission, null, denies);
    } else {
      columns.forEach(column -> set(granteeId, permission, column, denies));
    }
  }

  private void revoke(int granteeId, Permission permission, List<String> columns) {
    Optional<Grant> whole = find(granteeId, permission, null);
    if (columns.isEmpty()) {
      whole.ifPresent(edit::remove);
      onColumns().stream()
          .filter(grant -> grant.granteeId() == granteeId && grant.permission() == permission)
          .forEach(edit::remove);
    }
    for (String column : columns) {
      Optional<Grant> own = find(granteeId, permission, column);
      if (whole.filter(grant -> !grant.denies()).isPresent()
          && own.filter(Grant::denies).isEmpty()) {
        throw invalid(
            "%s is granted on all of %s, so this would leave column '%s' open. Use DENY."
                .formatted(permission.sql(), securable.name(), column));
      }
      own.ifPresent(edit::remove);
    }
  }

  private Optional<Grant> find(int granteeId, Permission permission, @Nullable String column) {
    return edit.current()
        .find(Grant.class, securable.id(), Grant.nameOf(databaseId, granteeId, permission, column));
  }

  private List<Grant> onColumns() {
    return edit.current().dependents(Grant.class, securable.id()).stream()
        .filter(grant -> grant.column() != null)
        .toList();
  }

  /** The listed columns in their own spelling. Fails if the permission does not fit. */
  private List<String> columns(Permission permission, List<Identifier> listed) {
    if (!Coverage.on(securable).contains(permission)) {
      throw invalid(
          "There is no %s permission on %s. It has %s."
              .formatted(
                  permission.sql(),
                  edit.current().describe(securable),
                  Coverage.on(securable).stream().map(Permission::sql).collect(joining(", "))));
    }
    if (listed.isEmpty()) {
      return List.of();
    }
    if (!(securable instanceof Relation relation) || !permission.fitsColumns()) {
      throw invalid("Only SELECT, UPDATE and REFERENCES on a table or view take columns.");
    }
    return listed.stream().map(name -> column(relation, name)).toList();
  }

  private static String column(Relation relation, Identifier name) {
    return relation.columns().stream()
        .map(Column::name)
        .filter(name.text()::equalsIgnoreCase)
        .findAny()
        .orElseThrow(
            () ->
                new SluiceException(
                        ErrorCode.COLUMN_NOT_FOUND,
                        "%s has no column '%s'.".formatted(relation.name(), name.text()))
                    .at(name.position()));
  }

  private int granteeId(Identifier name) {
    int id =
        new Principals(edit.current())
            .idOf(databaseId, name.text())
            .orElseThrow(
                () ->
                    new SluiceException(
                            ErrorCode.OBJECT_NOT_FOUND,
                            "The database has no user or role %s. Run CREATE USER or CREATE ROLE first."
                                .formatted(name.text()))
                        .at(name.position()));
    if (id < 0 && id != FixedRole.PUBLIC.id()) {
      throw invalid(
              "The permissions of %s are fixed. Use a role of your own.".formatted(name.text()))
          .at(name.position());
    }
    return id;
  }

  private static CatalogObject find(SetPermissions.Securable on, DefinitionContext context) {
    Catalog catalog = context.edit().current();
    ObjectName name = on.name();
    if (on.kind() != ObjectKind.TABLE && on.kind() != ObjectKind.SCHEMA) {
      return new Names(context).require(on.kind(), name);
    }
    Names.requireNotSystem(on.kind() == ObjectKind.SCHEMA ? name.name() : name.schema());
    Optional<? extends CatalogObject> found =
        on.kind() == ObjectKind.SCHEMA
            ? catalog.find(Schema.class, context.scope().databaseId(), name.name())
            : catalog
                .findRelation(name, context.scope())
                .map(CatalogObject.class::cast)
                .or(() -> catalog.findProcedure(name, context.scope()))
                .or(() -> catalog.findInSchema(InlineFunction.class, name, context.scope()));
    if (Schema.isTemporary(name.name())) {
      throw invalid("A #table is its session's alone, and has no permissions.");
    }
    return found.orElseThrow(
        () ->
            new SluiceException(
                    ErrorCode.OBJECT_NOT_FOUND,
                    "There is no %s %s. Check the name."
                        .formatted(on.kind() == ObjectKind.SCHEMA ? "schema" : "object", name))
                .at(name.position()));
  }

  private static SluiceException invalid(String problem) {
    return new SluiceException(ErrorCode.INVALID_QUERY, problem);
  }
}
