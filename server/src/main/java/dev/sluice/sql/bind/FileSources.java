package dev.sluice.sql.bind;

import dev.sluice.access.Guard;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Scope;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.ast.OpenRowset;
import dev.sluice.type.Column;
import java.util.List;

/** What binding must ask of files themselves, since the catalog does not know it. */
public interface FileSources {
  /** The rowset's files, with the columns that {@code *} gives. The guard is asked first. */
  NamedTable.Files open(OpenRowset rowset, Catalog catalog, Scope scope, Guard guard);

  /** The keys of the key=value folders that hold a leaf's files. */
  List<Column> partitionKeys(NamedTable.Content leaf, Catalog catalog);
}
