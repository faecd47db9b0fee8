package dev.sluice.ddl;

import static dev.sluice.ddl.LoginDefinitions.OLD_PASSWORD;
import static dev.sluice.ddl.LoginDefinitions.PASSWORD;

import dev.sluice.catalog.Header;
import dev.sluice.catalog.Login;
import dev.sluice.catalog.Schema;
import dev.sluice.catalog.User;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Option;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** CREATE, ALTER and DROP USER. */
final class UserDefinitions {
  private static final String DEFAULT_SCHEMA = "DEFAULT_SCHEMA";
  private static final String LOGIN = "LOGIN";

  private final LoginDefinitions logins;

  UserDefinitions(LoginDefinitions logins) {
    this.logins = logins;
  }

  void create(Definition.CreatePrincipal create, DefinitionContext context) {
    List<String> known =
        switch (create.source()) {
          case UNSTATED -> List.of(PASSWORD, DEFAULT_SCHEMA);
          case LOGIN, NO_LOGIN -> List.of(DEFAULT_SCHEMA);
          case EXTERNAL_PROVIDER ->
              List.of(LoginDefinitions.OBJECT_ID, LoginDefinitions.TYPE, DEFAULT_SCHEMA);
        };
    Options options =
        new Options("CREATE USER", create.options(), known, LoginDefinitions.UNSUPPORTED);
    String name = create.name().text();
    Header header = new PrincipalNames(context).newInDatabase(name);
    Integer loginId =
        switch (create.source()) {
          case UNSTATED ->
              options.has(PASSWORD)
                  ? LoginDefinitions.add(
                          name, logins.hash(options), header.parentId(), null, context)
                      .id()
                  : freeLogin(name, context);
          case LOGIN -> freeLogin(Objects.requireNonNull(create.login()).text(), context);
          case EXTERNAL_PROVIDER ->
              externalLogin(name, LoginDefinitions.external(options), context);
          case NO_LOGIN -> null;
        };
    context.edit().put(new User(header, loginId, defaultSchema(options).orElse(Schema.DEFAULT)));
  }

  void alter(Definition.AlterPrincipal alter, DefinitionContext context) {
    PrincipalNames names = new PrincipalNames(context);
    User old = names.require(User.class, alter.name());
    Optional<Login> own = ownLogin(old, context);
    Options options =
        new Options(
            own.isPresent()
                ? "ALTER USER for a user with a password"
                : "ALTER USER for a user without a password",
            alter.options(),
            own.isPresent()
                ? List.of(DEFAULT_SCHEMA, PASSWORD, OLD_PASSWORD)
                : List.of(DEFAULT_SCHEMA, "NAME", LOGIN),
            LoginDefinitions.UNSUPPORTED);
    own.ifPresent(login -> logins.change(login, options, context));
    Integer loginId =
        options
            .identifier(LOGIN)
            .map(login -> freeLogin(login.value(), context))
            .orElse(old.loginId());
    context
        .edit()
        .put(
            new User(
                names.renamed(old, options),
                loginId,
                defaultSchema(options).orElse(old.defaultSchema())));
  }

  static void drop(Definition.DropPrincipal drop, DefinitionContext context) {
    PrincipalNames names = new PrincipalNames(context);
    if (drop.ifExists() && names.find(User.class, drop.name()).isEmpty()) {
      return;
    }
    User user = names.require(User.class, drop.name());
    context.edit().removeWithContents(user);
    ownLogin(user, context).ifPresent(context.edit()::removeWithContents);
  }

  /** The login that CREATE USER WITH PASSWORD made for the user. */
  private static Optional<Login> ownLogin(User user, DefinitionContext context) {
    return new PrincipalNames(context)
        .principals()
        .loginOf(user)
        .filter(login -> login.homeId() != null);
  }

  /** One person has one login, whichever databases they are a user of. */
  private static int externalLogin(String name, Login.External proof, DefinitionContext context) {
    if (new PrincipalNames(context)
        .principals()
        .login(name)
        .filter(login -> login.proof().equals(proof))
        .isPresent()) {
      return freeLogin(name, context);
    }
    return LoginDefinitions.add(name, proof, null, null, context).id();
  }

  /** A login that has no user in this database yet. */
  private static int freeLogin(String name, DefinitionContext context) {
    PrincipalNames names = new PrincipalNames(context);
    Login login = names.login(name);
    LoginDefinitions.requireServerWide(login);
    Optional<String> taken =
        login.isAdmin()
            ? Optional.of("dbo")
            : names.principals().userOf(login.id(), context.scope().databaseId()).map(User::name);
    if (taken.isPresent()) {
      throw new SluiceException(
          ErrorCode.OBJECT_EXISTS,
          "Login %s is already the user %s in this database.".formatted(login.name(), taken.get()));
    }
    return login.id();
  }

  /** As in SQL Server, the schema need not exist yet. */
  private static Optional<String> defaultSchema(Options options) {
    Optional<String> schema = options.identifier(DEFAULT_SCHEMA).map(Option::value);
    schema.ifPresent(Names::requireValidForObject);
    return schema;
  }
}
