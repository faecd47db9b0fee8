package dev.sluice.ddl;

import com.google.common.base.CharMatcher;
import dev.sluice.catalog.Caller;
import dev.sluice.catalog.DatabasePrincipal;
import dev.sluice.catalog.FixedRole;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.Login;
import dev.sluice.catalog.Principals;
import dev.sluice.catalog.Standing;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Identifier;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the login, user or role that a definition names, or the place for a new one. */
final class PrincipalNames {
  private final DefinitionContext context;

  PrincipalNames(DefinitionContext context) {
    this.context = context;
  }

  Principals principals() {
    return new Principals(context.edit().current());
  }

  Header newLogin(String name) {
    if (name.equalsIgnoreCase(Caller.SYSTEM.name())) {
      throw builtIn(name);
    }
    return context.edit().newHeader(principals().masterId(), valid(name));
  }

  Header newInDatabase(String name) {
    return context.edit().newHeader(context.scope().databaseId(), valid(name));
  }

  /** The next version's header, under the option NAME if that is given. */
  Header renamed(DatabasePrincipal old, Options options) {
    Header next = context.edit().modifiedHeader(old);
    String name =
        options.identifier("NAME").map(option -> valid(option.value())).orElse(old.name());
    return new Header(next.id(), next.parentId(), name, next.created(), next.modified());
  }

  Login login(String name) {
    return principals()
        .login(name)
        .orElseThrow(() -> missing("login", name, "sys.server_principals"));
  }

  <T extends DatabasePrincipal> Optional<T> find(Class<T> kind, Identifier name) {
    return principals().catalog().find(kind, context.scope().databaseId(), name.text());
  }

  <T extends DatabasePrincipal> T require(Class<T> kind, Identifier name) {
    if (isBuiltIn(name.text())) {
      throw builtIn(name.text());
    }
    String label =
        kind.isInterface() ? "user or role" : kind.getSimpleName().toLowerCase(Locale.ROOT);
    return find(kind, name)
        .orElseThrow(() -> missing(label, name.text(), "sys.database_principals"));
  }

  /** Text compares without its trailing blanks, so 'ana ' would pass for ana in a row policy. */
  private static String valid(String name) {
    Names.requireValid(name, "A name");
    if (isBuiltIn(name)) {
      throw builtIn(name);
    }
    if (!CharMatcher.whitespace().trimFrom(name).equals(name)
        || CharMatcher.javaIsoControl().matchesAnyOf(name)) {
      throw new SluiceException(
          ErrorCode.INVALID_ARGUMENT,
          "The name of a login, user or role cannot begin or end with a blank, or hold a control character.");
    }
    return name;
  }

  private static boolean isBuiltIn(String name) {
    return Stream.concat(Stream.of(Standing.DBO), Stream.of(FixedRole.values()).map(FixedRole::sql))
        .anyMatch(name::equalsIgnoreCase);
  }

  private static SluiceException builtIn(String name) {
    return new SluiceException(
        ErrorCode.PERMISSION_DENIED,
        "The name %s is built in, and cannot be used here.".formatted(name));
  }

  private static SluiceException missing(String kind, String name, String view) {
    return new SluiceException(
        ErrorCode.OBJECT_NOT_FOUND,
        "There is no %s '%s'. %s lists them.".formatted(kind, name, view));
  }
}
