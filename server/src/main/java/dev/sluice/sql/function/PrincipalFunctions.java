package dev.sluice.sql.function;

import static dev.sluice.sql.function.CatalogFunctions.NAME;
import static dev.sluice.sql.function.CatalogFunctions.byId;
import static dev.sluice.sql.function.CatalogFunctions.byName;
import static dev.sluice.sql.function.CatalogFunctions.function;

import com.google.common.collect.Maps;
import dev.sluice.catalog.Caller;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.FixedRole;
import dev.sluice.catalog.Principals;
import dev.sluice.catalog.Role;
import dev.sluice.catalog.Standing;
import dev.sluice.catalog.User;
import dev.sluice.sql.expr.Literals;
import dev.sluice.type.DataType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;

/**
 * Who the caller is, and what they are a member of. Only those who manage a database's security
 * learn here of other users and their roles.
 */
final class PrincipalFunctions {
  private PrincipalFunctions() {}

  static List<Builtin> all() {
    return Stream.of(
            Stream.of("CURRENT_USER", "SESSION_USER", "USER")
                .map(
                    name ->
                        function(
                            name + "()",
                            "The user in this database.",
                            PrincipalFunctions::userName)),
            Stream.of("SUSER_SNAME", "SUSER_NAME", "SYSTEM_USER", "ORIGINAL_LOGIN")
                .map(
                    name ->
                        function(
                            name + "()",
                            "The login.",
                            arguments -> Literals.of(standing(arguments).caller().name(), NAME))),
            Stream.of("DATABASE_PRINCIPAL_ID", "USER_ID")
                .map(
                    name ->
                        function(
                            name + "([name])",
                            "The id of a user or role, by default of the current user.",
                            PrincipalFunctions::principalId)),
            Stream.of(
                function(
                    "USER_NAME([id])",
                    "The name of a user or role, by default of the current user.",
                    PrincipalFunctions::userName),
                function(
                    "IS_ROLEMEMBER(role[, user])",
                    "1 if the user is in the role, 0 if not, and NULL if there is no such role.",
                    PrincipalFunctions::isRoleMember),
                function(
                    "IS_MEMBER(role)",
                    "IS_ROLEMEMBER, which also takes an external group's user.",
                    PrincipalFunctions::isMember),
                function(
                    "IS_SRVROLEMEMBER(role[, login])",
                    "Whether the login is in sysadmin or public.",
                    PrincipalFunctions::isServerRoleMember)))
        .flatMap(some -> some)
        .toList();
  }

  private static RexNode userName(Arguments arguments) {
    return arguments.count() == 0
        ? Literals.of(standing(arguments).user(), NAME)
        : byId(arguments, visibleNames(arguments));
  }

  private static RexNode principalId(Arguments arguments) {
    if (arguments.count() == 0) {
      return Literals.of(standing(arguments).userId(), DataType.INT);
    }
    Map<String, Integer> ids = new LinkedHashMap<>();
    visibleNames(arguments).forEach((id, name) -> ids.put(name, id));
    return byName(arguments.text(0), ids);
  }

  private static RexNode isRoleMember(Arguments arguments) {
    if (arguments.count() == 1) {
      return byName(
          arguments.text(0), roles(arguments, standing(arguments).principals()::containsKey));
    }
    SessionFacts session = arguments.context().session();
    Principals principals = new Principals(session.catalog());
    Optional<Integer> member =
        otherName(arguments)
            .flatMap(name -> principals.idOf(session.scope().databaseId(), name))
            .filter(visibleNames(arguments)::containsKey);
    if (member.isEmpty()) {
      return Literals.nullOf(DataType.INT);
    }
    int id = member.get();
    Set<Integer> held =
        principals.withRoles(
            List.of(id == Standing.DBO_ID ? FixedRole.DB_OWNER.id() : id, FixedRole.PUBLIC.id()));
    return byName(arguments.text(0), roles(arguments, held::contains));
  }

  private static RexNode isMember(Arguments arguments) {
    Map<Integer, String> held = standing(arguments).principals();
    Map<String, Integer> answers = new LinkedHashMap<>();
    Catalog catalog = arguments.context().session().catalog();
    arguments
        .context()
        .principals()
        .filter(each -> each instanceof User user && new Principals(catalog).isGroup(user))
        .forEach(group -> answers.put(group.name(), held.containsKey(group.id()) ? 1 : 0));
    answers.putAll(roles(arguments, held::containsKey));
    return byName(arguments.text(0), answers);
  }

  private static RexNode isServerRoleMember(Arguments arguments) {
    Standing standing = standing(arguments);
    Optional<Boolean> sysadmin = Optional.of(standing.sysadmin());
    if (arguments.count() == 2
        && otherName(arguments).filter(standing.caller().name()::equalsIgnoreCase).isEmpty()) {
      Catalog catalog = arguments.context().session().catalog();
      sysadmin =
          otherName(arguments)
              .filter(name -> standing.sysadmin())
              .flatMap(new Principals(catalog)::login)
              .map(login -> Caller.of(login).isSysadmin(catalog));
    }
    return byName(
        arguments.text(0),
        sysadmin
            .map(is -> Map.of(FixedRole.SYSADMIN.sql(), is ? 1 : 0, FixedRole.PUBLIC.sql(), 1))
            .orElse(Map.of()));
  }

  /** For each role of the database, 1 if it is held and else 0. */
  private static Map<String, Integer> roles(Arguments arguments, Predicate<Integer> held) {
    Map<String, Integer> ids = new LinkedHashMap<>();
    FixedRole.ofDatabase().forEach(role -> ids.put(role.sql(), role.id()));
    arguments
        .context()
        .principals()
        .filter(Role.class::isInstance)
        .forEach(role -> ids.put(role.name(), role.id()));
    return Maps.transformValues(ids, id -> held.test(id) ? 1 : 0);
  }

  private static Map<Integer, String> visibleNames(Arguments arguments) {
    Standing standing = standing(arguments);
    Map<Integer, String> names = new LinkedHashMap<>(Map.of(Standing.DBO_ID, Standing.DBO));
    FixedRole.ofDatabase().forEach(role -> names.put(role.id(), role.sql()));
    arguments
        .context()
        .principals()
        .filter(each -> standing.sees(each.id()))
        .forEach(each -> names.put(each.id(), each.name()));
    return names;
  }

  /** The second argument. Empty if it is NULL. */
  private static Optional<String> otherName(Arguments arguments) {
    if (!(arguments.get(1) instanceof RexLiteral)) {
      throw arguments.wrongType(1, "a string constant or a variable");
    }
    return Literals.constant(arguments.get(1), String.class);
  }

  private static Standing standing(Arguments arguments) {
    return arguments.context().user();
  }
}
