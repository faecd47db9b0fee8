package dev.sluice.database;

import org.jspecify.annotations.Nullable;

/**
 * An external data source that is a database, with its login.
 *
 * @param id the catalog's, which stays the same when the source is altered
 * @param name for messages
 */
public record DatabaseSource(
    int id,
    String name,
    DatabaseLocation location,
    @Nullable String user,
    @Nullable String password) {
  @Override
  public String toString() {
    return "Data source '" + name + "'";
  }
}
