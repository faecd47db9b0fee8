package dev.sluice.catalog;

import java.time.Instant;

/**
 * What every catalog object has.
 *
 * @param id unique among all objects, and never used again
 * @param parentId the schema of a relation, the table of statistics, {@link #NO_PARENT} for a
 *     database, else the database
 */
public record Header(int id, int parentId, String name, Instant created, Instant modified) {
  public static final int NO_PARENT = 0;
}
