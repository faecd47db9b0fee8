package dev.sluice.security;

import dev.sluice.catalog.Caller;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Login;
import dev.sluice.catalog.Principals;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.security.TokenVerifier.Bearer;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds out who a client is. Thread-safe. */
public final class Logins {
  private final Passwords passwords;
  private final @Nullable TokenVerifier tokens;
  private final InstantSource clock;

  /** Without an issuer, no token is taken. */
  public Logins(Passwords passwords, @Nullable TokenIssuer issuer, InstantSource clock) {
    this.passwords = passwords;
    this.tokens = issuer == null ? null : new TokenVerifier(issuer);
    this.clock = clock;
  }

  public Authentication authenticate(Claim claim, Catalog catalog) {
    return claim.isToken() ? byToken(claim.secret(), catalog) : byPassword(claim, catalog);
  }

  /** Fails without saying whether the name or the password was wrong. */
  private Authentication byPassword(Claim claim, Catalog catalog) {
    Optional<Login> login =
        new Principals(catalog).login(claim.user()).filter(found -> !found.disabled());
    Login.PasswordHash stored =
        login.map(Login::proof).orElse(null) instanceof Login.PasswordHash hash ? hash : null;
    if (!passwords.accepts(claim.client(), claim.user(), claim.secret(), stored)) {
      throw new SluiceException(
          ErrorCode.LOGIN_FAILED, "Login failed. Check the user name and the password.");
    }
    return Authentication.lasting(Caller.of(login.orElseThrow()));
  }

  private Authentication byToken(String token, Catalog catalog) {
    if (tokens == null) {
      throw new SluiceException(
          ErrorCode.LOGIN_FAILED,
          "This gateway takes no access tokens. Give a user and a password, or start it with --oidc-issuer.");
    }
    Bearer bearer = tokens.verify(token);
    // The verifier allows for a minute between two clocks, but the session would not.
    if (!clock.instant().isBefore(bearer.expires())) {
      throw TokenVerifier.refusal("Expired JWT");
    }
    Caller caller = callerOf(bearer, catalog);
    if (caller.logins(catalog).isEmpty()) {
      throw TokenVerifier.refusal(
          "no enabled login stands for %s (object id %s) or for a group of theirs. CREATE USER FROM EXTERNAL PROVIDER makes one"
              .formatted(caller.name(), bearer.objectId()));
    }
    return new Authentication(caller, bearer.expires(), clock);
  }

  private static Caller callerOf(Bearer bearer, Catalog catalog) {
    List<Login> logins = catalog.all(Login.class);
    Set<Integer> groups =
        logins.stream()
            .filter(
                login ->
                    bearer.groups().stream()
                        .anyMatch(
                            group -> hasId(login, group, true) || hasName(login, group, true)))
            .map(Login::id)
            .collect(Collectors.toSet());
    Optional<Login> own =
        logins.stream()
            .filter(login -> hasId(login, bearer.objectId(), false))
            .findFirst()
            .or(
                () ->
                    logins.stream()
                        .filter(login -> hasName(login, bearer.name(), false))
                        .findFirst());
    if (own.isPresent()) {
      return new Caller(own.get().name(), own.get().id(), groups, false);
    }
    // Row policies compare this name, and ignore blanks at its end.
    String name = Objects.requireNonNullElse(bearer.name(), bearer.objectId());
    if (!name.equals(name.strip())
        || name.equalsIgnoreCase(Caller.SYSTEM.name())
        || new Principals(catalog).login(name).isPresent()) {
      throw TokenVerifier.refusal(
          "its bearer's name could pass for another login's. Create a login with the OBJECT_ID "
              + bearer.objectId());
    }
    return new Caller(name, null, groups, false);
  }

  private static boolean hasId(Login login, String objectId, boolean group) {
    return login.proof().equals(new Login.External(objectId, group));
  }

  private static boolean hasName(Login login, @Nullable String name, boolean group) {
    return login.proof().equals(new Login.External(null, group))
        && login.name().equalsIgnoreCase(name);
  }
}
