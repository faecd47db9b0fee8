package dev.sluice.ddl;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.Login;
import dev.sluice.catalog.User;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.security.Passwords;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Option;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** CREATE, ALTER and DROP LOGIN. */
final class LoginDefinitions {
  static final String PASSWORD = "PASSWORD";
  static final String OLD_PASSWORD = "OLD_PASSWORD";
  static final String OBJECT_ID = "OBJECT_ID";
  static final String TYPE = "TYPE";

  static final Map<String, String> UNSUPPORTED =
      Map.of(
          "HASHED", "Give the password itself.",
          "MUST_CHANGE", "Leave it out, and ask the user to change the password.",
          "UNLOCK", "Leave it out: failed logins are slowed, and never lock one.",
          "SID", "Leave it out. For an external provider, give OBJECT_ID.",
          "DEFAULT_LANGUAGE", "Leave it out.",
          "CREDENTIAL", "Leave it out.");

  private static final String DEFAULT_DATABASE = "DEFAULT_DATABASE";
  private static final String CHECK_POLICY = "CHECK_POLICY";
  private static final String CHECK_EXPIRATION = "CHECK_EXPIRATION";
  private static final int LONGEST_PASSWORD = 128;

  /** Tokens spell these in lower case, and SQL Server in upper. Other ids compare exactly. */
  private static final Pattern GUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private final Passwords passwords;

  LoginDefinitions(Passwords passwords) {
    this.passwords = passwords;
  }

  void create(Definition.CreatePrincipal create, DefinitionContext context) {
    List<String> known =
        switch (create.source()) {
          case UNSTATED -> List.of(PASSWORD, DEFAULT_DATABASE, CHECK_POLICY, CHECK_EXPIRATION);
          case EXTERNAL_PROVIDER -> List.of(OBJECT_ID, TYPE, DEFAULT_DATABASE);
          case LOGIN, NO_LOGIN ->
              throw new SluiceException(
                  ErrorCode.INVALID_OPTION,
                  "CREATE LOGIN needs WITH PASSWORD or FROM EXTERNAL PROVIDER.");
        };
    Options options = options("CREATE LOGIN", create.options(), known);
    Login.Proof proof = known.contains(PASSWORD) ? hash(options) : external(options);
    add(create.name().text(), proof, null, defaultDatabase(options, context).orElse(null), context);
  }

  @CanIgnoreReturnValue
  static Login add(
      String name,
      Login.Proof proof,
      @Nullable Integer homeId,
      @Nullable String defaultDatabase,
      DefinitionContext context) {
    for (Login other : context.edit().current().all(Login.class)) {
      if (proof instanceof Login.External external
          && external.objectId() != null
          && other.proof().equals(proof)) {
        throw new SluiceException(
            ErrorCode.OBJECT_EXISTS,
            "Login %s already has this OBJECT_ID. Use that login.".formatted(other.name()));
      }
    }
    Login login =
        new Login(
            new PrincipalNames(context).newLogin(name), proof, homeId, defaultDatabase, false);
    context.edit().put(login);
    return login;
  }

  void alter(Definition.AlterPrincipal alter, DefinitionContext context) {
    Login old = new PrincipalNames(context).login(alter.name().text());
    Options options =
        options(
            "ALTER LOGIN",
            alter.options(),
            List.of(
                PASSWORD,
                OLD_PASSWORD,
                DEFAULT_DATABASE,
                CHECK_POLICY,
                CHECK_EXPIRATION,
                "ENABLE",
                "DISABLE"));
    if (options.has("DISABLE")) {
      requireNotAdmin(old, "disabled");
    }
    change(old, options, context);
  }

  /** Applies those of ALTER LOGIN's options that are given. */
  void change(Login old, Options options, DefinitionContext context) {
    Login.Proof proof = old.proof();
    if (options.has(PASSWORD) || options.has(OLD_PASSWORD)) {
      if (!(proof instanceof Login.PasswordHash stored)) {
        throw options.error(PASSWORD, old.name() + " logs in with a token, and has no password.");
      }
      Optional<String> claimed = options.string(OLD_PASSWORD);
      if (claimed.isPresent() && !passwords.confirms(old.name(), claimed.get(), stored)) {
        throw new SluiceException(ErrorCode.PERMISSION_DENIED, "OLD_PASSWORD is wrong.");
      }
      proof = hash(options);
    }
    CatalogEdit edit = context.edit();
    edit.put(
        new Login(
            edit.modifiedHeader(old),
            proof,
            old.homeId(),
            defaultDatabase(options, context).orElse(old.defaultDatabase()),
            options.has("DISABLE") || (old.disabled() && !options.has("ENABLE"))));
  }

  /** As in SQL Server, its users stay, with their rights, until they are given another login. */
  static void drop(Definition.DropPrincipal drop, DefinitionContext context) {
    PrincipalNames names = new PrincipalNames(context);
    if (drop.ifExists() && names.principals().login(drop.name().text()).isEmpty()) {
      return;
    }
    Login login = names.login(drop.name().text());
    requireNotAdmin(login, "dropped");
    requireServerWide(login);
    CatalogEdit edit = context.edit();
    for (User user : edit.current().dependents(User.class, login.id())) {
      edit.put(new User(edit.modifiedHeader(user), null, user.defaultSchema()));
    }
    edit.removeWithContents(login);
  }

  Login.PasswordHash hash(Options options) {
    String password =
        options.string(PASSWORD, LONGEST_PASSWORD).orElseThrow(options.missing(PASSWORD));
    if (password.isEmpty()) {
      throw options.error(PASSWORD, "The password is empty. Give one.");
    }
    return passwords.hash(password);
  }

  static Login.External external(Options options) {
    return new Login.External(
        options
            .string(OBJECT_ID)
            .map(id -> GUID.matcher(id).matches() ? id.toLowerCase(Locale.ROOT) : id)
            .orElse(null),
        options.choice(TYPE, List.of("E", "X")).filter("X"::equals).isPresent());
  }

  static void requireNotAdmin(Login login, String change) {
    if (login.isAdmin()) {
      throw new SluiceException(
          ErrorCode.PERMISSION_DENIED,
          "Login admin cannot be %s: it makes sure that the gateway has a sysadmin."
              .formatted(change));
    }
  }

  /** Whoever manages a database's users can set their passwords, so these get no other rights. */
  static void requireServerWide(Login login) {
    if (login.homeId() != null) {
      throw new SluiceException(
          ErrorCode.INVALID_ARGUMENT,
          "%s was made by CREATE USER WITH PASSWORD, and is that user alone. This needs a login made by CREATE LOGIN."
              .formatted(login.name()));
    }
  }

  private static Options options(String statement, List<Option> given, List<String> known) {
    Options options = new Options(statement, given, known, UNSUPPORTED);
    for (String check : List.of(CHECK_POLICY, CHECK_EXPIRATION)) {
      options.refuseValues(check, List.of("ON"), "Sluice has no password policy: write OFF.");
      options.choice(check, List.of("OFF"));
    }
    return options;
  }

  private static Optional<String> defaultDatabase(Options options, DefinitionContext context) {
    return options
        .identifier(DEFAULT_DATABASE)
        .map(Option::value)
        .map(
            name ->
                context
                    .edit()
                    .current()
                    .findDatabase(name)
                    .orElseThrow(
                        () ->
                            options.error(
                                DEFAULT_DATABASE, "There is no database '%s'.".formatted(name)))
                    .name());
  }
}
