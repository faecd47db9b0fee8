package dev.sluice.security;

import dev.sluice.catalog.Caller;
import dev.sluice.catalog.Catalog;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;

/**
 * Who a session has been found to be, and for how long.
 *
 * @param expires when its token does; {@link Instant#MAX} after a password
 */
public record Authentication(Caller caller, Instant expires, InstantSource clock) {
  public static Authentication lasting(Caller caller) {
    return new Authentication(caller, Instant.MAX, InstantSource.system());
  }

  /** Why the session can no longer be used, given the latest committed catalog. */
  public Optional<SluiceException> lapse(Catalog catalog) {
    if (!caller.builtIn() && caller.logins(catalog).isEmpty()) {
      return ended("its login was dropped or disabled.");
    }
    return clock.instant().isBefore(expires)
        ? Optional.empty()
        : ended("its access token expired. Connect again with a new one.");
  }

  private static Optional<SluiceException> ended(String reason) {
    return Optional.of(
        new SluiceException(ErrorCode.LOGIN_ENDED, "The connection has ended: " + reason));
  }
}
