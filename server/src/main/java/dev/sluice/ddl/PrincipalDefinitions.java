package dev.sluice.ddl;

import dev.sluice.error.SluiceException;
import dev.sluice.security.Passwords;
import dev.sluice.sql.ast.Definition;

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
}
