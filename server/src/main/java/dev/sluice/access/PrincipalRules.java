package dev.sluice.access;

import dev.sluice.catalog.FixedRole;
import dev.sluice.catalog.Login;
import dev.sluice.catalog.Principals;
import dev.sluice.catalog.User;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Definition.PrincipalKind;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The part of {@link StatementRules} for statements about logins, users and roles. */
final class PrincipalRules {
  private final Guard guard;
  private final int databaseId;

  PrincipalRules(Guard guard, int databaseId) {
    this.guard = guard;
    this.databaseId = databaseId;
  }

  void check(Definition.OfPrincipal statement) {
    if (statement instanceof Definition.CreatePrincipal create) {
      // An external user brings a login that every database may then use.
      boolean external = create.source() == Definition.CreatePrincipal.Source.EXTERNAL_PROVIDER;
      manage(external ? PrincipalKind.LOGIN : create.kind());
    } else if (statement instanceof Definition.AlterPrincipal alter) {
      if (!changesOwnPassword(alter)) {
        manage(alter.kind());
      }
    } else if (statement instanceof Definition.DropPrincipal drop) {
      manage(drop.kind());
    } else if (statement instanceof Definition.ChangeMember change && !change.server()) {
      manage(leadsToFixedRole(change.name().text()) ? PrincipalKind.USER : PrincipalKind.ROLE);
    } else {
      manage(PrincipalKind.LOGIN);
    }
  }

  private void manage(PrincipalKind kind) {
    switch (kind) {
      case LOGIN ->
          guard.requireSysadmin(
              "change logins and external users. To change your own password, give OLD_PASSWORD too");
      case USER ->
          requireRole(
              "db_owner may change users and fixed roles. To change your own password, give OLD_PASSWORD too",
              FixedRole.DB_OWNER);
      case ROLE ->
          requireRole(
              "db_owner or db_securityadmin may change roles",
              FixedRole.DB_OWNER,
              FixedRole.DB_SECURITYADMIN);
    }
  }

  private void requireRole(String rule, FixedRole... roles) {
    if (!guard.isIn(databaseId, roles)) {
      throw Guard.refusal("only a member of " + rule + ".");
    }
  }

  private boolean leadsToFixedRole(String role) {
    Principals principals = new Principals(guard.catalog());
    return principals.withRoles(principals.idOf(databaseId, role).stream().toList()).stream()
        .anyMatch(id -> FixedRole.withId(id).isPresent());
  }

  /** Anyone may, with the old one, which is checked as the statement runs. */
  private boolean changesOwnPassword(Definition.AlterPrincipal alter) {
    String name = alter.name().text();
    Optional<Integer> loginId =
        alter.kind() == PrincipalKind.LOGIN
            ? new Principals(guard.catalog()).login(name).map(Login::id)
            : guard.catalog().find(User.class, databaseId, name).map(User::loginId);
    return alter.kind() != PrincipalKind.ROLE
        && loginId.filter(id -> id.equals(guard.caller().loginId())).isPresent()
        && alter.options().stream()
            .map(option -> option.name().text())
            .collect(Collectors.toSet())
            .equals(Set.of("PASSWORD", "OLD_PASSWORD"));
  }
}
