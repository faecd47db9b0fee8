package dev.sluice.catalog;

import java.util.List;

/**
 * Counts taken from a table, which is this object's parent, at its header's modification time.
 *
 * @param distinctValues of the first column, NULL not counted
 */
public record Statistics(Header header, List<String> columns, long rows, long distinctValues)
    implements CatalogObject {
  public Statistics {
    columns = List.copyOf(columns);
  }
}
