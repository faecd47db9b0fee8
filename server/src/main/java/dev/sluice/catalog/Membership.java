package dev.sluice.catalog;

import java.util.Set;

/**
 * A principal's place in a role. It belongs to the member, and is named by the role's id.
 *
 * @param roleId that of a {@link Role} or a {@link FixedRole}
 */
public record Membership(Header header, int roleId) implements CatalogObject {
  public int memberId() {
    return header.parentId();
  }

  @Override
  public Set<Integer> references() {
    return roleId > 0 ? Set.of(roleId) : Set.of();
  }
}
