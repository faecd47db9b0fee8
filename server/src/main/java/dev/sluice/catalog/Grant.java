package dev.sluice.catalog;

import dev.sluice.sql.ast.Permission;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One GRANT or DENY. It belongs to its securable, and goes when that or its grantee is dropped.
 *
 * @param databaseId the grantee's database: public has one id in all, and a server's credential is
 *     in none
 * @param column null for the whole securable
 */
public record Grant(
    Header header,
    int databaseId,
    int granteeId,
    Permission permission,
    @Nullable String column,
    boolean denies)
    implements CatalogObject {

  /** The name of a grant. A DENY has that of the GRANT that it replaces. */
  public static String nameOf(
      int databaseId, int granteeId, Permission permission, @Nullable String column) {
    return databaseId + " " + granteeId + " " + permission + (column == null ? "" : " " + column);
  }

  public int securableId() {
    return header.parentId();
  }

  @Override
  public Set<Integer> references() {
    return granteeId > 0 ? Set.of(granteeId) : Set.of();
  }
}
