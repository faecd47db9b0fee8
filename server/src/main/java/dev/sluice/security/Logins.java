package dev.sluice.security;

import dev.sluice.catalog.Caller;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Login;
import dev.sluice.catalog.Principals;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.Optional;

/** Finds out who a client is. Thread-safe. */
public final class Logins {
  private final Passwords passwords;

  public Logins(Passwords passwords) {
    this.passwords = passwords;
  }

  /** Fails without saying whether the name or the password was wrong. */
  public Authentication authenticate(Claim claim, Catalog catalog) {
    Optional<Login> login =
        new Principals(catalog).login(claim.user()).filter(found -> !found.disabled());
    Login.PasswordHash stored =
        login.map(Login::proof).orElse(null) instanceof Login.PasswordHash hash ? hash : null;
    if (!passwords.accepts(claim.client(), claim.user(), claim.password(), stored)) {
      throw new SluiceException(
          ErrorCode.LOGIN_FAILED, "Login failed. Check the user name and the password.");
    }
    return Authentication.lasting(Caller.of(login.orElseThrow()));
  }
}
