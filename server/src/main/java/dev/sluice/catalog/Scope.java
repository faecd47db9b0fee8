package dev.sluice.catalog;

import org.jspecify.annotations.Nullable;

/**
 * Where a name that leaves out its database or schema is looked for.
 *
 * @param temporarySchema the schema of master that holds the session's #tables; null in a view
 */
public record Scope(int databaseId, String schema, @Nullable String temporarySchema) {
  public Scope(int databaseId, String schema) {
    this(databaseId, schema, null);
  }
}
