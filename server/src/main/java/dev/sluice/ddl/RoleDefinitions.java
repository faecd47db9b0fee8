package dev.sluice.ddl;

import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.DatabasePrincipal;
import dev.sluice.catalog.FixedRole;
import dev.sluice.catalog.Login;
import dev.sluice.catalog.Membership;
import dev.sluice.catalog.Principal;
import dev.sluice.catalog.Role;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Definition;
import java.util.List;
import java.util.Optional;

/** CREATE, ALTER and DROP ROLE, and the members of roles. */
final class RoleDefinitions {
  private RoleDefinitions() {}

  static void create(Definition.CreatePrincipal create, DefinitionContext context) {
    Schemas.checkOwner(new Options("CREATE ROLE", create.options(), List.of(Schemas.OWNER)));
    context.edit().put(new Role(new PrincipalNames(context).newInDatabase(create.name().text())));
  }

  static void alter(Definition.AlterPrincipal alter, DefinitionContext context) {
    PrincipalNames names = new PrincipalNames(context);
    Options options = new Options("ALTER ROLE", alter.options(), List.of("NAME"));
    context.edit().put(new Role(names.renamed(names.require(Role.class, alter.name()), options)));
  }

  static void drop(Definition.DropPrincipal drop, DefinitionContext context) {
    PrincipalNames names = new PrincipalNames(context);
    if (drop.ifExists() && names.find(Role.class, drop.name()).isEmpty()) {
      return;
    }
    Role role = names.require(Role.class, drop.name());
    for (Membership membership : context.edit().current().dependents(Membership.class, role.id())) {
      if (membership.roleId() == role.id()) {
        throw new SluiceException(
            ErrorCode.OBJECT_IN_USE,
            "Cannot drop role %s: %s is a member. First run ALTER ROLE with DROP MEMBER."
                .formatted(
                    role.name(), names.principals().nameOf(membership.memberId()).orElseThrow()));
      }
    }
    context.edit().removeWithContents(role);
  }

  /** Adding a member twice, or dropping one that is none, changes nothing. */
  static void changeMember(Definition.ChangeMember change, DefinitionContext context) {
    PrincipalNames names = new PrincipalNames(context);
    int roleId = change.server() ? serverRole(change) : databaseRole(change, names);
    Principal member =
        change.server()
            ? names.login(change.member().text())
            : names.require(DatabasePrincipal.class, change.member());
    if (member instanceof Login login) {
      LoginDefinitions.requireServerWide(login);
      if (login.isAdmin() && change.adds()) {
        return;
      }
      LoginDefinitions.requireNotAdmin(login, "taken out of sysadmin");
    }
    CatalogEdit edit = context.edit();
    String key = String.valueOf(roleId);
    Optional<Membership> present = edit.current().find(Membership.class, member.id(), key);
    if (!change.adds()) {
      present.ifPresent(edit::remove);
    } else if (present.isEmpty()) {
      if (names.principals().withRoles(List.of(roleId)).contains(member.id())) {
        throw new SluiceException(
            ErrorCode.INVALID_ARGUMENT,
            "Adding %s to %s would make it a member of itself."
                .formatted(member.name(), change.name().text()));
      }
      edit.put(new Membership(edit.newHeader(member.id(), key), roleId));
    }
  }

  private static int serverRole(Definition.ChangeMember change) {
    if (!change.name().text().equalsIgnoreCase(FixedRole.SYSADMIN.sql())) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "The server role %s is not supported. The only one is sysadmin."
              .formatted(change.name().text()));
    }
    return FixedRole.SYSADMIN.id();
  }

  private static int databaseRole(Definition.ChangeMember change, PrincipalNames names) {
    return FixedRole.named(change.name().text())
        .filter(role -> role != FixedRole.PUBLIC)
        .map(FixedRole::id)
        .orElseGet(() -> names.require(Role.class, change.name()).id());
  }
}
