package dev.sluice.catalog;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A name that can connect. It belongs to master.
 *
 * @param homeId the database in which CREATE USER WITH PASSWORD made it: it lives and dies with
 *     that user, and has no rights elsewhere. Otherwise null.
 */
public record Login(
    Header header,
    Proof proof,
    @Nullable Integer homeId,
    @Nullable String defaultDatabase,
    boolean disabled)
    implements Principal {

  public static final String ADMIN = "admin";

  /** How a client shows that it is this login. */
  public sealed interface Proof {}

  /** PBKDF2 with HMAC-SHA-256. The salt and the hash are in Base64. */
  public record PasswordHash(String salt, int iterations, String hash) implements Proof {
    @Override
    public String toString() {
      return "PasswordHash";
    }
  }

  /**
   * A bearer token.
   *
   * @param objectId what the issuer calls this person, application or group; null if the login's
   *     name is looked for in the token
   */
  public record External(@Nullable String objectId, boolean group) implements Proof {}

  /** This one is always an enabled sysadmin, so that a gateway is never without one. */
  public boolean isAdmin() {
    return name().equals(ADMIN);
  }

  @Override
  public Set<Integer> references() {
    return homeId == null ? Set.of() : Set.of(homeId);
  }
}
