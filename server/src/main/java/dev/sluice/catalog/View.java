package dev.sluice.catalog;

import dev.sluice.type.Column;
import java.util.List;

/**
 * A stored query, bound again at each use, with its own schema as the default.
 *
 * @param queryColumns the names that the query gave its columns when the view was defined
 */
public record View(Header header, List<Column> columns, String query, List<String> queryColumns)
    implements Relation {
  public View {
    columns = List.copyOf(columns);
    queryColumns = List.copyOf(queryColumns);
  }
}
