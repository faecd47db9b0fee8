package dev.sluice.sql.bind;

import dev.sluice.catalog.Catalog;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.algebra.NamedTable.PathColumn;
import dev.sluice.type.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What one statement takes from the paths of each file table: filename(), filepath() and partition
 * keys that {@code *} leaves out. Each is a hidden column of the table's scans.
 *
 * <p>A table is bound before the expressions that show what is wanted of it. So an expression notes
 * its want here and stands in as NULL, and {@link Binding#settle} binds the statement again. Most
 * statements want nothing, and pay nothing.
 */
final class PathColumns {
  private final FileSources sources;
  private final Catalog catalog;
  private final Map<NamedTable.Content, List<PathColumn>> wanted = new HashMap<>();
  private final Map<NamedTable.Content, List<Column>> keys = new HashMap<>();
  private int count;

  PathColumns(FileSources sources, Catalog catalog) {
    this.sources = sources;
    this.catalog = catalog;
  }

  List<PathColumn> of(NamedTable.Content table) {
    return List.copyOf(wanted.getOrDefault(table, List.of()));
  }

  void want(NamedTable.Content table, PathColumn column) {
    List<PathColumn> columns = wanted.computeIfAbsent(table, any -> new ArrayList<>());
    if (!columns.contains(column)) {
      columns.add(column);
      count++;
    }
  }

  /** Grows with each new want. */
  int count() {
    return count;
  }

  List<Column> partitionKeys(NamedTable.Content table) {
    return keys.computeIfAbsent(table, leaf -> sources.partitionKeys(leaf, catalog));
  }
}
