package dev.sluice.catalog;

import dev.sluice.type.Column;
import java.util.List;

/** What FROM can name. All kinds share one namespace in a schema. Text columns have a collation. */
public sealed interface Relation extends CatalogObject permits LocalTable, ExternalTable, View {
  List<Column> columns();

  default Keys keys() {
    return Keys.NONE;
  }

  default TableRules rules() {
    return TableRules.NONE;
  }
}
