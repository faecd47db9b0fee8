package dev.sluice.catalog;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A name that can connect. It belongs to master.
 *
 * @param password null if a token stands in for it
 * @param objectId what the token's issuer calls this person, application or group; null if it is
 *     known by its name
 * @param homeId the database in which CREATE USER made it: it lives and dies with that user, and
 *     has no rights elsewhere. Null after CREATE LOGIN.
 */
public record Login(
    Header header,
    @Nullable PasswordHash password,
    @Nullable String objectId,
    @Nullable Integer homeId,
    @Nullable String defaultDatabase,
    boolean disabled)
    implements Principal {

  public static final String ADMIN = "admin";

  /** PBKDF2 with HMAC-SHA-256. The salt and the hash are in Base64. */
  public record PasswordHash(String salt, int iterations, String hash) {
    @Override
    public String toString() {
      return "PasswordHash";
    }
  }

  /** This one is always an enabled sysadmin, so that a gateway is never without one. */
  public boolean isAdmin() {
    return name().equals(ADMIN);
  }

  public Login withPassword(Header modified, PasswordHash changed) {
    return new Login(modified, changed, objectId, homeId, defaultDatabase, disabled);
  }

  @Override
  public Set<Integer> references() {
    return homeId == null ? Set.of() : Set.of(homeId);
  }
}
