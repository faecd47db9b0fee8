package dev.sluice.session;

import dev.sluice.security.Claim;
import org.jspecify.annotations.Nullable;

/** Logs clients in. */
public interface SessionFactory {
  /**
   * Opens a session, or fails with LOGIN_FAILED.
   *
   * @param database null for the default
   */
  Session open(Claim claim, @Nullable String database);
}
