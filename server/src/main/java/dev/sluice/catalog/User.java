package dev.sluice.catalog;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a login is in one database.
 *
 * @param loginId null if it was made without a login, or its login was dropped
 */
public record User(Header header, @Nullable Integer loginId, String defaultSchema)
    implements DatabasePrincipal {

  @Override
  public Set<Integer> references() {
    return loginId == null ? Set.of() : Set.of(loginId);
  }
}
