package dev.sluice.ddl;

import dev.sluice.catalog.Login;
import dev.sluice.catalog.Standing;
import dev.sluice.catalog.User;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.security.Passwords;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Definition.PrincipalKind;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Hands each statement about logins, users and roles to what carries it out. */
final class PrincipalDefinitions {
  private final LoginDefinitions logins;
  private final UserDefinitions users;

  PrincipalDefinitions(Passwords passwords) {
    logins = new LoginDefinitions(passwords);
    users = new UserDefinitions(logins);
  }

  void run(Definition.OfPrincipal statement, DefinitionContext context) {
    try {
      authorize(statement, context);
      apply(statement, context);
    } catch (SluiceException e) {
      throw e.at(statement.name().position());
    }
  }

  private void apply(Definition.OfPrincipal statement, DefinitionContext context) {
    if (statement instanceof Definition.CreatePrincipal create) {
      switch (create.kind()) {
        case LOGIN -> logins.create(create, context);
        case USER -> users.create(create, context);
        case ROLE -> RoleDefinitions.create(create, context);
      }
    } else if (statement instanceof Definition.AlterPrincipal alter) {
      switch (alter.kind()) {
        case LOGIN -> logins.alter(alter, context);
        case USER -> users.alter(alter, context);
        case ROLE -> RoleDefinitions.alter(alter, context);
      }
    } else if (statement instanceof Definition.DropPrincipal drop) {
      switch (drop.kind()) {
        case LOGIN -> LoginDefinitions.drop(drop, context);
        case USER -> UserDefinitions.drop(drop, context);
        case ROLE -> RoleDefinitions.drop(drop, context);
      }
    } else {
      RoleDefinitions.changeMember((Definition.ChangeMember) statement, context);
    }
  }

  private static void authorize(Definition.OfPrincipal statement, DefinitionContext context) {
    if (!context.standing().sysadmin() && !changesOwnPassword(statement, context)) {
      throw new SluiceException(
          ErrorCode.PERMISSION_DENIED,
          "Only a sysadmin can change logins, users and roles. To change your own password, give OLD_PASSWORD too.");
    }
  }

  /** Anyone may, with the old one, which {@link LoginDefinitions} checks. */
  static boolean changesOwnPassword(Definition.OfPrincipal statement, DefinitionContext context) {
    if (!(statement instanceof Definition.AlterPrincipal alter)) {
      return false;
    }
    PrincipalNames names = new PrincipalNames(context);
    Optional<Integer> loginId =
        alter.kind() == PrincipalKind.LOGIN
            ? names.principals().login(alter.name().text()).map(Login::id)
            : names.find(User.class, alter.name()).map(User::loginId);
    Standing standing = context.standing();
    return loginId.filter(id -> Objects.equals(id, standing.caller().loginId())).isPresent()
        && alter.options().stream()
            .map(option -> option.name().text())
            .collect(Collectors.toSet())
            .equals(Set.of(LoginDefinitions.PASSWORD, LoginDefinitions.OLD_PASSWORD));
  }
}
