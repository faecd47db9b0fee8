package dev.sluice.catalog;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a caller is in one database, at one moment.
 *
 * @param sysadmin if so, the caller is dbo and in db_owner
 * @param user what USER_NAME gives; null if the caller is no user of this database
 * @param userId null also for one who comes in through a group alone
 * @param principals by id, the names of all whose rights the caller has: their user, their groups'
 *     users, and every role of those, public too. Empty if the caller is no user here.
 */
public record Standing(
    Caller caller,
    boolean sysadmin,
    @Nullable String user,
    @Nullable Integer userId,
    Map<Integer, String> principals) {

  public static final String DBO = "dbo";
  public static final int DBO_ID = -10;

  public Standing {
    principals = Map.copyOf(principals);
  }

  /** Whether the caller may know of this database's user or role, and of what it is in. */
  public boolean sees(int principalId) {
    return principals.containsKey(principalId)
        || isIn(FixedRole.DB_OWNER)
        || isIn(FixedRole.DB_SECURITYADMIN);
  }

  public boolean isIn(FixedRole role) {
    return role == FixedRole.SYSADMIN ? sysadmin : principals.containsKey(role.id());
  }
}
