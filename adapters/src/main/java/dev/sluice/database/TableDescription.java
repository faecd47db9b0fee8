package dev.sluice.database;

import dev.sluice.type.Column;
import java.util.List;

/**
 * What is needed to declare an external table over a source's table or view.
 *
 * @param location a LOCATION that names exactly this table
 * @param primaryKey column names in key order; empty if there is none
 */
public record TableDescription(
    String name,
    String location,
    List<Column> columns,
    List<String> primaryKey,
    List<ForeignKey> foreignKeys) {

  /** A reference to a table of the same schema. The two lists of columns pair up. */
  public record ForeignKey(
      String name, List<String> columns, String referencedTable, List<String> referencedColumns) {}
}
