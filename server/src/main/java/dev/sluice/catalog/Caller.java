package dev.sluice.catalog;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who a session is, for all its life. Two sessions are the same person's if their callers are
 * equal: a name alone may pass to another login. What the caller is a member of changes, and is
 * worked out from a catalog.
 *
 * @param name what SUSER_SNAME gives
 * @param loginId null for one who is built in, or whom only a group in their token lets in
 * @param groupIds the logins of the groups that their token names
 * @param builtIn a sysadmin whatever the catalog says
 */
public record Caller(
    String name, @Nullable Integer loginId, Set<Integer> groupIds, boolean builtIn) {

  public static final Caller ADMIN = new Caller(Login.ADMIN, null, Set.of(), true);

  /** The gateway's own background work. No login can take this name. */
  public static final Caller SYSTEM = new Caller("system", null, Set.of(), true);

  public Caller {
    groupIds = Set.copyOf(groupIds);
  }

  public static Caller of(Login login) {
    return login.isAdmin() ? ADMIN : new Caller(login.name(), login.id(), Set.of(), false);
  }

  /**
   * The caller's logins that exist and are enabled. None, once their own is dropped or disabled.
   */
  public List<Login> logins(Catalog catalog) {
    List<Login> logins =
        Stream.concat(Stream.ofNullable(loginId), groupIds.stream().sorted())
            .flatMap(id -> catalog.find(Login.class, id).stream())
            .filter(login -> !login.disabled())
            .toList();
    boolean barred = loginId != null && logins.stream().noneMatch(login -> login.id() == loginId);
    return barred ? List.of() : logins;
  }

  public boolean isSysadmin(Catalog catalog) {
    return builtIn
        || new Principals(catalog)
            .withRoles(logins(catalog).stream().map(Login::id).toList())
            .contains(FixedRole.SYSADMIN.id());
  }

  /** What the caller is in a database. Pass the latest committed catalog. */
  public Standing in(Catalog catalog, int databaseId) {
    Principals principals = new Principals(catalog);
    if (isSysadmin(catalog)) {
      List<Integer> ids = List.of(Standing.DBO_ID, FixedRole.DB_OWNER.id());
      return standing(principals, Standing.DBO, Standing.DBO_ID, ids);
    }
    List<Integer> userIds =
        logins(catalog).stream()
            .flatMap(login -> principals.userOf(login.id(), databaseId).stream())
            .map(User::id)
            .toList();
    Optional<User> own =
        Optional.ofNullable(loginId).flatMap(id -> principals.userOf(id, databaseId));
    // A group's member goes by their own name, which must not pass for a user's in a row policy.
    if (userIds.isEmpty() || (own.isEmpty() && principals.idOf(databaseId, name).isPresent())) {
      return new Standing(this, false, null, null, ImmutableMap.of());
    }
    return standing(
        principals, own.map(User::name).orElse(name), own.map(User::id).orElse(null), userIds);
  }

  private Standing standing(
      Principals principals, String user, @Nullable Integer userId, List<Integer> userIds) {
    ImmutableMap<Integer, String> all =
        Stream.concat(Stream.of(FixedRole.PUBLIC.id()), principals.withRoles(userIds).stream())
            .collect(
                ImmutableMap.toImmutableMap(id -> id, id -> principals.nameOf(id).orElseThrow()));
    return new Standing(this, all.containsKey(Standing.DBO_ID), user, userId, all);
  }
}
