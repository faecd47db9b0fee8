package dev.sluice.access;

import dev.sluice.sql.ast.Permission;
import org.jspecify.annotations.Nullable;

/**
 * A permission that a statement needs. It names no user, so it can stay with a cached plan.
 *
 * @param column null for the whole object, or {@link #ANY_COLUMN}
 * @param databaseId the database whose users and roles count
 * @param moduleId the view or function whose text needs it; null for the statement's own text
 */
public record Requirement(
    Permission permission,
    int objectId,
    @Nullable String column,
    int databaseId,
    @Nullable Integer moduleId) {
  /** Met by the permission on one column or more. */
  public static final String ANY_COLUMN = "";

  public Requirement with(Permission other, @Nullable String otherColumn) {
    return new Requirement(other, objectId, otherColumn, databaseId, moduleId);
  }
}
