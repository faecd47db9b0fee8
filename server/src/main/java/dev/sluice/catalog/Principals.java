package dev.sluice.catalog;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Finds logins, users and roles in one catalog, the built-in ones too. */
public record Principals(Catalog catalog) {
  public int masterId() {
    return catalog.findDatabase(Database.MASTER).orElseThrow().id();
  }

  public Optional<Login> login(String name) {
    return catalog.find(Login.class, masterId(), name);
  }

  public Optional<User> userOf(int loginId, int databaseId) {
    return catalog.dependents(User.class, loginId).stream()
        .filter(user -> user.header().parentId() == databaseId)
        .findAny();
  }

  public Optional<Login> loginOf(User user) {
    return Optional.ofNullable(user.loginId()).flatMap(id -> catalog.find(Login.class, id));
  }

  public boolean isGroup(User user) {
    return loginOf(user).map(Login::proof).orElse(null) instanceof Login.External external
        && external.group();
  }

  /** The id of a database's user or role. That of dbo or a fixed role is negative. */
  public Optional<Integer> idOf(int databaseId, String name) {
    if (name.equalsIgnoreCase(Standing.DBO)) {
      return Optional.of(Standing.DBO_ID);
    }
    return FixedRole.named(name)
        .map(FixedRole::id)
        .or(() -> catalog.find(DatabasePrincipal.class, databaseId, name).map(Principal::id));
  }

  /** The name of any principal. */
  public Optional<String> nameOf(int id) {
    if (id == Standing.DBO_ID) {
      return Optional.of(Standing.DBO);
    }
    return FixedRole.withId(id)
        .map(FixedRole::sql)
        .or(() -> catalog.find(Principal.class, id).map(Principal::name));
  }

  /** These ids, and those of all roles that they are in, however indirectly. Public is left out. */
  public Set<Integer> withRoles(Collection<Integer> memberIds) {
    Set<Integer> found = new HashSet<>(memberIds);
    Deque<Integer> open = new ArrayDeque<>(memberIds);
    while (!open.isEmpty()) {
      int member = open.pop();
      for (Membership membership : catalog.dependents(Membership.class, member)) {
        if (membership.memberId() == member && found.add(membership.roleId())) {
          open.push(membership.roleId());
        }
      }
    }
    return found;
  }
}
